"""Finds the statements that resemble each other, without comparing all pairs."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, combinations

from memlint.documents import Document, Entry, is_history
from memlint.similarity.words import LEAST_SHARED, NOT, spelled_words, stem

_LONGEST = 500
_RAREST = 5
#: Without this limit, many lines made from one template would all be compared with each other.
_MOST_COMPARED = 3
_LINK_TARGET = re.compile(r"\]\([^()]*\)")


class Wording:
    """A statement's words as they are spelled, and their stems in the same places."""

    __slots__ = ("entry", "is_negated", "keywords", "spelled", "stems")

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.spelled = spelled_words(_LINK_TARGET.sub("]", entry.fact))
        self.stems = [*map(stem, self.spelled)]
        self.keywords = frozenset(self.stems) - {"", NOT}
        self.is_negated = self.stems.count(NOT) % 2 == 1


def wordings(entries: Sequence[Entry]) -> list[Wording]:
    """For those of the statements that hold now, and are neither a label nor a long text."""
    found = []
    for entry in entries:
        known = entry.document.derived(_known_wordings)
        if entry not in known:
            is_wanted = len(entry.fact) <= _LONGEST and not _is_a_label(entry.fact) and not is_history(entry)
            known[entry] = Wording(entry) if is_wanted else None
        found.append(known[entry])
    return [*filter(None, found)]


def _known_wordings(document: Document) -> dict[Entry, Wording | None]:
    return {}


def _is_a_label(fact: str) -> bool:
    is_bold = fact.startswith("**") and fact.endswith("**") and fact.count("**") == 2
    return fact.rstrip("*").endswith((":", "：")) or fact.startswith("<") or (is_bold and ": " in fact)


def similar(context: list[Wording], judged: list[Wording]) -> Iterator[tuple[Wording, list[Wording]]]:
    """Each judged statement, with those before it that share most of its keywords.

    Such statements share two of their rarest keywords. So each is filed under every pair of its few rarest,
    and compared with what it meets there.
    """
    every = [*context, *judged]
    counts = Counter(chain.from_iterable(wording.keywords for wording in every))
    shared = sorted((count, word) for word, count in counts.items() if count > 1)
    rank = {word: place for place, (_, word) in enumerate(shared, 1)}
    filed: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for number, wording in enumerate(every):
        ranks = sorted(filter(None, map(rank.get, wording.keywords)))
        if len(ranks) < LEAST_SHARED * len(wording.keywords):
            continue
        met: set[int] = set()
        for place in combinations(ranks[:_RAREST], 2):
            met.update(filed[place][-_MOST_COMPARED:])
            filed[place].append(number)
        if met and number >= len(context):
            yield wording, [every[other] for other in sorted(met) if _are_close(every[other], wording)]


def _are_close(one: Wording, other: Wording) -> bool:
    shared = len(one.keywords & other.keywords)
    return shared >= LEAST_SHARED * max(len(one.keywords), len(other.keywords))
