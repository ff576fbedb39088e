"""The words of a document that are spelled like names in code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memlint.documents.spans import Span

if TYPE_CHECKING:
    from memlint.documents.document import Document

# ASCII alone, so that a name is found where it touches Chinese or Japanese.
_RUN = r"(?a)[\w./\\@*-]+"
_NAME = r"(?a)--[a-z][\w-]*\w|\w+(?:-\w+)*"
_COMPOUND = r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_|_[A-Za-z]|^--[a-z]"
_FILE_NAME = r"\.[a-z\d]{1,4}$"
_TASK_OR_TEST = r"(?:\.py::[\w:]*|`(?:make|just) )$"
_LENGTHS = range(4, 81)


def find_names(document: Document) -> list[Span]:
    """`snake_case`, `camelCase` and `--flags` anywhere, and any word that has a code span to itself.

    The parts of a path, a file name, an address, a task or a pattern with a wildcard are left out.
    """
    text = document.text
    names: list[Span] = []
    compound = re.compile(_COMPOUND).search
    for run in re.finditer(_RUN, text):
        start, end = run.span()
        is_code = text[start - 1 : start] == "`" and text.startswith(("`", "("), end)
        if is_code or compound(run[0]):
            names += _names_in(Span(document, start, end), is_code)
    return names


def is_compound(name: str) -> bool:
    """Whether its spelling alone shows that it is no ordinary word."""
    return re.search(_COMPOUND, name) is not None


def _names_in(run: Span, is_code: bool) -> Iterator[Span]:
    if not _is_something_else(run):
        for word in re.compile(_NAME).finditer(run.document.text, run.start, run.end):
            name = word[0]
            # In prose a hyphen joins a name to a word, as in "useChat-based".
            if not is_code and not name.startswith("--"):
                name = name.partition("-")[0]
            is_whole = is_code and word.end() == run.end
            if len(name) in _LENGTHS and not name[0].isdigit() and (is_whole or is_compound(name)):
                if not name.endswith("_") or name.startswith("__"):
                    yield Span(run.document, word.start(), word.start() + len(name))


def _is_something_else(run: Span) -> bool:
    raw = run.raw.replace("**", "").rstrip(".")
    if re.search(_TASK_OR_TEST, run.document.text[max(0, run.start - 80) : run.start]):
        return True
    if "/" in raw:
        return "." in raw or not all(map(is_compound, raw.split("/")))
    is_called = run.document.text.startswith("(", run.end)
    is_pattern = raw.startswith("*") != raw.endswith("*")
    return is_pattern or "\\" in raw or "@" in raw[1:] or bool(re.search(_FILE_NAME, raw) and not is_called)
