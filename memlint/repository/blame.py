"""When each line of a memory file was first written.

`git blame` would credit a line to whoever last rewrapped, renumbered or moved it, and takes a process a file.
"""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memlint.repository.facts import Commit
    from memlint.repository.log import Log
    from memlint.repository.objects import Objects

_MARKUP = b" \t\r*_`|#>+-"
_TREE_LINE = re.compile(rb"\xe2\x94[\x80-\xbf]")
_NUMBER = re.compile(rb"\n\d+[.)]")
# A shorter line could be part of another by chance.
_DISTINCT = 24
_MOST_BYTES = 64 << 20
_MOST_SOURCES = 12
# In a partial clone, each missing version costs a new process.
_MOST_MISSING = 2
_MOST_MOVES = 4
_OFTEN_COPIED = ("CLAUDE.md", "AGENTS.md")


def wording(text: bytes) -> bytes:
    """Text without what a formatter changes: spacing, emphasis, list markers and the lines of a tree."""
    text = _TREE_LINE.sub(b"", text).replace("\xa0".encode(), b"").replace("\ufeff".encode(), b"")
    return _NUMBER.sub(b"\n", b"\n" + text.translate(None, _MARKUP))[1:]


class _Version:
    def __init__(self, content: bytes) -> None:
        self.text = wording(content)
        self.lines = set(self.text.split(b"\n"))

    @cached_property
    def _unwrapped(self) -> bytes:
        return self.text.replace(b"\n", b"")

    def holding(self, lines: set[bytes]) -> set[bytes]:
        """Those of the lines that it has, however they are wrapped."""
        others = lines - self.lines
        # Each search reads the whole text, so a vast rewrite is compared by whole lines alone.
        if len(others) * len(self.text) > 4 * _MOST_BYTES:
            return lines - others
        return lines - {line for line in others if len(line) < _DISTINCT or line not in self._unwrapped}


class Blame:
    def __init__(self, log: Log, objects: Objects) -> None:
        self._log = log
        self._objects = objects
        self._budget = _MOST_BYTES
        self._missing = 0

    @property
    def is_complete(self) -> bool:
        """No version was missing, so the answer will not change when a partial clone gets more blobs."""
        return not self._missing

    def trace(self, path: str, lines: set[bytes], start: int = 0, moves: int = 0) -> dict[bytes, Commit]:
        """The oldest commit with each line, from position `start` of the log on."""
        origins: dict[bytes, Commit] = {}
        held = lines
        for commit in self._log.changes(path):
            if self._log.position(commit) < start or self._log.touched(commit).get(path, "D") == "D":
                continue
            if version := self._version(f"{commit.id}:./{path}", expected=True):
                held = (lines & version.lines) | version.holding(held)
                origins.update(dict.fromkeys(held, commit))
        new_in: defaultdict[Commit, set[bytes]] = defaultdict(set)
        for line, commit in origins.items():
            new_in[commit].add(line)
        for commit in sorted(new_in) if moves < _MOST_MOVES else ():
            origins |= self._moved_in(path, commit, new_in[commit], moves)
        return origins

    def _moved_in(self, path: str, commit: Commit, lines: set[bytes], moves: int) -> dict[bytes, Commit]:
        origins: dict[bytes, Commit] = {}
        for source in self._sources(path, commit):
            version = self._version(f"{commit.id}^:./{source}", expected=False)
            moved = version.holding(lines) if version else set()
            if any(len(line) >= _DISTINCT for line in moved):
                origins |= self.trace(source, moved, self._log.position(commit) + 1, moves + 1)
                lines = lines - moved
        return origins

    def _sources(self, path: str, commit: Commit) -> list[str]:
        """The documents that the commit may have taken lines from, the likeliest first."""
        touched, name = self._log.touched(commit), path.rpartition("/")[2]
        others = [
            other
            for other, status in touched.items()
            if status != "A" and other != path and other.endswith((".md", ".mdc", "rules", name))
        ]
        others.sort(key=lambda other: (not other.endswith(name), touched[other]))
        copied = [other for other in _OFTEN_COPIED if other != path and touched.get(path) == "A"]
        return [*dict.fromkeys([*others[:_MOST_SOURCES], *copied])]

    def _version(self, name: str, expected: bool) -> _Version | None:
        if self._budget < 0 or self._missing > _MOST_MISSING:
            return None
        content = self._objects.read(name)
        self._missing += content is None and expected
        self._budget -= len(content or b"")
        return _Version(content) if content else None
