"""SQLite's full-text engine over documents that come and go. It lives in memory, and writes no file."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from memlint.errors import MemlintError

_D = TypeVar("_D", bound=Hashable)

#: Scripts that put no space between words.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uac00-\ud7af"
#: A row's id holds its document's number above these bits, and its own below them.
_ROW_BITS = 24


def spaced(text: str) -> str:
    """Each Chinese character becomes a token, so a Chinese word is a phrase wherever it stands."""
    return text if text.isascii() else re.sub(f"[{UNSPACED}]+", lambda run: f" {' '.join(run[0])} ", text)


def phrase(text: str) -> str:
    """The text as one phrase of FTS5's query language, in which nothing of it is an operator."""
    return '"' + " ".join(re.findall(r"[^\W_]+", spaced(text))) + '"'


def stems_of(words: Iterable[str]) -> dict[str, str]:
    """As SQLite's `porter unicode61` has them. Of a word that it takes for several, the first."""
    listed = [*words]
    text: FullText[str] = FullText(["word"], "tokenize='porter unicode61'", lambda _: zip(listed))
    text.update([""])
    return {listed[row]: stem for row, stem in text.first_tokens()}


class FullText(Generic[_D]):
    """`rows_of` gives a document's rows, each with a text for each of the `columns`."""

    def __init__(
        self, columns: Sequence[str], options: str, rows_of: Callable[[_D], Iterable[Sequence[str]]]
    ) -> None:
        self._rows_of = rows_of
        self._insert = f"INSERT INTO t(rowid, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})"
        self._numbers: dict[_D, int] = {}
        self._documents: dict[int, _D] = {}
        self._next = 0
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute("PRAGMA temp_store = MEMORY")
        try:
            self._database.execute(f"CREATE VIRTUAL TABLE t USING fts5({', '.join(columns)}, {options})")
        except sqlite3.OperationalError as error:
            raise MemlintError(f"search needs a Python whose SQLite has FTS5: {error}") from None

    def update(self, documents: Iterable[_D]) -> None:
        """Hold these documents and no others. Only those that are new are read."""
        wanted = dict.fromkeys(documents)
        is_first = not self._numbers
        with self._database:
            for document in self._numbers.keys() - wanted.keys():
                del self._documents[number := self._numbers.pop(document)]
                bounds = number << _ROW_BITS, (number + 1) << _ROW_BITS
                self._database.execute("DELETE FROM t WHERE rowid >= ? AND rowid < ?", bounds)
            for document in [one for one in wanted if one not in self._numbers]:
                number, self._next = self._next, self._next + 1
                self._add(number << _ROW_BITS, self._rows_of(document))
                self._numbers[document], self._documents[number] = number, document
            if is_first:
                # One large segment is searched faster than the many that a long run of inserts leaves.
                self._database.execute("INSERT INTO t(t) VALUES ('optimize')")

    def extend(self, more: Iterable[tuple[_D, int, Iterable[Sequence[str]]]]) -> None:
        """Further rows, each time with their document and the position of the first."""
        with self._database:
            for document, position, rows in more:
                self._add((self._numbers[document] << _ROW_BITS) + position, rows)

    def count(self, query: str) -> int:
        return int(self._select("count(*)", query)[0])

    def rows(self, query: str, among: Iterable[int] | None = None) -> list[int]:
        # The plus keeps SQLite from running the query once for each id.
        return self._select(
            "rowid", query, "" if among is None else f"AND +rowid IN ({','.join(map(str, among))})"
        )

    def first(self, query: str, limit: int) -> list[int]:
        return self._select("rowid", query, f"LIMIT {limit}")

    def first_tokens(self) -> list[tuple[int, str]]:
        """Of each row."""
        self._database.execute("CREATE VIRTUAL TABLE IF NOT EXISTS tokens USING fts5vocab(t, instance)")
        return self._database.execute("SELECT doc, term FROM tokens WHERE offset = 0").fetchall()

    def place(self, row: int) -> tuple[_D, int]:
        """The row's document, and its position among that document's rows."""
        return self._documents[row >> _ROW_BITS], row & ((1 << _ROW_BITS) - 1)

    def _add(self, first: int, rows: Iterable[Sequence[str]]) -> None:
        numbered = ((row, *map(spaced, texts)) for row, texts in enumerate(rows, first))
        self._database.executemany(self._insert, numbered)

    def _select(self, what: str, query: str, rest: str = "") -> list[Any]:
        found = self._database.execute(f"SELECT {what} FROM t WHERE t MATCH ? {rest}", (query,))
        return [value for (value,) in found]
