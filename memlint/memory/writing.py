"""Appends one entry: works out the change, has the rules judge it, and makes it under the lock."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Literal

from memlint.credentials import find_secrets
from memlint.documents import Document, Edit, Entry, Statements, append_edit, apply_edits, is_live
from memlint.documents.entries import folded
from memlint.engine.inputs import Appended, MemoryFile, Write, file_of
from memlint.engine.masking import printable, shown
from memlint.engine.plan import ActiveRule
from memlint.engine.results import Verdict
from memlint.layouts.catalogue import INDEX
from memlint.layouts.model import Location, StoreLocation
from memlint.memory import forms
from memlint.memory.choosing import Replaces, candidates_to_cut, entries_with
from memlint.memory.scopes import OutsideError, Scopes, mode_for
from memlint.reports import folding
from memlint.reports.text import render_advice
from memlint.similarity import have_same_flags, keywords, lasting, may_hold
from memlint.writer import Change, transact

#: More than any entry may have, so the rules refuse it without reading all of a huge one.
_JUDGED_CHARACTERS = 10_000
_SUPERSEDED = "topics/superseded.md"


class WriteResult(Verdict):
    """`status` is "written", "unchanged" where the fact was there already, or "refused"."""

    def __init__(
        self, verdict: Verdict, scope: str, path: str, line: int | None = None, is_new: bool = True
    ) -> None:
        super().__init__(verdict.findings, verdict.crashes)
        self.status: Literal["written", "unchanged", "refused"] = (
            "refused" if not self.allowed else "written" if is_new else "unchanged"
        )
        self.scope = scope
        #: Where the entry is.
        self.path = path
        self.line = line if self.allowed else None

    def as_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "scope": self.scope,
            "path": self.path,
            "line": self.line,
            **super().as_json(),
        }

    def __str__(self) -> str:

        place = f"{printable(self.path)}:{self.line}"
        outcomes = {
            "written": f"written to {place}",
            "unchanged": f"already at {place}",
            "refused": "refused; nothing was written",
        }
        return "\n".join([*render_advice(self), outcomes[self.status]])


class Appending:
    """One request. `plan` may run several times, each time on the store as it then is."""

    def __init__(
        self,
        scopes: Scopes,
        text: str,
        source: str,
        file: str | None,
        scope: str | None,
        replaces: str | None,
    ) -> None:
        self._scopes = scopes
        self._session = scopes.session
        self._text, self._source, self._replaces = folded(text), folded(source), (replaces or "").strip()
        # The entry is one folded line. A secret may show only in an argument's own lines, or in no entry.
        self._unstored = [*(part for part in (text, source) if "\n" in part), file or "", replaces or ""]
        self._name = file or INDEX
        self._is_named = bool(file)
        self._store = scopes.store(scope)
        self._result: WriteResult

    def validate(self) -> WriteResult:
        self._plan()
        return self._result

    def write(self) -> WriteResult:
        transact(self._store.root, self._plan)
        return self._result

    def _plan(self) -> list[Change]:
        self._store.resolved.clear()
        file = self._target()
        text, source = self._text[:_JUDGED_CHARACTERS], self._source[:_JUDGED_CHARACTERS]
        line = forms.entry_line(text, source, self._store.scope, forms.is_chinese(file, text))
        request = Location(file.path, "data", file.layout, self._store)
        arguments = self._session.files.draft(request, "\n\n".join(self._unstored))
        if not file.was_read or arguments.secrets:
            suspect = arguments if file.was_read else file
            if not self._is_allowed([Write(MemoryFile("", request, file.context), suspect, "edit")], file):
                return []
        changes = self._changes(file, line)
        return [*first_files(self._store), *changes] if changes and self._result.allowed else []

    def _target(self) -> MemoryFile:
        """With `escape` set where the name is no Markdown file inside the store."""
        try:
            location = self._scopes.location(self._store, self._name)
            if not location.path.lower().endswith(".md"):
                raise OutsideError("entries go into .md files only")
        except OutsideError as error:
            path = os.path.join(self._store.root, printable(self._name[:240]).lstrip("/"))
            file = MemoryFile(
                "", Location(path, "topic", self._store.layout, self._store), self._session.context
            )
            file.escape = str(error)
            return file
        return self._session.files.load_or_empty(location)

    def _changes(self, file: MemoryFile, line: str) -> list[Change]:
        entry = Document(line).entries[0]
        present = self._find(file, entry) if self._source and not find_secrets(line) else None
        matches = self._to_replace(file, entry.fact) if self._replaces else []
        if self._replaces and len(matches) != 1 and (matches or not present):
            self._is_allowed([Write(file, file, "edit")], file, [ActiveRule(Replaces, matches=matches)])
            return []
        old = matches[0] if matches else None
        # A correction may change no more than letter case.
        if present and present is not old:
            where = file_of(present).public_path
            self._result = WriteResult(
                Verdict([], []), self._store.scope, where, present.line, is_new=bool(old)
            )
            return [_change(self._edit(file_of(old), [_marking(old)]))] if old else []
        here = old if old and old.document is file else None
        writes = [self._appending(file, line, [_marking(here)] if here else [])]
        writes += [self._edit(file_of(old), [_marking(old)])] if old and not here else []
        self._is_allowed(writes, file)
        if here and file.kind == "index" and [found.rule for found in self._result.errors] == ["budget"]:
            end = here.end_with_children
            appending = self._appending(file, line, [Edit(here.start, min(end + 1, len(file.text)), "")])
            self._is_allowed([appending], file)
            writes = [self._archiving(here, file.text[here.end : end]), appending]
        return [*map(_change, writes)]

    def _is_allowed(self, writes: list[Write], file: MemoryFile, extra: Sequence[ActiveRule] = ()) -> bool:
        verdict = folding.folded(self._session.judge(writes, extra))
        for found in verdict.errors:
            if found.rule == "budget" and found.origin.amount:
                found.hint += shown(candidates_to_cut(file), found.store.mask)
        self._result = WriteResult(verdict, self._store.scope, file.public_path, writes[0].after.line_count)
        return verdict.allowed

    def _appending(self, file: MemoryFile, line: str, edits: list[Edit]) -> Write:
        edited = Document(apply_edits(file, edits)) if edits else file
        lead = "" if file.text.strip() else forms.opening(file)
        write = self._edit(file, [append_edit(edited, lead + line)], edited)
        write.mode, write.after.appended = "append", Appended(self._text, self._source)
        return write

    def _edit(self, file: MemoryFile, edits: list[Edit], edited: Document | None = None) -> Write:
        """`edits` are to `edited`, where the file has had others already."""
        content = apply_edits(edited or file, [*forms.touched(edited or file), *edits])
        return Write(file, self._session.files.draft(file.location, content), "edit")

    def _find(self, file: MemoryFile, new: Entry) -> Entry | None:
        """The same live fact, in the file or, where the caller named none, anywhere in lasting memory."""
        fingerprint, keys = new.fingerprint, keywords(new.fact)
        others = [] if self._is_named else lasting(self._session.files.store_around(file).others)
        for candidate in (file, *(other for other in others if may_hold(other, keys))):
            statements = candidate.derived(Statements)
            if fingerprint in statements.first:
                same = (
                    entry
                    for entry, other in zip(statements.entries, statements.fingerprints, strict=True)
                    if other == fingerprint
                )
                if found := next((one for one in same if is_live(one) and have_same_flags(one, new)), None):
                    return found
        return None

    def _to_replace(self, file: MemoryFile, fact: str) -> list[Entry]:
        return entries_with(self._replaces, [file], fact) or entries_with(
            self._replaces, lasting(list(self._scopes.each_file(self._store))), fact
        )

    def _archiving(self, entry: Entry, children: str) -> Write:
        archive = self._scopes.load(self._store, _SUPERSEDED)
        lead = "" if archive.text.strip() else forms.opening(archive, "archive")
        moved = entry.raw.rstrip() + forms.superseded_mark(entry, entry.document) + children
        # It is there already where an earlier attempt was cut off.
        return self._edit(archive, [] if moved in archive.text else [append_edit(archive, lead + moved)])


def first_files(store: StoreLocation) -> list[Change]:
    """A project's new store keeps its daily logs out of git from the start."""
    ignore = os.path.join(store.root, ".gitignore")
    if store.scope == "global" or os.path.lexists(os.path.join(store.root, INDEX)) or os.path.lexists(ignore):
        return []
    is_new = not os.path.isdir(store.root) or all(name.startswith(".") for name in os.listdir(store.root))
    return [Change(ignore, None, forms.GITIGNORE)] if is_new else []


def _marking(entry: Entry) -> Edit:
    end = entry.start + len(entry.raw.rstrip())
    return Edit(end, end, forms.superseded_mark(entry, entry.document))


def _change(write: Write) -> Change:
    file = write.before
    old = file.raw if file.raw or os.path.exists(file.path) else None
    return Change(file.path, old, write.after.raw, mode_for(file.location))
