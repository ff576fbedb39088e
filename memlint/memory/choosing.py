"""Picks entries: the one that a write replaces, and those that could go to make room."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from memlint.credentials import Mask
from memlint.documents import Entry, Statements, folded, is_keyed, is_live
from memlint.documents.entries import fingerprint
from memlint.engine.inputs import MemoryFile, Write, file_of
from memlint.engine.rule import Finding, Rule
from memlint.memory.notes import target_of
from memlint.reports.public_text import PublicText

_NAMED = 3


class Replaces(Rule):
    """The words to replace must choose exactly one entry."""

    id = "replaces"
    severity = "error"
    matches: list[Entry]

    def check(self, file: MemoryFile, write: Write) -> Iterator[Finding]:
        listed = "; ".join(f"{file.mention(one)}: {_quote(one, 90)}" for one in self.matches[:8])
        count = f"{len(self.matches):,} entries hold" if listed else "no live entry holds"
        hint = (
            f"Give words that only one of these has: {listed}"
            if listed
            else "Search for the entry, and copy words from it."
        )
        yield Finding(file.span(0, 0), f"{count} the words to replace", hint)


def entries_with(
    words: str, files: Iterable[MemoryFile], mask: Callable[[], Mask], counts: Callable[[Entry], bool]
) -> list[Entry]:
    """The entries that hold these words outside secrets and `<private>` spans, if `counts` agrees.

    An entry that says just these words wins over longer ones, or it could never be chosen.
    """
    wanted = fingerprint(" ".join(words.removeprefix("- ").split()))
    longest = max(re.findall(r"[a-z0-9]+|[\u4e00-\u9fff]", wanted), key=len, default="")
    matches = [
        entry
        for file in files
        if longest in file.derived(_casefolded)
        for entry in file.derived(Statements).entries
        if wanted in fingerprint(entry.text) and counts(entry)
    ]
    if matches and wanted:
        known = mask()
        public = cache(lambda file: PublicText(file, known.secrets_in(file.text, file.secrets)))
        matches = [one for one in matches if wanted in fingerprint(_shown(one, public(one.document)))]
    # A note and its line in the index are one entry.
    holders = {entry.document.path for entry in matches}
    matches = [one for one in matches if one.document.kind != "index" or target_of(one) not in holders]
    return [entry for entry in matches if entry.fingerprint == wanted] or matches


def _casefolded(file: MemoryFile) -> str:
    return file.text.casefold()


def _shown(entry: Entry, public: PublicText) -> str:
    text = public.between(entry.body, entry.end)
    return entry.text if text == entry.document.text[entry.body : entry.end] else folded(text)


def _quote(entry: Entry, width: int) -> str:
    file = file_of(entry)
    words = folded(PublicText(file, file.secrets).between(entry.body, entry.end))
    return words if len(words) <= width else words[: width - 1].rstrip() + "…"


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
        "oldest": sorted(filter(is_a_fact, live), key=lambda entry: entry.date or "9"),
    }
    named = [
        f"line {entry.line} ({reason}: {_quote(entry, 50)})"
        for reason, group in groups.items()
        for entry in group[:_NAMED]
    ]
    return f" Or replace an entry. Candidates: {', '.join(named)}." if named else ""


def is_a_fact(entry: Entry) -> bool:
    """Not prose, a link or a checkbox."""
    is_plain_item = (
        entry.kind == "item" and not entry.link and not entry.text.startswith(("[ ]", "[x]", "[X]"))
    )
    return bool(entry.date) or is_plain_item or is_keyed(entry)
