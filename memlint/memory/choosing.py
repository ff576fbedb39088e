"""Picks entries: the one that a write replaces, and those that could go to make room."""

from __future__ import annotations

from collections.abc import Iterator

from memlint.documents import Entry, Statements, is_keyed, is_live
from memlint.documents.entries import fingerprint
from memlint.engine.inputs import MemoryFile, Write, file_of
from memlint.engine.rule import Finding, Rule

_NAMED = 3


class Replaces(Rule):
    """The words to replace must choose exactly one entry."""

    id = "replaces"
    severity = "error"
    matches: list[Entry]

    def check(self, file: MemoryFile, write: Write) -> Iterator[Finding]:
        listed = "; ".join(f"{file.mention(one)}: {file_of(one).quote(one, 90)}" for one in self.matches[:8])
        count = f"{len(self.matches):,} entries hold" if listed else "no live entry holds"
        hint = (
            f"Give words that only one of these has: {listed}"
            if listed
            else "Search for the entry, and copy words from it."
        )
        yield Finding(file.span(0, 0), f"{count} the words to replace", hint)


def entries_with(words: str, files: list[MemoryFile], but: str) -> list[Entry]:
    """The live entries that hold these words, other than the fact `but`.

    An entry that says just these words wins over longer ones, or it could never be chosen.
    """
    wanted = fingerprint(" ".join(words.removeprefix("- ").split()))
    matches = [
        entry
        for file in files
        for entry in file.derived(Statements).entries
        if wanted in fingerprint(entry.text) and entry.fact != but and _is_a_fact(entry) and is_live(entry)
    ]
    return [entry for entry in matches if entry.fingerprint == wanted] or matches


def candidates_to_cut(file: MemoryFile) -> str:
    """A sentence that names superseded entries, copies and the oldest entries, or nothing."""
    statements = file.derived(Statements)
    entries = statements.entries
    live = [entry for entry in entries if is_live(entry)]
    groups = {
        "superseded": [entry for entry in entries if not is_live(entry)],
        "duplicate": [
            entry
            for entry in live
            if is_live(first := entries[statements.first[entry.fingerprint]]) and first is not entry
        ],
        "oldest": sorted(filter(_is_a_fact, live), key=lambda entry: entry.date or "9"),
    }
    named = [
        f"line {entry.line} ({reason}: {file.quote(entry, 50)})"
        for reason, group in groups.items()
        for entry in group[:_NAMED]
    ]
    return f" Or replace an entry. Candidates: {', '.join(named)}." if named else ""


def _is_a_fact(entry: Entry) -> bool:
    """Not prose, a link or a checkbox."""
    is_plain_item = (
        entry.kind == "item" and not entry.link and not entry.text.startswith(("[ ]", "[x]", "[X]"))
    )
    return bool(entry.date) or is_plain_item or is_keyed(entry)
