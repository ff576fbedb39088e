"""Finds statements, and runs of statements, that stand twice."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from memlint.documents import Document, Entry
from memlint.facts.statements import (
    Statements,
    heading_path,
    is_fragment,
    is_history,
    is_keyed,
    is_live,
    lead_in,
)

_SHORTEST_BLOCK = 3
_FLAG = r"(?<![\w-])-[A-Za-z]{1,3}\b"
_SHORTEST_ALONE = 18
_ONLY_NAMES = r"(?:`[^`]*`|\[[^\]]*\]\([^)]*\)|\S*[/\\]\S*|[\W\d])++"


class Copy:
    """`entries` repeat `originals`, one for one."""

    def __init__(self, entries: Sequence[Entry], originals: Sequence[Entry]) -> None:
        self.entries = entries
        self.originals = originals


def find_copies(document: Document, earlier: dict[str, Document], is_log: bool) -> Iterator[Copy]:
    """Copies within the document, and of statements in `earlier`, which maps a fingerprint to its file."""
    own = document.derived(Statements)
    if len(own.first) == len(own.entries) and earlier.keys().isdisjoint(own.first):
        return
    position = 0
    # The latest occurrence too, since the first may stand in another section, or be retired.
    latest: dict[str, int] = {}
    while position < len(own.entries):
        fingerprint, copy = own.fingerprints[position], None
        sources = [
            (own, start)
            for start in dict.fromkeys((own.first[fingerprint], latest.get(fingerprint, position)))
            if start < position and fingerprint
        ]
        if fingerprint and fingerprint in earlier:
            other = earlier[fingerprint].derived(Statements)
            sources.append((other, other.first[fingerprint]))
        for source, start in sources:
            if copy := _copy_at(own, position, source, start, is_log):
                yield copy
                break
        latest[fingerprint] = position
        position += len(copy.entries) if copy else 1


def _copy_at(own: Statements, position: int, source: Statements, start: int, is_log: bool) -> Copy | None:
    room = min(len(own.entries) - position, (position if source is own else len(source.entries)) - start)
    length = 1
    # A templated run is looked at again from each of its lines, so only a sound start is followed far.
    is_sound = _is_copy(own.entries[position], source.entries[start], is_log)
    reach = (
        room if is_sound or heading_path(own.entries[position]) == heading_path(source.entries[start]) else 1
    )
    while length < reach and own.fingerprints[position + length] == source.fingerprints[start + length]:
        entry, original = own.entries[position + length], source.entries[start + length]
        if not _can_repeat(entry, original, is_log):
            break
        length += 1
    entries, originals = own.entries[position : position + length], source.entries[start : start + length]
    if not _can_repeat(entries[0], originals[0], is_log):
        return None
    if length >= _SHORTEST_BLOCK and (is_sound or sum(len(entry.fact) for entry in entries) >= 80):
        return Copy(entries, originals)
    if length == 2 and is_sound and _is_copy(entries[1], originals[1], is_log):
        return Copy(entries, originals)
    return Copy(entries[:1], originals[:1]) if is_sound else None


def _can_repeat(entry: Entry, original: Entry, is_log: bool) -> bool:
    is_same_day = not is_log or entry.date == original.date
    return is_live(entry) and is_live(original) and is_same_day and have_same_flags(entry, original)


def have_same_flags(entry: Entry, other: Entry) -> bool:
    """Letter case changes no fact, except that `-d` is not `-D`."""
    return entry.fact == other.fact or re.findall(_FLAG, entry.fact) == re.findall(_FLAG, other.fact)


def _is_a_step(entry: Entry, original: Entry) -> bool:
    """A procedure may well come back to a step."""
    is_numbered = all(one.raw.lstrip()[:1].isdigit() and one.kind == "item" for one in (entry, original))
    is_one_list = entry.document is original.document and entry.heading is original.heading
    return (
        is_numbered and is_one_list and entry.raw[:3] != original.raw[:3] and entry.start > original.end + 2
    )


def _is_copy(entry: Entry, original: Entry, is_log: bool) -> bool:
    fact = entry.fact
    if (
        len(fact) < 4
        or fact.rstrip("*").endswith((":", "："))
        or (fact.startswith("**") and fact.endswith("**"))
    ):
        return False
    if entry.date or original.date:
        return entry.date == original.date or not (is_history(entry) and is_history(original))
    if is_keyed(entry) or _is_a_step(entry, original):
        return is_keyed(entry)
    is_same_file = entry.document.path == original.document.path
    if is_same_file and entry.heading is original.heading and lead_in(entry) is lead_in(original):
        # In a log, a short note such as "Checks: all pass" closes task after task.
        is_a_note = is_log and len(fact) < 60 and (": " in fact or "：" in fact)
        return entry.kind != "paragraph" or not (is_fragment(entry) or is_a_note)
    if is_same_file and _is_section_again(entry, original):
        return True
    if is_log or entry.indent or original.indent or is_history(entry) or is_history(original):
        return False
    if entry.link and entry.link.kind == "markdown":
        # Several files may well point at the same one.
        return is_same_file
    return _stands_alone(entry) and not (lead_in(entry) and lead_in(original))


def _is_section_again(entry: Entry, original: Entry) -> bool:
    """Both open a section of the same name, and say something."""
    return (
        heading_path(entry) == heading_path(original)
        and not entry.indent
        and not lead_in(entry)
        and _stands_alone(entry)
    )


def _stands_alone(entry: Entry) -> bool:
    fact = entry.fact
    if len(fact.encode()) < _SHORTEST_ALONE or is_fragment(entry) or fact.startswith(("[ ]", "[x]", "[X]")):
        return False
    return len(fact) > 200 or not re.fullmatch(_ONLY_NAMES, fact)
