"""Finds the passages that hold enough of a query's words, and says how much of the query each holds."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from memlint.engine.inputs import MemoryFile
from memlint.memory.search.query import Terms
from memlint.similarity.full_text import FullText

#: The share of a query's weight that a passage must hold, by how many of its words it holds. One word in
#: common may be chance, but three hardly are.
_ENOUGH = {3: 0.18, 2: 0.25, 1.5: 0.33, 0: 0.4}
#: A word above a passage, as in its heading, counts for this much of one in it.
_FROM_CONTEXT = 0.6
#: BM25 scores about so many passages, and picks some for a closer look.
_MOST_SCORED, _CANDIDATES = 1500, 150


class Candidate(NamedTuple):
    row: int
    share: float
    #: 1 for BM25's first choice, and less for each later one.
    preference: float


def candidates(terms: Terms, index: FullText[MemoryFile], scope: str) -> list[Candidate]:
    """`scope` is a query of FTS5 that each must also match, or nothing."""
    rows = _closest(terms, index, f" AND {scope}" if scope else "")
    inside, around = (_strengths(terms, index, rows, column) for column in ("body", "context"))
    found, total = [], sum(terms.weights)
    for place, row in enumerate(rows):
        held = {word: _FROM_CONTEXT * strength for word, strength in around[row].items()}
        held |= {word: max(strength, held.get(word, 0)) for word, strength in inside[row].items()}
        share = sum(terms.weights[word] * strength for word, strength in held.items()) / total
        words = sum(terms.sizes[word] * min(1, strength / _FROM_CONTEXT) for word, strength in held.items())
        if inside[row] and share >= next(least for count, least in _ENOUGH.items() if words >= count):
            found.append(Candidate(row, share, 3 / (3 + place)))
    return found


def _closest(terms: Terms, index: FullText[MemoryFile], scope: str) -> list[int]:
    """By BM25, of the passages that have a rare word, or all of the common ones."""
    sure = [probe for probe in terms.probes if probe.strength > 0.5]
    sure.sort(key=lambda probe: terms.counts[probe.query])
    rare = bisect_right([*accumulate(terms.counts[probe.query] for probe in sure)], _MOST_SCORED)
    common = {probe.words: probe.query for probe in reversed(sure[rare:]) if probe.strength == 1}
    ways = [*(probe.query for probe in sure[:rare]), *[" AND ".join(common.values())] * bool(common)]
    rows = index.best(_in_a_body(ways) + scope, _CANDIDATES) if ways else []
    if sure[rare:] and len(rows) < _CANDIDATES / 10:
        rows += index.best(_in_a_body([sure[rare].query]) + scope, _CANDIDATES)
    return list(dict.fromkeys(rows))


def _in_a_body(ways: list[str]) -> str:
    return f"body : ({' OR '.join(f'({way})' for way in ways)})"


def _strengths(
    terms: Terms, index: FullText[MemoryFile], rows: list[int], column: str
) -> defaultdict[int, dict[int, float]]:
    """For each row, how surely the column holds each word."""
    found: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for probe in sorted(terms.probes, key=lambda probe: probe.strength):
        for row in index.rows(f"{column} : ({probe.query})", rows):
            found[row].update(dict.fromkeys(probe.words, probe.strength))
    return found
