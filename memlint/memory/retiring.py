"""Takes an entry out of what holds now: marks it, moves it to the archive, or erases it."""

from __future__ import annotations

import os

from memlint.documents import Edit, Entry, Statements, fingerprint, is_live
from memlint.engine.inputs import MemoryFile, file_of
from memlint.layouts.catalogue import INDEX
from memlint.memory import forms, notes
from memlint.memory.revision import Revision
from memlint.memory.scopes import Scopes


class Retiring:
    """`status` is "superseded", "retired" or "erased". `words` are those by which the entry was chosen."""

    def __init__(self, scopes: Scopes, revision: Revision, status: str, words: str) -> None:
        self._scopes, self._revision = scopes, revision
        self._status, self._words = status, fingerprint(words)

    def take_out(self, entry: Entry) -> None:
        """It must be the first change to its store."""
        file = file_of(entry)
        if notes.keeps_notes(file.location.store) and file.kind == "index":
            self._from_index(entry)
        elif notes.keeps_notes(file.location.store) and file.kind == "topic" and is_live(entry):
            self._from_note(entry)
        else:
            self._revision.edit(file, [self.edit_for(entry)])

    def edit_for(self, entry: Entry) -> Edit:
        if self._status == "erased":
            return removal(entry)
        end = entry.start + len(entry.raw.rstrip())
        return Edit(end, end, forms.mark(entry, self._status))

    def move_out(self, entry: Entry) -> None:
        file = file_of(entry)
        self._archive(file, [entry])
        self._revision.edit(file, [removal(entry)])

    def _from_index(self, line: Entry) -> None:
        """Claude Code loads its index as it is, so a mark would leave the fact in every conversation."""
        members = self._scopes.each_file(file_of(line).location.store)
        note = next((file for file in members if file.path == notes.target_of(line)), None)
        facts = _facts_in(note) if note else []
        if note and len(facts) == 1:
            self._from_note(facts[0], is_chosen_by_line=True)
        elif note and facts:
            self._archive(file_of(line), [line])
            self._revision.edit(file_of(line), [_bare_link(line, note)])
        else:
            self.move_out(line)

    def _from_note(self, entry: Entry, is_chosen_by_line: bool = False) -> None:
        note = file_of(entry)
        index = self._scopes.load(note.location.store, INDEX)
        lines, statements = notes.lines_to(note, index), note.derived(Statements).entries
        facts = _facts_in(note)
        if facts == [entry] and not (note.verbatim or note.rows or note.comments):
            rest = [one for one in statements if not one.indent and one is not entry]
            self._archive(note, [*facts, *rest])
            edits = [removal(line) for line in lines]
            self._revision.delete(note)
        else:
            edits = [
                _bare_link(line, note) for line in lines if is_chosen_by_line or self._tells(line.text, entry)
            ]
            own = [self.edit_for(entry)]
            if (description := notes.description_of(note)) and self._tells(description.raw, entry):
                own.append(Edit(description.start, description.end, "Notes"))
            self._revision.edit(note, own)
        if edits:
            self._revision.edit(index, edits)

    def _tells(self, text: str, entry: Entry) -> bool:
        return any(words and words in fingerprint(text) for words in (self._words, entry.fingerprint[:200]))

    def _archive(self, file: MemoryFile, entries: list[Entry]) -> None:
        """The first entry, with the others nested under it."""
        if self._status == "erased":
            return
        store = file.location.store
        archive = self._scopes.load(
            store, "superseded.md" if notes.keeps_notes(store) else "topics/superseded.md"
        )
        fact, *reasons = entries
        moved = "\n  ".join(
            [
                _as_item(fact, forms.mark(fact, self._status)),
                *(_as_item(one).replace("\n", "\n  ") for one in reasons),
            ]
        )
        # It is there already where an earlier attempt was cut off.
        if moved not in archive.text:
            self._revision.append(archive, moved, forms.opening(archive, "archive"))


def _as_item(entry: Entry, mark: str = "") -> str:
    text = entry.raw.rstrip() if entry.kind == "item" else "- " + entry.raw.rstrip().replace("\n", "\n  ")
    return text + mark + entry.document.text[entry.end : entry.end_with_children]


def removal(entry: Entry) -> Edit:
    """With what is nested under it."""
    text, end = entry.document.text, entry.end_with_children + 1
    is_between_blanks = text.endswith("\n\n", 0, entry.start) and text.startswith("\n", end)
    return Edit(entry.start, min(end + is_between_blanks, len(text)), "")


def _facts_in(note: MemoryFile) -> list[Entry]:
    statements = note.derived(Statements).entries
    return [one for one in statements if is_live(one) and not one.indent and not notes.explains(one)]


def _bare_link(line: Entry, note: MemoryFile) -> Edit:
    """The note's other facts must stay in reach."""
    target = line.link.raw.rpartition("](")[2] if line.link else ""
    title = os.path.basename(note.path).removesuffix(".md").replace("[", "").replace("]", "")
    return Edit(line.body, line.end, f"[{title}]({target}" if target.endswith(")") else f"[[{title}]]")
