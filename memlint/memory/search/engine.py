"""Keeps the index of passages in step with the files, and puts a query's hits in order."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memlint.credentials import Mask
from memlint.documents import covering, local_target
from memlint.engine.inputs import MemoryFile, mask_of
from memlint.engine.session import without_cycle_collection
from memlint.errors import MemlintError
from memlint.memory.scopes import Scopes, scope_of
from memlint.memory.search.marks import mark_stale
from memlint.memory.search.matches import Matches, match_of, status_of
from memlint.memory.search.passages import Passages, plain
from memlint.memory.search.query import Terms
from memlint.memory.search.ranking import candidates
from memlint.similarity.full_text import FullText, phrase

MOST_MATCHES = 100
_LONGEST_QUERY = 2000
#: A hit that holds less of the query than this share of what the best one holds is left out.
_NEAR_THE_BEST = 0.5
_BETWEEN_WORDS = r"(?!(?<=[a-z0-9])[a-z0-9])"
_PHRASE, _WORDS, _INSIDE_A_WORD = range(3)


class _Hit(NamedTuple):
    passages: Passages
    number: int
    kind: int
    score: float


class SearchEngine:
    """Keep one for many searches: it reads a file again only when that has changed."""

    def __init__(self) -> None:
        self._passages: dict[MemoryFile, Passages] = {}
        self._files: list[MemoryFile] = []
        self._basis: object = None
        self._unread: list[tuple[str, str]] = []
        self._secrets: set[str] = set()
        self._total = 0
        self._index: FullText[MemoryFile] | None = None

    def search(self, scopes: Scopes, query: str, scope: str | None, limit: int) -> Matches:
        wanted = plain(query.encode(errors="replace").decode())
        if (len(wanted) < 2 and wanted.isascii()) or len(wanted) > _LONGEST_QUERY:
            raise MemlintError(f"a query has 2 to {_LONGEST_QUERY:,} characters, or one Chinese character")
        if limit < 1:
            raise MemlintError("the limit is at least 1")
        limit, only = min(limit, MOST_MATCHES), scopes.narrowed(scope)
        index = self._updated(scopes)
        terms = Terms(wanted, index, self._total)
        hits = sorted(self._hits(index, wanted, terms, only), key=_order)
        hits = _without_echoes(hits[: 3 * limit + 3])
        matches = Matches(match_of(hit.passages, hit.number, [wanted, *terms.words]) for hit in hits[:limit])
        spans = (hit.passages.file.span(*hit.passages.places[hit.number]) for hit in hits)
        mark_stale(scopes.session, [*zip(matches, spans, strict=False)])
        matches.truncated = len(hits) > limit
        matches.unread = tuple(name for own, name in self._unread if only in (None, own))
        return matches

    @without_cycle_collection()
    def _updated(self, scopes: Scopes) -> FullText[MemoryFile]:
        files, names = scopes.session.files.everything(), scopes.names
        if self._index and files == self._files and self._basis == (names.basis, self._secrets):
            return self._index
        mask = mask_of(files)
        self._secrets = set(mask.known)
        # A secret that is new may have copies in any file.
        if not self._index or self._basis != (names.basis, self._secrets):
            self._passages = {}
            self._index = FullText(("body", "context", "scope"), "tokenize='porter unicode61'", self._rows)
        self._basis, self._files = (names.basis, self._secrets), []
        self._read(scopes, files, mask)
        self._index.update(self._passages)
        self._files = files
        return self._index

    def _read(self, scopes: Scopes, files: list[MemoryFile], mask: Mask) -> None:
        known, self._passages, self._unread = self._passages, {}, []
        for file in files:
            if file in known:
                self._passages[file] = known[file]
            elif scopes.may_open(file.location):
                name = mask.redact(scopes.names.of(file.location), ())
                if file.was_read:
                    self._passages[file] = Passages(file, name, mask)
                else:
                    self._unread.append((scope_of(file.location.store), name))
        self._total = sum(len(passages.places) for passages in self._passages.values())

    def _rows(self, file: MemoryFile) -> Iterator[tuple[str, str, str]]:
        scope = _scope_token(scope_of(file.location.store))
        return ((body, context, scope) for body, context in self._passages[file].rows())

    def _hits(self, index: FullText[MemoryFile], wanted: str, terms: Terms, only: str | None) -> list[_Hit]:
        scope = f"scope : {_scope_token(only)}" if only else ""
        found = candidates(terms, index, scope)
        least = _NEAR_THE_BEST * max((one.share for one in found), default=0)
        scores = {one.row: one.share + 0.15 * one.preference for one in found if one.share >= least}
        exact = index.first(f"body : {phrase(wanted)}" + f" AND {scope}" * bool(scope), 3 * MOST_MATCHES)
        hits = {}
        for row in dict.fromkeys([*scores, *exact]):
            file, number = index.place(row)
            passages = self._passages[file]
            is_phrase = _holds_whole(passages.plain_text(number), wanted)
            if is_phrase or row in scores:
                score = scores.get(row, 1) * (0.85 if passages.text(number).startswith("#") else 1)
                hits[passages, number] = _Hit(passages, number, _PHRASE if is_phrase else _WORDS, score)
        # Looking at every letter is slow, and the index has found any phrase of whole words.
        if len(hits) <= MOST_MATCHES and (not hits or " " not in wanted):
            for place in islice(self._letter_by_letter(wanted.encode(), only), 3 * MOST_MATCHES):
                is_phrase = _holds_whole(place[0].plain_text(place[1]), wanted)
                hits.setdefault(place, _Hit(*place, _PHRASE if is_phrase else _INSIDE_A_WORD, 0))
        return list(hits.values())

    def _letter_by_letter(self, wanted: bytes, only: str | None) -> Iterator[tuple[Passages, int]]:
        for file, passages in self._passages.items():
            if wanted in passages.plain and only in (None, scope_of(file.location.store)):
                yield from ((passages, number) for number in passages.holding(wanted))


def _scope_token(scope: str) -> str:
    """One that no query can hold, since a private-use character is part of no word."""
    return f"\ue000{scope}"


def _holds_whole(text: str, wanted: str) -> bool:
    """Not as a part of longer words. Chinese has no marks between words, so there any place will do."""
    # A long quotation may have been cut anywhere.
    edge = _BETWEEN_WORDS * (wanted.count(" ") < 3)
    return wanted in text and bool(re.search(edge + re.escape(wanted) + edge, text))


def _order(hit: _Hit) -> tuple[bool, bool, int, float, bool, str, int]:
    passages, is_live = hit.passages, status_of(hit.passages, hit.number) == "live"
    is_global = scope_of(passages.file.location.store) == "global"
    return hit.kind == _INSIDE_A_WORD, not is_live, hit.kind, -hit.score, is_global, passages.name, hit.number


def _without_echoes(hits: list[_Hit]) -> list[_Hit]:
    """A note's description and its line in the index go, where they repeat a hit in the note."""
    said: dict[str, list[_Hit]] = {}
    for hit in hits:
        if hit.passages.places[hit.number][0] >= hit.passages.file.body_start:
            said.setdefault(hit.passages.file.path, []).append(hit)

    def original(hit: _Hit) -> _Hit:
        path, words = _echoed(hit)
        others = (one for one in said.get(path, ()) if words and one is not hit)
        return next((one for one in others if words in one.passages.plain_text(one.number)), hit)

    return list(dict.fromkeys(map(original, hits)))


def _echoed(hit: _Hit) -> tuple[str, str]:
    """The note that the passage describes, and the words with which it does."""
    file, (start, end) = hit.passages.file, hit.passages.places[hit.number]
    if start < file.body_start:
        words = hit.passages.text(hit.number).partition(":")[2]
        return file.path, plain(words).strip('"…').replace("\\", "")
    link = covering(file.links, start + 2) if file.kind == "index" else None
    if not link or not (target := local_target(link)):
        return "", ""
    words = hit.passages.public.between(link.end, end)
    return os.path.normpath(os.path.join(os.path.dirname(file.path), target)), plain(words).strip("—-: …")
