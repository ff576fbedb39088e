"""Finds the statements that resemble each other, without comparing all pairs.

Two statements that share most of their keywords share at least two of their rarest ones. So each is filed
under its few rarest keywords, and compared only with those that it meets under two of them.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from memlint.documents import Document, Entry
from memlint.facts.statements import Statements
from memlint.facts.words import keywords

_LONGEST_FACT = 500
#: The share of the larger statement's keywords that a pair must have in common.
_OVERLAP = 0.5
_MOST_FILED = 6
# These two keep the work for each statement constant, however repetitive the store.
_REMEMBERED = 48
_MOST_COMPARED = 4
# Up to this many new statements, looking through the store is quicker than indexing it.
_FEW = 8


class Fact:
    __slots__ = ("entry", "keys")

    def __init__(self, entry: Entry, keys: set[str]) -> None:
        self.entry = entry
        self.keys = keys


class Facts:
    """A file's statements that are worth comparing."""

    def __init__(self, document: Document) -> None:
        self.all = [
            Fact(entry, keys)
            for entry in document.derived(Statements).entries
            if len(fact := entry.fact) <= _LONGEST_FACT and not fact.endswith((":", "：", ":**"))
            if len(keys := keywords(fact)) > 1
        ]

    @cached_property
    def vocabulary(self) -> set[str]:
        return set().union(*[fact.keys for fact in self.all])


def similar(settled: Iterable[Facts], fresh: Sequence[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    """Each fresh fact with those most like it, among the settled ones and the fresh ones before it."""
    if len(fresh) <= _FEW:
        return _by_scanning(list(settled), fresh)
    known = set(fresh)
    return _by_index([fact for facts in settled for fact in facts.all if fact not in known], fresh)


def _by_scanning(settled: list[Facts], fresh: Sequence[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    for number, fact in enumerate(fresh):
        least = _OVERLAP * len(fact.keys)
        files = (facts for facts in settled if len(fact.keys & facts.vocabulary) >= least)
        shares = fact.keys.intersection
        met = [other for facts in files for other in facts.all if len(shares(other.keys)) >= least]
        if closest := _closest(fact, [*(other for other in met if other not in fresh), *fresh[:number]]):
            yield fact, closest


def _by_index(settled: list[Fact], fresh: Sequence[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    facts = [*settled, *fresh]
    counts = Counter(chain.from_iterable([fact.keys for fact in facts]))
    # A total order, so that any two statements rank their common keywords alike.
    rank = {
        key: place for place, key in enumerate(sorted(sorted(counts), key=counts.__getitem__))
    }.__getitem__
    unique = sum(count == 1 for count in counts.values())
    filed: defaultdict[int, deque[int]] = defaultdict(lambda: deque(maxlen=_REMEMBERED))
    for number, fact in enumerate(facts):
        once: set[int] = set()
        twice: set[int] = set()
        size = len(fact.keys)
        for key in sorted(map(rank, fact.keys))[: min(size // 2 + 2, _MOST_FILED + size // 8)]:
            if key >= unique:
                others = filed[key]
                if others:
                    twice |= once.intersection(others)
                    once.update(others)
                others.append(number)
        met = once if size <= 3 else twice
        if met and number >= len(settled):
            if closest := _closest(fact, [facts[other] for other in sorted(met)]):
                yield fact, closest


def _closest(fact: Fact, others: list[Fact]) -> list[Fact]:
    keys, size = fact.keys, len(fact.keys)
    scores = {
        other: score
        for other in others
        if (score := len(keys & other.keys) / max(size, len(other.keys))) >= _OVERLAP
    }
    return sorted(scores, key=scores.__getitem__, reverse=True)[:_MOST_COMPARED] if scores else []
