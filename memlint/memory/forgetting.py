"""Retires or erases exactly one entry. Where the words fit none or several, it lists candidates instead."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from typing import Any

from memlint.documents import Edit, Entry, fingerprint, folded, is_live
from memlint.documents.annotations import annotate
from memlint.engine.inputs import MemoryFile, file_of
from memlint.engine.masking import printable
from memlint.errors import MemlintError
from memlint.memory import digest, distill
from memlint.memory.choosing import entries_with
from memlint.memory.messages import MESSAGES_NOTE
from memlint.memory.reading import find_file
from memlint.memory.retiring import Retiring, removal
from memlint.memory.revision import Revision
from memlint.memory.scopes import Scopes, scope_of
from memlint.memory.search import Matches
from memlint.reports.public_text import PublicText
from memlint.similarity import lasting
from memlint.state import conversations
from memlint.writer import Change, transact

_LISTED = 20
_PLACE = r"(\S.*\.\w+):(\d{1,9})"
#: A shorter fact may stand in a conversation by chance.
_QUOTABLE = 8


class Forgetting:
    """`status` is "retired", "erased", "unchanged" (retired before), "ambiguous" or "not found"."""

    def __init__(self, status: str, entry: dict[str, Any] | None = None) -> None:
        self.status = status
        #: Its scope, path, line and text. An erased entry's text is not repeated.
        self.entry = entry
        self.candidates: list[dict[str, Any]] = []
        #: `path:line` of the copies that memlint had made, which went with it.
        self.copies: list[str] = []
        #: `path:line` of other entries that say the same, and stay.
        self.remaining: list[str] = []

    @property
    def exit_code(self) -> int:
        return int(self.entry is None)

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        if self.entry:
            verb = "already retired:" if self.status == "unchanged" else self.status
            lines = [f"{verb} {_line(self.entry)}", *(f"and its copy at {place}" for place in self.copies)]
            return "\n".join([*lines, *(f"the same still stands at {place}" for place in self.remaining)])
        reason = "several entries hold" if self.status == "ambiguous" else "no entry holds"
        advice = " Give words that only one has, or its PATH:LINE:" * bool(self.candidates)
        lines = [f"{one['scope']} {_line(one)}" for one in self.candidates]
        return "\n".join([f"{reason} these words; nothing was changed.{advice}", *lines])


class Forget:
    """One request. `fresh` gives the scopes as they are at that moment."""

    def __init__(self, fresh: Callable[[], Scopes], words: str, scope: str | None, erase: bool) -> None:
        self._fresh, self._words, self._scope, self._erase = fresh, folded(words), scope, erase
        self._root: str | None = None
        self._is_hermes = False
        self._fingerprint = ""
        self._result: Forgetting
        if len(fingerprint(self._words)) < 2:
            raise MemlintError("give at least 2 characters of the entry to forget")

    def run(self, search: Callable[[str], Matches]) -> Forgetting:
        if self._plan() and self._root:
            transact(self._root, self._plan, file_locks=self._is_hermes)
        if self._result.status == "erased":
            self._erase_from_notes()
        if self._result.status == "not found":
            self._result.candidates = [
                {"scope": one.scope, "path": one.path, "line": one.line, "text": one.text}
                for one in search(self._words[:500])
            ]
        return self._result

    def _erase_from_notes(self) -> None:
        """The hook would write its last messages into the next digest again."""
        context = self._fresh().context
        for notes in conversations(context.environ, context.home):
            messages = notes.read(MESSAGES_NOTE) or []
            kept = [one for one in messages if not _quotes(one["text"], self._fingerprint)]
            if kept != messages:
                notes.write(MESSAGES_NOTE, kept)

    def _plan(self) -> list[Change]:
        scopes = self._fresh()
        only = scopes.narrowed(self._scope)
        files = [file for file in scopes.everything() if only in (None, scope_of(file.location.store))]
        matches = self._at_place(scopes) or self._by_words(scopes, files)
        if len(matches) != 1:
            self._result = Forgetting("ambiguous" if matches else "not found")
            self._result.candidates = [_described(one, scopes) for one in matches[:_LISTED]]
            return []
        (entry,) = matches
        if not self._erase and not is_live(entry):
            self._result = Forgetting("unchanged", _described(entry, scopes))
            return []
        return self._changes(entry, scopes, files)

    def _changes(self, entry: Entry, scopes: Scopes, files: list[MemoryFile]) -> list[Change]:
        status, file = "erased" if self._erase else "retired", file_of(entry)
        if (self._root or file.location.store.root) != file.location.store.root:
            raise MemlintError("another program has just moved that entry; try again")
        self._root, revision = file.location.store.root, Revision(scopes.session.files)
        self._result = Forgetting(status, _described(entry, scopes) | ({"text": ""} if self._erase else {}))
        self._is_hermes, self._fingerprint = file.layout == "hermes", entry.fingerprint
        retiring = Retiring(scopes, revision, status, self._words)
        retiring.take_out(entry)
        for other in files:
            if other.location.store.root == self._root and (
                copies := [*self._copies(entry, revision.current(other))]
            ):
                self._result.copies += [_place(one, scopes) for one in copies]
                revision.edit(
                    other, [*map(retiring.edit_for, copies)] if not self._erase else _removals(copies)
                )
        same = entries_with(entry.fact, [*map(revision.current, files)], scopes.session.mask, self._counts)
        self._result.remaining = [_place(one, scopes) for one in same if one.fingerprint == entry.fingerprint]
        return revision.changes()

    def _at_place(self, scopes: Scopes) -> list[Entry]:
        if not (place := re.fullmatch(_PLACE, self._words)):
            return []
        try:
            file = find_file(scopes, place[1], self._scope)
        except MemlintError:
            return []
        entries = entries_with("", [file], scopes.session.mask, lambda entry: True)
        return [one for one in entries if one.line <= int(place[2]) <= one.end_line]

    def _by_words(self, scopes: Scopes, files: list[MemoryFile]) -> list[Entry]:
        """What holds now comes before daily logs, and both before what was retired."""
        logs, mask = [file for file in files if file.kind == "log"], scopes.session.mask
        return (
            entries_with(self._words, lasting(files), mask, is_live)
            or entries_with(self._words, logs, mask, is_live)
            or entries_with(self._words, [*lasting(files), *logs], mask, lambda entry: True)
        )

    def _counts(self, entry: Entry) -> bool:
        return self._erase or is_live(entry)

    def _copies(self, original: Entry, file: MemoryFile) -> Iterator[Entry]:
        """In the archives of `distill` and of replaced entries and, to erase, in digests of conversation."""
        wanted, is_archive = original.fingerprint, os.path.basename(file.path) == "superseded.md"
        for entry in file.entries if is_archive or file.generated else ():
            block = entry.generated.name if entry.generated else None
            if block == distill.BLOCK:
                is_copy = self._counts(entry) and _is_distilled(original, entry.text.partition("` ")[2])
            elif block == digest.BLOCK:
                is_copy = self._erase and _quotes(entry.text, wanted)
            else:
                is_copy = self._erase and is_archive and entry.fingerprint == wanted
            if is_copy:
                yield entry


def _quotes(message: str, fact: str) -> bool:
    return len(fact) >= _QUOTABLE and fact in fingerprint(message)


def _is_distilled(original: Entry, text: str) -> bool:
    """The copy of an item goes on with what was nested under it."""
    whole = folded(file_of(original).redacted(original.body, original.end_with_children))
    return fingerprint(annotate(text).fact) in (original.fingerprint, fingerprint(annotate(whole).fact))


def _removals(entries: list[Entry]) -> list[Edit]:
    edits: list[Edit] = []
    for edit in map(removal, entries):
        edits += [edit] if not edits or edit.start >= edits[-1].end else []
    return edits


def _described(entry: Entry, scopes: Scopes) -> dict[str, Any]:
    file, mask = file_of(entry), scopes.session.mask()
    text = PublicText(file, mask.secrets_in(file.text, file.secrets)).between(entry.body, entry.end)
    path = mask.redact(scopes.names.of(file.location), ())
    shown = printable(folded(text)[:240])
    return {"scope": scope_of(file.location.store), "path": path, "line": entry.line, "text": shown}


def _place(entry: Entry, scopes: Scopes) -> str:
    return _line(_described(entry, scopes) | {"text": ""})


def _line(described: dict[str, Any]) -> str:
    return f"{described['path']}:{described['line']}" + f": {described['text']}" * bool(described["text"])
