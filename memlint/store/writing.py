"""Appends one entry: works out the change, has the rules judge it, and makes it under the lock."""

from __future__ import annotations

import os
from typing import Any, Literal

from memlint.credentials import Secret, find_secrets
from memlint.documents import Document, Edit, Entry, Statements, append_edit, apply_edits, is_live
from memlint.documents.entries import folded
from memlint.documents.generated import open_block
from memlint.engine.files import MemoryFile, Store, Write, file_of
from memlint.engine.masking import printable
from memlint.engine.results import Diagnostic, Verdict
from memlint.layouts.catalogue import INDEX
from memlint.layouts.model import Site
from memlint.similarity import have_same_flags, keywords, lasting, may_hold
from memlint.store import forms
from memlint.store.choosing import candidates_to_cut, entries_with
from memlint.store.stores import OutsideError, Stores, mode_for
from memlint.writer import Change, transact

_TEXT_LENGTHS = range(2, 2001)
_LONGEST_SOURCE = 200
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
        from memlint.reports.text import render_advice

        place = f"{printable(self.path)}:{self.line}"
        outcomes = {
            "written": f"written to {place}",
            "unchanged": f"already at {place}",
            "refused": "refused; nothing was written",
        }
        return "\n".join([*render_advice(self), outcomes[self.status]])


class Refusal(Exception):
    def __init__(self, rule: str, message: str, hint: str, line: int = 1) -> None:
        self.rule, self.message, self.hint, self.line = rule, message, hint, line


