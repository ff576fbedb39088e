"""Tells which files hold a statement like a given one, so that a kept Session need not look at the others."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from memlint.documents import Document, Entry, Statements
from memlint.similarity.full_text import UNSPACED, FullText, phrase
from memlint.similarity.words import spare_words

_D = TypeVar("_D", bound=Document)


class KeywordIndex:
    def __init__(self) -> None:
        self._index: FullText[Document] = FullText(["fact"], "columnsize=0", _rows)
        self._documents: set[Document] = set()
        self._answers: dict[frozenset[str], dict[Document, list[int]] | None] = {}

    def updated(self, documents: Iterable[Document]) -> KeywordIndex:
        self._documents, self._answers = set(documents), {}
        self._index.update(self._documents)
        return self

    def narrowed(self, documents: Iterable[_D], wanted: list[frozenset[str]]) -> dict[_D, list[Entry]]:
        """Each document's statements that may have enough of one set of keywords, where it has any."""
        for keywords in wanted:
            if keywords not in self._answers:
                self._answers[keywords] = self._holding(keywords)
        answers = [answer for keywords in wanted if (answer := self._answers[keywords]) is not None]
        ruled_out = self._documents.difference(*answers) if len(answers) == len(wanted) else set()
        found = {one: one.derived(Statements).entries for one in documents if one not in ruled_out}
        for one in found.keys() & self._documents if ruled_out else ():
            places = sorted({place for answer in answers for place in answer.get(one, ())})
            found[one] = [found[one][place] for place in places]
        return found

    def _holding(self, keywords: frozenset[str]) -> dict[Document, list[int]] | None:
        """The positions of such statements, or None where any may be one."""
        # In other scripts SQLite may end a word elsewhere, so any statement is taken to hold those.
        sought = [word for word in keywords if re.fullmatch(f"[{UNSPACED}]+|_*[a-z0-9][!-~]*", word)]
        spare = int(spare_words(keywords))
        if len(sought) <= spare:
            return None
        # A keyword is the beginning of a word.
        queries = sorted((phrase(word) + " *" * word.isascii() for word in sought), key=self._index.count)
        held: Counter[int] = Counter()
        for query in queries[: spare + 1]:
            held.update(self._index.rows(query))
        for asked, query in enumerate(queries[spare + 1 :], spare + 2):
            held.update(self._index.rows(query, held) if held else ())
            held = Counter({row: count for row, count in held.items() if asked - count <= spare})
        found: dict[Document, list[int]] = {}
        for document, position in map(self._index.place, held):
            found.setdefault(document, []).append(position)
        return found


def _rows(document: Document) -> Iterator[list[str]]:
    return ([fact] for fact in document.derived(Statements).facts)
