"""Finds the statements that resemble each other, without comparing all pairs.

Two statements that share most of their keywords share two of their rarest ones. So each is filed under every
pair of its few rarest keywords, and compared with the last ones that were filed there.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from memlint.documents import Document, Entry
from memlint.facts.statements import Statements
from memlint.facts.words import keywords

_LONGEST_FACT = 500
_RAREST = 5
#: With so few keywords, one in common is enough.
_SHORT = 3
_MOST_COMPARED = 4
#: Up to this many new statements, looking through the store is quicker than indexing it.
FEW = 8


class Fact:
    __slots__ = ("entry", "keys")

    def __init__(self, entry: Entry, keys: set[str]) -> None:
        self.entry = entry
        self.keys = keys


def facts_in(document: Document) -> list[Fact]:
    """A file's statements that are worth comparing."""
    statements = document.derived(Statements)
    return [
        Fact(entry, keys)
        for entry, fact in zip(statements.entries, statements.facts, strict=True)
        if len(fact) <= _LONGEST_FACT and not fact.endswith((":", "：", ":**"))
        if len(keys := keywords(fact.encode())) > 1
    ]


def may_resemble(document: Document, statements: Sequence[set[str]]) -> bool:
    """Whether the file has half the keywords of one of these statements. That takes no parsing."""
    vocabulary = document.derived(_vocabulary)
    return any(2 * len(keys & vocabulary) >= len(keys) for keys in statements)


def _vocabulary(document: Document) -> set[str]:
    return keywords(document.utf8)


def similar(settled: Sequence[Fact], fresh: Sequence[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    """Each fresh fact with those most like it, among the settled ones and the fresh ones before it."""
    return _by_scanning(settled, fresh) if len(fresh) <= FEW else _by_index(settled, fresh)


def _by_scanning(settled: Sequence[Fact], fresh: Sequence[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    for number, fact in enumerate(fresh):
        is_apart = fact.keys.isdisjoint
        if closest := _closest(fact, [one for one in (*settled, *fresh[:number]) if not is_apart(one.keys)]):
            yield fact, closest


def _by_index(settled: Sequence[Fact], fresh: Sequence[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    facts = [*settled, *fresh]
    counts = Counter(chain.from_iterable([fact.keys for fact in facts]))
    # A total order, so that any two statements rank their common keywords alike.
    ranked = sorted(sorted(counts), key=counts.__getitem__)
    rank = dict(zip(ranked, range(len(ranked)), strict=True)).__getitem__
    unique = bisect_left(ranked, 2, key=counts.__getitem__)
    filed: dict[object, int] = {}
    resembled: dict[Fact, list[Fact]] = {}
    for number, fact in enumerate(facts):
        ranks = sorted(map(rank, fact.keys))
        # A keyword that no other statement has leads nowhere.
        rarest = ranks[(first := bisect_left(ranks, unique)) : first + _RAREST]
        places = dict.fromkeys([*combinations(rarest, 2), *rarest * (len(ranks) <= _SHORT)], number)
        met = {*map(filed.get, places)}
        filed.update(places)
        met.discard(None)
        if met and (closest := _closest(fact, [facts[other] for other in sorted(met)])):  # type: ignore[type-var, index]
            # A place holds its last statement alone, which in turn knows the earlier ones like it.
            earlier = [*resembled.get(closest[0], ()), *closest]
            closest = resembled[fact] = _closest(fact, list(dict.fromkeys(earlier)))
            if number >= len(settled):
                yield fact, closest


def _closest(fact: Fact, others: list[Fact]) -> list[Fact]:
    """A short statement may differ in half of its keywords, and a long one in less."""
    keys, size, scores = fact.keys, len(fact.keys), {}
    for other in others:
        shared = len(keys & other.keys)
        if 2 * shared >= size and 2 * shared >= len(other.keys):
            differing = size + len(other.keys) - 2 * shared
            if differing <= max(8, 0.7 * shared):
                scores[other] = differing
    return sorted(scores, key=scores.__getitem__)[:_MOST_COMPARED] if scores else []