class Appending:
    """One request. `plan` may run several times, each time on the store as it then is."""

    def __init__(
        self,
        stores: Stores,
        text: str,
        source: str,
        file: str | None,
        scope: str | None,
        replaces: str | None,
    ) -> None:
        self._stores = stores
        self._arguments = {"text": text, "source": source, "file": file or "", "replaces": replaces or ""}
        self._text, self._source, self._replaces = folded(text), folded(source), (replaces or "").strip()
        self._name = file or INDEX
        self._is_named = bool(file)
        self._site = stores.site(scope)
        self._shown = printable(stores.shown(os.path.join(self._site.root, self._name[:240])))
        self._store: Store
        self._result: WriteResult

    def validate(self) -> WriteResult:
        self._plan()
        return self._result

    def write(self) -> WriteResult:
        transact(self._site.root, self._plan)
        return self._result

    def _plan(self) -> list[Change]:
        self._site.resolved.clear()
        try:
            self._check_arguments()
            changes = self._changes(self._target())
        except Refusal as refusal:
            finding = Diagnostic(
                refusal.rule,
                "error",
                self._shown,
                printable(refusal.message),
                printable(refusal.hint),
                refusal.line,
            )
            self._result = WriteResult(Verdict([finding], []), self._site.scope, self._shown)
            return []
        return [*first_files(self._site), *changes] if changes else []

    def _check_arguments(self) -> None:
        length = len(self._text)
        if length not in _TEXT_LENGTHS:
            excess = length - _TEXT_LENGTHS[-1]
            hint = (
                f"Cut {excess:,} characters, or split it into several facts."
                if excess > 0
                else "Write one whole fact."
            )
            raise Refusal("budget", f"an entry has 2 to 2,000 characters, not {length:,}", hint)
        if len(self._source) > _LONGEST_SOURCE:
            raise Refusal(
                "budget",
                "a source has at most 200 characters",
                f"Cut {len(self._source) - _LONGEST_SOURCE:,}.",
            )
        # The entry is judged as one folded line later. A secret may show only in the argument's own lines.
        for name, value in self._arguments.items():
            is_in_entry = name in ("text", "source") and "\n" not in value and bool(self._source)
            if not is_in_entry and (secrets := self._refused_secrets(value)):
                raise Refusal(
                    "credential",
                    f"{secrets[0].kind} in the {name}",
                    "Say where the secret is kept, not its value. If it is harmless, the user can list it "
                    "under rules.credential.allow in their own config.",
                )
        if not self._source:
            raise Refusal(
                "missing-source",
                "an entry needs a source",
                "Say where the fact came from: the user, a file, a commit.",
            )

    def _refused_secrets(self, text: str) -> list[Secret]:
        rules = self._stores.engine.plan.rules_for(writing=True)
        allowed = [
            value for one in rules if one.id == "credential" for value in getattr(one.rule, "allow", ())
        ]
        return [
            one for one in find_secrets(text) if not one.weak and text[one.start : one.end] not in allowed
        ]

    def _target(self) -> MemoryFile:
        try:
            location = self._stores.location(self._site, self._name)
        except OutsideError as error:
            raise Refusal("fence", str(error), "Name a Markdown file inside the store.") from None
        if not location.path.lower().endswith(".md"):
            raise Refusal("fence", "entries go into .md files only", "Name a file such as topics/cache.md.")
        file = self._stores.engine.loader.load_or_empty(location)
        if file.problem:
            raise Refusal(
                "unreadable", f"cannot be read: {file.problem}", file.problem.hint, file.problem.line
            )
        if block := file.derived(open_block):
            message = "this block never ends, so it would swallow the entry"
            raise Refusal("unclosed-block", message, "Close it.", block.line)
        return file

    def _changes(self, file: MemoryFile) -> list[Change]:
        line = forms.entry_line(
            self._text, self._source, self._site.scope, forms.is_chinese(file, self._text)
        )
        entry, self._store = Document(line).entries[0], self._stores.engine.loader.store_around(file)
        present = found if (found := self._find(file, entry)) and not find_secrets(line) else None
        old = self._to_replace(file, entry.fact, may_be_done=bool(present)) if self._replaces else None
        # A correction may change no more than letter case.
        present = None if present is old else present
        if present:
            marks = [_change(file_of(old), [_marking(old)])] if old else []
            where = self._stores.shown(file_of(present).path)
            self._result = WriteResult(
                Verdict([], []), self._site.scope, where, present.line, is_new=bool(old)
            )
            return marks
        here = old if old and old.document is file else None
        changes = [self._judged(file, line, [_marking(here)] if here else [], old)]
        if here and file.kind == "index" and [finding.rule for finding in self._result.errors] == ["budget"]:
            end = here.end_with_children
            removal = Edit(here.start, min(end + 1, len(file.text)), "")
            changes = [
                self._archiving(here, file.text[here.end : end]),
                self._judged(file, line, [removal], old),
            ]
        elif old and not here:
            changes.append(_change(file_of(old), [_marking(old)]))
        return changes if self._result.allowed else []

    def _judged(self, file: MemoryFile, line: str, edits: list[Edit], old: Entry | None) -> Change:
        edited = Document(apply_edits(file, edits)) if edits else file
        lead = "" if file.text.strip() else forms.opening(file)
        change = _change(file, [append_edit(edited, lead + line)], edited)
        engine = self._stores.engine
        after = engine.draft(file.location, change.new or "")
        appended_at = None if edits else len(after.text) - len(line) - 1
        verdict = engine.judge_write(Write(file, after, "append", appended_at), self._store)
        if old and not edits:
            # The entry that this one replaces is marked in the same step.
            verdict.findings = [
                found for found in verdict.findings if f"{file.mention(old)}:" not in found.message
            ]
        for finding in verdict.errors:
            if finding.rule == "budget":
                finding.hint += printable(candidates_to_cut(file))
        self._result = WriteResult(verdict, self._site.scope, self._stores.shown(file.path), after.line_count)
        return change

    def _find(self, file: MemoryFile, new: Entry) -> Entry | None:
        """The same live fact, in the file or, where the caller named none, anywhere in lasting memory."""
        fingerprint, keys = new.fingerprint, keywords(new.fact)
        others = [] if self._is_named else lasting(self._store.others)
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

    def _to_replace(self, file: MemoryFile, fact: str, may_be_done: bool) -> Entry | None:
        matches = entries_with(self._replaces, [file], fact)
        if not matches:
            matches = entries_with(self._replaces, lasting(list(self._stores.each_file(self._site))), fact)
        if len(matches) == 1 or (may_be_done and not matches):
            return matches[0] if matches else None
        if not matches:
            raise Refusal(
                "replaces",
                "no live entry holds the words to replace",
                "Search for the entry, and copy words from it.",
            )
        listed = "; ".join(
            f"{file.mention(entry)}: {file_of(entry).quote(entry, 90)}" for entry in matches[:8]
        )
        raise Refusal(
            "replaces",
            f"{len(matches):,} entries hold the words to replace",
            f"Give words that only one of these has: {listed}",
        )

    def _archiving(self, entry: Entry, children: str) -> Change:
        archive = self._stores.load(self._site, _SUPERSEDED)
        lead = "" if archive.text.strip() else forms.opening(archive, "archive")
        moved = entry.raw.rstrip() + forms.superseded_mark(entry, entry.document) + children
        # It is there already where an earlier attempt was cut off.
        return _change(archive, [] if moved in archive.text else [append_edit(archive, lead + moved)])


def first_files(site: Site) -> list[Change]:
    """A project's new store keeps its daily logs out of git from the start."""
    ignore = os.path.join(site.root, ".gitignore")
    if site.scope == "global" or os.path.lexists(os.path.join(site.root, INDEX)) or os.path.lexists(ignore):
        return []
    is_new = not os.path.isdir(site.root) or all(name.startswith(".") for name in os.listdir(site.root))
    return [Change(ignore, None, forms.GITIGNORE)] if is_new else []


def _marking(entry: Entry) -> Edit:
    end = entry.start + len(entry.raw.rstrip())
    return Edit(end, end, forms.superseded_mark(entry, entry.document))


def _change(file: MemoryFile, edits: list[Edit], edited: Document | None = None) -> Change:
    """`edits` are to `edited`, where the file has had others already."""
    base = edited or file
    exists = bool(file.raw) or os.path.exists(file.path)
    return Change(
        file.path,
        file.raw if exists else None,
        apply_edits(base, [*forms.touched(base), *edits]),
        mode_for(file.location),
    )
