"""Claude Code: 200 lines and 25,000 UTF-16 units of an index, without frontmatter and comments."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from memlint.documents import Block, Document
from memlint.layouts.catalogue import AGENT_MEMORY, AUTO_MEMORY
from memlint.layouts.model import Context, Location
from memlint.layouts.roots import project_root
from memlint.layouts.settings import setting, user_setting
from memlint.layouts.usage import Usage, Weight, by_size, size

HOST = "Claude Code"
_LINES = 200
_UNITS = 25_000
INSTRUCTION_BYTES = 4 * 1024 * 1024


def usages(location: Location, document: Document, context: Context) -> Iterator[Usage]:
    store = location.store
    if location.kind == "instructions":
        yield by_size(HOST, document.raw, INSTRUCTION_BYTES, "bytes", "file", "certain")
    elif location.kind == "index" and store.folder in AGENT_MEMORY:
        lines = _trimmed(list(enumerate(document.lines, 1)))
        yield _line_usage(lines, "certain")
        yield _unit_usage(lines, "\r\n" in document.raw, "certain")
    elif location.kind == "index":
        is_read = location.pinned or (store.folder == AUTO_MEMORY and is_on(store.project, context))
        weight: Weight = "certain" if is_read else "likely"
        lines = _trimmed(loaded_lines(document))
        yield _line_usage(lines, weight)
        yield _unit_usage(lines, "\r\n" in document.raw and "<!--" not in document.text, weight)


def settings(start: str | None, context: Context, *keys: str) -> list[Any]:
    """The values that a session has when it starts in this folder. The first one wins."""
    own, top = (start, project_root(start, context)) if start else ("", "")
    paths = [(own, "settings.local.json"), (top, "settings.local.json"), (own, "settings.json")]
    values = [setting(os.path.join(folder, ".claude", name), *keys) for folder, name in paths if folder]
    values.append(user_setting(context, ".claude/settings.json", *keys))
    return [value for value in values if value is not None]


def is_on(start: str | None, context: Context) -> bool:
    enabled = next(iter(settings(start, context, "autoMemoryEnabled")), True)
    return enabled is not False and context.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") != "1"


def _line_usage(lines: list[tuple[int, str]], weight: Weight) -> Usage:
    usage = Usage(HOST, len(lines), _LINES, "lines", "tail", weight)
    if usage.excess:
        usage.lines = (lines[_LINES][0], lines[-1][0])
    return usage


def _unit_usage(lines: list[tuple[int, str]], counts_cr: bool, weight: Weight) -> Usage:
    separator = "\r\n" if counts_cr else "\n"
    used = size(separator.join([line for _, line in lines]).strip(), "UTF-16 units")
    usage = Usage(HOST, used, _UNITS, "UTF-16 units", "tail", weight)
    if usage.excess:
        ends = accumulate(size(line, "UTF-16 units") + len(separator) for _, line in lines)
        first = next(number for (number, _), end in zip(lines, ends, strict=True) if end - 1 > _UNITS)
        usage.lines = (first, lines[-1][0])
    return usage


def loaded_lines(document: Document) -> list[tuple[int, str]]:
    """The lines that count, with their numbers in the file."""
    skipped = document.frontmatter.end_line if document.frontmatter else 0
    lines = dict(enumerate(document.lines[skipped:], skipped + 1))
    for comment in document.comments:
        if not _is_block(document, comment):
            continue
        number = comment.end_line
        rest = document.text[comment.end : document.line_span(number).end]
        for hidden in range(comment.line, number + 1):
            lines.pop(hidden, None)
        if rest.strip():
            lines[number] = rest
        else:
            while number + 1 in lines and not lines[number + 1].strip():
                del lines[number := number + 1]
    return sorted(lines.items())


def _is_block(document: Document, comment: Block) -> bool:
    """It opens its line, and does not stand under a list item."""
    indent = comment.column - 1
    if not comment.closed or indent > 3 or document.text[comment.start - indent : comment.start].strip():
        return False
    above = document.entry_at(len(document.text[: comment.start].rstrip()) - 1) if indent > 1 else None
    return not (above and above.kind == "item")


def _trimmed(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    start, end = 0, len(lines)
    while start < end and not lines[start][1].strip():
        start += 1
    while start < end and not lines[end - 1][1].strip():
        end -= 1
    return lines[start:end]
