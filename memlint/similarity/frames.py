"""A statement's frames: what is left of it without its negation, or without one of its values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from memlint.similarity.index import Wording
from memlint.similarity.words import NOT

Frame = tuple[str, ...]

#: A statement with more values than this is a row of data.
_MOST_VALUES = 4
_SWITCHES = frozenset({"true", "false", "enabled", "disabled"})
_COPULAS = frozenset({"is", "are", "是", "为"})
#: Tasks and reports of the past. Two that differ in a value can both be true, so they never conflict.
_EVENT = r"^\[.\]|^\W*[A-Za-z]{2,}[^e]ed\b(?! ?\**:)|\b(?:was|were|took|had)\b|[a-z]ed \d|[了已]|当天"


def with_possible_twins(every: list[Wording]) -> list[Wording]:
    """A frame leaves out one word at most, so a statement with two words of its own shares no frame."""
    counts = Counter(chain.from_iterable(wording.keywords for wording in every))
    shared = {word for word, count in counts.items() if count > 1}
    return [wording for wording in every if len(wording.keywords - shared) < 2]


def frames(wording: Wording) -> Iterator[tuple[Frame, str]]:
    """Each frame, with what this statement puts into it."""
    stems = wording.stems
    if len(wording.keywords) < 2:
        return
    yield tuple(stem for stem in stems if stem and stem != NOT), NOT if wording.is_negated else ""
    places = _value_places(wording)
    for place in places if len(places) <= _MOST_VALUES else ():
        yield (*filter(None, stems[:place]), "?", *filter(None, stems[place + 1 :])), stems[place]


def tells_an_event(wording: Wording) -> bool:
    return re.search(_EVENT, wording.entry.fact) is not None


def _value_places(wording: Wording) -> list[int]:
    spelled = wording.spelled
    # What stands in the first two places is the subject, as in "Shard 2 holds…".
    places = [
        place
        for place, word in enumerate(spelled[2:], 2)
        if (not word.isalpha() or word in _SWITCHES) and _is_a_value(word, spelled[place - 1])
    ]
    return (
        places if len(spelled) - 1 in places or not _ends_in_a_name(wording) else [*places, len(spelled) - 1]
    )


def _is_a_value(word: str, before: str) -> bool:
    """A figure or a switch. A whole number after a name, as in "HTTP 429", is a part of that name."""
    if word.isdigit():
        return not (before.istitle() or (before.isupper() and "_" not in before) or before == "第")
    return word in _SWITCHES or re.fullmatch(r"v?\d[\d.:]*[A-Za-z]{0,3}", word) is not None


def _ends_in_a_name(wording: Wording) -> bool:
    """As in "The database is MySQL" and "Package manager: pnpm"."""
    *before, last = wording.spelled
    if before[-1] in _COPULAS:
        return last != last.lower()
    label = re.split("[:：]", wording.entry.fact.replace("*", ""), maxsplit=1)
    # One word, such as "File:", heads the items of a list.
    return len(before) > 1 and len(label) == 2 and label[1].strip(" `.。") == last and last.isascii()
