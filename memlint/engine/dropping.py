"""Whether an exact copy can go without changing what its file says, and the edit that removes it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from memlint.documents import Edit, Entry
from memlint.documents.spans import last_from
from memlint.engine.files import MemoryFile, file_of
from memlint.facts.copies import Copy
from memlint.facts.statements import heading_path, is_keyed, lead_in
from memlint.facts.words import keywords
from memlint.patterns import holds

_AGAIN = r"(?i)\bagain\b|\bre-?run|\bonce more|再[次跑运执]|重新"
_STEPS = r"(?i)\b(?:steps|procedure|checklist|runbook|how to)\b|步骤|流程"
_CHANGE = r"(?i)\b(?:switch|chang|mov|revert|now\b|instead|no longer|stop)|改|换|不再"


def can_drop(file: MemoryFile, copy: Copy) -> bool:
    """It adds no date, source or context, and nothing hangs from it."""
    for entry, original in zip(copy.entries, copy.originals, strict=True):
        adds_nothing = entry.fact == original.fact and all(
            getattr(entry, part) in (None, getattr(original, part)) for part in ("date", "source", "scope")
        )
        if not adds_nothing or "<!--" in entry.raw or (entry.kind == "section" and len(copy.entries) > 1):
            return False
    first, original = copy.entries[0], copy.originals[0]
    # Under another heading or label, the same words may be said of another thing.
    if _context(first) != _context(original) and not _is_a_spare_pointer(file, first):
        return False
    if original.document is not file:
        titles = {heading_path(entry)[:1] for entry in (first, original) if file_of(entry).kind == "topic"}
        is_self_contained = (bool(first.date) or is_keyed(first)) and len(titles - {()}) < 2
        return is_self_contained and len(copy.entries) == 1 and not _holds_more(file, copy)
    # What a log records twice may have happened twice.
    is_next = not file.text[original.end : first.start].strip()
    is_in_place = (
        file.kind != "log"
        or len(copy.entries) > 1
        or is_next
        or first.heading is not original.heading
        or bool(first.source)
    )
    if len(copy.entries) == 1 and not is_next and _may_be_meant_again(first, original):
        return False
    between = [_between(entries) for entries in (copy.entries, copy.originals)]
    return is_in_place and between[0] == between[1] and not _holds_more(file, copy)


def _is_a_spare_pointer(file: MemoryFile, entry: Entry) -> bool:
    """An index line that only names a file, in a section that holds more."""
    is_pointer = entry.link and re.match(r"\[[^\]]*\]\([^)]*\)\s*(?:$|[-—–:：])", entry.fact)
    around = (last_from(file.entries, entry.start - 1), last_from(file.entries, entry.end + 2))
    return bool(is_pointer) and any(
        one and one is not entry and one.heading is entry.heading for one in around
    )


def _may_be_meant_again(entry: Entry, original: Entry) -> bool:
    """It is a step that comes round again, or it takes back a change that stands between the two."""
    label = lead_in(entry)
    if holds(_AGAIN, entry.fact) or holds(
        _STEPS, " ".join([*heading_path(entry)[-1:], label.fact if label else ""])
    ):
        return True
    text = entry.document.text[max(original.end, entry.start - 2000) : entry.start]
    if not holds(_CHANGE, text):
        return False
    keys = keywords(entry.fact.encode())
    changes = (line for line in text.split("\n") if holds(_CHANGE, line))
    return any(3 * len(keys & keywords(line.encode())) >= len(keys) for line in changes)


def _context(entry: Entry) -> tuple[str, str]:
    """A file's title says nothing about one entry."""
    heading, label = entry.heading, lead_in(entry)
    is_title = heading and heading.level == 1 and all(one.level > 1 for one in entry.document.headings[1:50])
    return "" if is_title else " / ".join(heading_path(entry)), label.fingerprint if label else ""


def _between(entries: Sequence[Entry]) -> list[str]:
    """The headings, code and comments within a block, which would go with it."""
    return [
        entry.document.text[entry.end : following.start].strip() for entry, following in pairwise(entries)
    ]


def _holds_more(file: MemoryFile, copy: Copy) -> bool:
    """An indented line, a code block or a table follows, which belongs to the copy."""
    last = copy.entries[-1]
    rest = file.text[last.end : last.end + 200].lstrip("\n")
    depth = len(rest) - len(rest.lstrip(" \t"))
    is_numbered = copy.entries[0].raw.lstrip()[:1].isdigit() and rest[:1].isdigit()
    return bool(rest.strip()) and (
        depth > copy.entries[0].indent or rest.startswith(("```", "|")) or is_numbered
    )


def drop(file: MemoryFile, copy: Copy) -> Iterator[tuple[MemoryFile, Edit]]:
    text, start, end = file.text, copy.entries[0].start, copy.entries[-1].end
    is_last_of_section = text[end : end + 200].lstrip("\n")[:1] in ("#", "")
    # The headings of a repeated section go with it.
    original = copy.originals[0]
    above = original.heading if original.document is file else None
    while is_last_of_section and above and (heading := last_from(file.headings, start - 1)):
        if heading is above or heading.raw != above.raw or text[heading.end : start].strip():
            break
        start, above = heading.start, last_from(file.headings, above.start - 1)
    if copy.entries[0].kind == "section" and text.endswith("\n§\n", 0, start):
        start -= 2
    # What separated the copy from the text above goes, unless the text below needs it.
    gap_above = start - len(text[max(0, start - 200) : start].rstrip("\n")) - max(0, start - 200)
    if start and (gap_above == 1 or text.startswith("\n\n", end) or not text[end : end + 2].strip()):
        yield file, Edit(start - gap_above, end, "")
    else:
        yield file, Edit(start, min(end + 1, len(text)), "")
