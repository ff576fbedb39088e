"""Chooses what a check or a write compares, so that a small write parses few files of a large store."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from memlint.documents import Entry, Statements, surplus
from memlint.similarity.words import keywords, may_hold

if TYPE_CHECKING:
    from memlint import MemoryFile, Store, Write

#: For more statements than this, parsing every file is quicker than searching each for their words.
_FEW = 20
#: A file in a host's folder, or in its folder of rules, is about the folder around that.
_IN_A_HOST_FOLDER = r"(?<![^/])\.[^/]+/(?:(?:rules|instructions)/.+|[^/]+)$"
#: The frontmatter fields with which Cursor, Claude Code and Copilot limit a rule file to some paths.
_GLOBS = r"(?m)^(?:globs|paths|applyTo):(.*(?:\n[ \t-].*)*)"


def lasting(files: Iterable[MemoryFile]) -> list[MemoryFile]:
    """The files that can say what holds now."""
    return [file for file in files if file.kind in ("index", "topic", "instructions", "persona", "record")]


def added_statements(write: Write) -> list[Entry]:
    """Those that the file lacked, or held less often."""
    return surplus(write.after.derived(Statements).entries, write.before.derived(Statements).entries)


def neighbours(store: Store, judged: list[Entry]) -> list[MemoryFile]:
    """The lasting files that are not being checked, and may hold something like one of these statements."""
    files = lasting([*store.instructions, *store.others]) if judged else []
    if len(judged) > _FEW:
        return files
    wanted = [keywords(entry.fact) for entry in judged]
    return [file for file in files if any(may_hold(file, keys) for keys in wanted)]


def compared(store: Store, write: Write | None) -> Iterator[tuple[list[Entry], list[Entry]]]:
    """Each group of statements that an agent reads together: those that are context, and those to judge."""
    checked = lasting(store.checked)
    # Each host, and each subfolder, has instruction files of its own.
    for files in [[file] for file in checked] if store.location.is_instructions else [checked]:
        own = _statements(files)
        judged = added_statements(write) if write and own else own
        others = [] if store.location.is_instructions else _statements(neighbours(store, judged))
        if judged:
            yield _without([*others, *own], judged), judged


def compared_across_hosts(store: Store, write: Write | None) -> Iterator[tuple[list[Entry], list[Entry]]]:
    """As `compared`, but instruction files that govern the same code form one group."""
    if not store.location.is_instructions:
        yield from compared(store, write)
        return
    groups: defaultdict[tuple[str, ...], list[MemoryFile]] = defaultdict(list)
    for file in lasting(store.checked):
        groups[_governed(file)].append(file)
    unchecked = lasting({file.path: file for file in (*store.instructions, *store.others)}.values())
    for governed, files in groups.items():
        own = _statements(files)
        if judged := added_statements(write) if write else own:
            others = _statements([file for file in unchecked if _governed(file) == governed])
            yield _without([*others, *own], judged), judged


def _governed(file: MemoryFile) -> tuple[str, ...]:
    """The folder that the file is about, then its globs. A narrower file may overrule a wider one."""
    folder = os.path.dirname(re.sub(_IN_A_HOST_FOLDER, "", file.name))
    fields = re.findall(_GLOBS, file.frontmatter.raw) if file.frontmatter else []
    globs = set(re.split(r"""[-\s,\[\]'"]+""", " ".join(fields))) - {"", "**", "**/*"}
    return folder, *sorted(globs)


def _without(entries: list[Entry], judged: list[Entry]) -> list[Entry]:
    is_judged = set(judged)
    return [entry for entry in entries if entry not in is_judged]


def _statements(files: list[MemoryFile]) -> list[Entry]:
    return [entry for file in files for entry in file.derived(Statements).entries]
