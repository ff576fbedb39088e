"""Reads and searches the scopes. No secret comes back, and none can be probed for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from itertools import islice
from typing import Any

from memlint.credentials import Mask, redact, redact_spans
from memlint.engine.inputs import MemoryFile
from memlint.engine.masking import printable, printable_lines
from memlint.errors import MemlintError
from memlint.layouts.catalogue import INDEX
from memlint.layouts.kinds import holds
from memlint.memory.scopes import Scopes

READ_CHARACTERS = 20_000
MOST_MATCHES = 100
_MATCH_CHARACTERS = 240
_CHARACTERS_BEFORE = 80


class Reading:
    def __init__(self, scope: str, path: str, text: str) -> None:
        self.scope = scope
        self.path = path
        self.truncated = len(text) > READ_CHARACTERS
        notice = (
            f"\n[memlint: truncated at {READ_CHARACTERS:,} of {len(text):,} characters; search for the "
            f"rest]\n"
        )
        #: Ends in a notice where it was cut.
        self.text = printable_lines(text[:READ_CHARACTERS]) + notice * self.truncated

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        return self.text


class Match:
    def __init__(self, scope: str, path: str, line: int, text: str) -> None:
        self.scope = scope
        #: Within the store.
        self.path = path
        self.line = line
        self.text = text


class Matches(list[Match]):
    #: There are more than the limit.
    truncated = False
    #: Files that could not be searched.
    unread: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "matches": [dict(vars(match)) for match in self],
            "truncated": self.truncated,
            "unread": list(self.unread),
        }

    def __str__(self) -> str:
        lines = [f"{match.scope} {match.path}:{match.line}: {match.text}" for match in self] or ["no matches"]
        lines += [
            f"[truncated at {len(self)} matches; narrow the query, or raise the limit]"
        ] * self.truncated
        return "\n".join(
            [*lines, *(f"[not searched, because it cannot be read: {name}]" for name in self.unread)]
        )


def read(scopes: Scopes, name: str | None, scope: str | None) -> Reading:
    store = scopes.store(scope)
    location = scopes.location(store, name or INDEX)
    if not holds(store, location.path):
        raise MemlintError("only .md, .txt, .tsv and .json files are memory")
    if not os.path.lexists(location.path):
        raise MemlintError(f"{scopes.shown(location.path)} does not exist")
    file = scopes.load(store, name or INDEX)
    return Reading(store.scope, _name_of(file), scopes.session.mask().redact(file.text, file.secrets))


def search(scopes: Scopes, query: str, scope: str | None, limit: int) -> Matches:
    wanted = " ".join(query.split()).lower()
    if len(wanted) < 2 and wanted.isascii():
        raise MemlintError("a query has at least 2 characters, or one Chinese character")
    if limit < 1:
        raise MemlintError("the limit is at least 1")
    limit = min(limit, MOST_MATCHES)
    unread: list[str] = []
    mask = scopes.session.mask()

    def everywhere() -> Iterator[Match]:
        for store in scopes.stores(scope):
            for file in scopes.each_file(store):
                unread.extend([] if file.was_read else [_name_of(file)])
                yield from _matches_in(file, wanted, mask)

    found = list(islice(everywhere(), limit + 1))
    matches = Matches(found[:limit])
    matches.truncated, matches.unread = len(found) > limit, tuple(unread)
    return matches


def _matches_in(file: MemoryFile, wanted: str, mask: Mask) -> Iterator[Match]:
    folded, word = file.text.lower(), max(wanted.split(), key=len)
    if word not in folded:
        return
    secrets = mask.secrets_in(file.text, file.secrets)
    for number, line in enumerate(folded.split("\n"), 1):
        if word in line and wanted in " ".join(line.split()):
            span = file.line_span(number)
            text = " ".join(redact_spans(file.text, secrets, span.start, span.end).split())
            if (place := text.lower().find(wanted)) >= 0:
                yield Match(
                    file.location.store.scope, _name_of(file), number, printable(_around(text, place))
                )


def _around(text: str, place: int) -> str:
    if len(text) <= _MATCH_CHARACTERS:
        return text
    start = max(0, min(place - _CHARACTERS_BEFORE, len(text) - _MATCH_CHARACTERS + 1))
    shown = "…" * (start > 0) + text[start : start + _MATCH_CHARACTERS]
    return shown if len(shown) <= _MATCH_CHARACTERS and start else shown[: _MATCH_CHARACTERS - 1] + "…"


def _name_of(file: MemoryFile) -> str:
    return printable(redact(file.name))
