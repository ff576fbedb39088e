"""The blocks of all memory in SQLite's full-text engine: all of them, or those that one query can find."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, compress

from memlint.credentials import Mask, Secret
from memlint.engine.inputs import MemoryFile
from memlint.memory.scopes import scope_of
from memlint.memory.search.blocks import Blocks
from memlint.memory.search.passages import Passages, normalised, with_humps
from memlint.memory.search.scan import escaped, pattern_for
from memlint.patterns import matching
from memlint.similarity.full_text import FullText

TOKENS = "tokenize='porter unicode61'"
_OPENING = 16


class Indexed:
    """A file, and those of its blocks that are in the index, in the order of their rows."""

    def __init__(self, file: MemoryFile, name: str, secrets: Sequence[Secret]) -> None:
        self.blocks = Blocks(file, secrets)
        self.passages = Passages(file, name, self.blocks.public)
        self.scope = scope_of(file.location.store)
        self.starts: list[int] = []
        self.lengths: list[int] = []
        self.plain = b""
        self._ends: list[int] = []

    def take(self, pattern: str) -> list[tuple[str]]:
        """The rows for further blocks."""
        known = set(self.starts)
        new = {start: normalised(text) for start, text in self.blocks.texts(pattern) if start not in known}
        texts = [" ".join(text.lower().split()).encode() + b"\n" for text in new.values()]
        self._ends += [*accumulate(map(len, texts), initial=len(self.plain))][1:]
        self.plain += b"".join(texts)
        self.starts += new
        self.lengths += map(len, texts)
        return [(with_humps(text),) for text in new.values()]

    def plain_text(self, number: int) -> str:
        return self.plain[self._ends[number] - self.lengths[number] : self._ends[number]].decode()

    def holding(self, wanted: bytes) -> Iterator[int]:
        """Those whose plain text holds this, even inside a word."""
        position = 0
        while (position := self.plain.find(wanted, position)) >= 0:
            yield (number := bisect_right(self._ends, position))
            position = self._ends[number]


class Index:
    """One that is not `whole` serves one query, and gives it the same answers as one that is."""

    def __init__(self, mask: Mask, whole: bool) -> None:
        self.mask = mask
        self.whole = whole
        self.files: dict[MemoryFile, Indexed] = {}
        self.text: FullText[MemoryFile] = FullText(["body"], f"{TOKENS}, columnsize=0", self._rows)
        #: The number of blocks in all files, whether indexed or not.
        self.total = 0
        self._secrets = [*mask.known.items()]
        self._openings = tuple(escaped(value[:_OPENING]) for value in mask.known)

    def update(self, names: dict[MemoryFile, str]) -> None:
        """Hold these files and no others."""
        self.files = {file: self.files.get(file) or self._new(file, name) for file, name in names.items()}
        self.total = sum(one.blocks.count for one in self.files.values())
        self.text.update(self.files)

    def prepare(self, phrases: Collection[str], literal: str = "") -> None:
        """Call it before asking for these phrases, or for `literal` letter by letter."""
        if not self.whole and (phrases or literal):
            pattern = pattern_for(phrases, literal)
            self.text.extend((file, len(one.starts), one.take(pattern)) for file, one in self.files.items())

    def lengths(self, query: str, scope: str | None) -> dict[int, int]:
        """Of the blocks that a query of FTS5 finds, by row."""
        rows = self.text.rows(query) if query else []
        places = zip(rows, map(self.text.place, rows), strict=True)
        found = ((row, self.files[file], number) for row, (file, number) in places)
        return {row: one.lengths[number] for row, one, number in found if scope in (None, one.scope)}

    def place(self, row: int) -> tuple[Indexed, int]:
        file, number = self.text.place(row)
        return self.files[file], number

    def _new(self, file: MemoryFile, name: str) -> Indexed:
        # One scan for the openings of all secrets is far quicker than one for each secret.
        present, mask = set(matching(self._openings, file.utf8)) if self._openings else (), Mask()
        mask.known = dict(compress(self._secrets, map(present.__contains__, self._openings)))
        return Indexed(file, name, mask.secrets_in(file.text, file.secrets) if present else ())

    def _rows(self, file: MemoryFile) -> list[tuple[str]]:
        if not self.whole:
            return []
        self.files[file].passages.prepare()
        return self.files[file].take("")
