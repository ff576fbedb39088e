"""Finds the statements that resemble each other, without comparing all pairs.

Two statements that share most of their keywords share two of their rarest ones. So each is filed under every
pair of its few rarest keywords, and compared with what it meets there.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, repeat

from memlint.documents import Document, Entry
from memlint.facts.statements import Statements
from memlint.facts.words import keywords

_LONGEST_FACT = 500
_POINTERS = ("See [", "See also", "Related:", "参见", "另见", "<")
_RAREST = 5
#: With so few keywords, one in common is enough.
_SHORT = 3
_MOST_COMPARED = 4
#: Up to this many new statements, looking through the store is quicker than indexing it.
FEW = 8


class Fact:
    __slots__ = ("entry", "keys")

    def __init__(self, entry: Entry, keys: set[int]) -> None:
        self.entry = entry
        # A set takes five times the memory.
        self.keys = tuple(keys)


def facts_in(document: Document) -> list[Fact]:
    """A file's statements that are worth comparing."""
    statements = document.derived(Statements)
    return [
        Fact(entry, keys)
        for entry, fact in zip(statements.entries, statements.facts, strict=True)
        if len(fact) <= _LONGEST_FACT and not fact.endswith((":", "：", ":**"))
        # Pointers to the same files resemble each other by design, and so does markup.
        if not fact.startswith(_POINTERS)
        if len(keys := keywords(fact.encode())) > 1
    ]


def may_resemble(document: Document, statements: Sequence[set[int]]) -> bool:
    """Whether the file has half the keywords of one of these statements. That takes no parsing."""
    vocabulary = document.derived(_vocabulary)
    return any(2 * len(keys & vocabulary) >= len(keys) for keys in statements)


def _vocabulary(document: Document) -> set[int]:
    return keywords(document.utf8)


def similar(settled: Sequence[Fact], fresh: Sequence[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    """Each fresh fact with those most like it, among the settled ones and the fresh ones before it."""
    return _by_scanning(settled, fresh) if len(fresh) <= FEW else _by_index(settled, fresh)


def _by_scanning(settled: Sequence[Fact], fresh: Sequence[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    for number, fact in enumerate(fresh):
        if closest := _closest(fact, [*settled, *fresh[:number]]):
            yield fact, closest


def _by_index(settled: Sequence[Fact], fresh: Sequence[Fact]) -> Iterator[tuple[Fact, list[Fact]]]:
    facts = [*settled, *fresh]
    counts = Counter(chain.from_iterable([fact.keys for fact in facts]))
    # A total order, so that any two statements rank their common keywords alike. A keyword that one statement
    # alone has leads nowhere.
    ranked = sorted(sorted(key for key, count in counts.items() if count > 1), key=counts.__getitem__)
    rank = {key: place for place, key in enumerate(ranked, 1)}.get
    file_under = dict[object, int]().setdefault
    # A place holds its first statement alone, which in turn knows the latest ones like it.
    followers: defaultdict[Fact, deque[Fact]] = defaultdict(lambda: deque(maxlen=_MOST_COMPARED))
    for number, fact in enumerate(facts):
        ranks = sorted(filter(None, map(rank, fact.keys)))
        if 2 * len(ranks) < len(fact.keys):
            continue
        places = ranks if len(fact.keys) <= _SHORT else ()
        met = {*map(file_under, chain(places, combinations(ranks[:_RAREST], 2)), repeat(number))}
        met.discard(number)
        if met and (firsts := _closest(fact, [facts[other] for other in sorted(met)])):
            closest = _closest(fact, [*firsts, *followers[firsts[0]]])
            followers[firsts[0]].append(fact)
            if number >= len(settled):
                yield fact, closest


def _closest(fact: Fact, others: list[Fact]) -> list[Fact]:
    """A short statement may differ in half of its keywords, and a long one in less."""
    common, size, scores = set(fact.keys).intersection, len(fact.keys), {}
    for other in others:
        if size <= 2 * len(other.keys) <= 4 * size and 2 * (shared := len(common(other.keys))) >= size:
            differing = size + len(other.keys) - 2 * shared
            if 2 * shared >= len(other.keys) and differing <= max(8, 0.7 * shared):
                scores[other] = differing
    return sorted(scores, key=scores.__getitem__)[:_MOST_COMPARED] if scores else []
