"""The pairs of statements in a store that say the same in other words, or are at odds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from memlint.documents import Entry
from memlint.facts.index import Fact, Facts, similar
from memlint.facts.statements import heading_path, is_history, is_keyed, lead_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.facts.claim import Claim

_SHORT_FIELD = 4


class Pair:
    """`kind` is "reworded", "opposite" or "other value"."""

    __slots__ = ("earlier", "kind", "later")

    def __init__(self, earlier: Entry, later: Entry, kind: str) -> None:
        self.earlier = earlier
        self.later = later
        self.kind = kind


def find_pairs(settled: Iterable[Facts], fresh: Sequence[Fact]) -> list[Pair]:
    """At most one pair of each kind for a fresh fact."""
    pairs: list[Pair] = []
    series = _Series()
    for fact, others in similar(settled, fresh):
        pairs += series.relate(fact, others)
    return [pair for pair in pairs if not series.holds(pair) and _share_a_subject(pair)]


class _Series:
    """Notices where one frame is filled in three or more ways, which makes it a list."""

    def __init__(self) -> None:
        self._claims: dict[Fact, Claim] = {}
        self._variants: defaultdict[Entry, set[str]] = defaultdict(set)
        self._settled: set[frozenset[str]] = set()

    def relate(self, fact: Fact, others: list[Fact]) -> Iterator[Pair]:
        from memlint.facts.relation import Relation, relate

        entry, kinds = fact.entry, set()
        if any(other.entry.fingerprint == entry.fingerprint for other in others):
            return
        if frozenset(fact.keys) in self._settled:
            return
        for other in others:
            relation = relate(self._claim(other), self._claim(fact))
            if relation in (Relation.OTHER_VALUE, Relation.PARALLEL):
                self._variants[entry].add(other.entry.fingerprint)
                self._variants[other.entry].add(entry.fingerprint)
            if relation and relation is not Relation.PARALLEL and relation not in kinds:
                kinds.add(relation)
                yield Pair(other.entry, entry, relation.value)
        if len(self._variants.get(entry, ())) > 3:
            # The rest of a long series needs no close reading.
            self._settled.add(frozenset(fact.keys))

    def holds(self, pair: Pair) -> bool:
        if pair.kind != "other value":
            return False
        # A setting may have been recorded anew on a few different days.
        most = 2 if pair.earlier.date != pair.later.date else 1
        return any(len(self._variants[entry]) > most for entry in (pair.earlier, pair.later))

    def _claim(self, fact: Fact) -> Claim:
        from memlint.facts.claim import Claim

        if fact not in self._claims:
            self._claims[fact] = Claim(fact.entry.fact)
        return self._claims[fact]


def _share_a_subject(pair: Pair) -> bool:
    """False where each statement takes its subject from its own section, or from the item above it."""
    from memlint.facts.relation import names_a_variant

    entries = (pair.earlier, pair.later)
    if all(entry.date or is_keyed(entry) for entry in entries):
        return True
    if any(map(is_history, entries)):
        return False
    if lead_in(pair.earlier) is not lead_in(pair.later) and any(
        entry.indent or lead_in(entry) for entry in entries
    ):
        return False
    if pair.earlier.heading is pair.later.heading and pair.earlier.document.path == pair.later.document.path:
        return True
    titles = [set(heading_path(entry)[-2:]) for entry in entries]
    if all(any(map(names_a_variant, own - other)) for own, other in (titles, titles[::-1])):
        return False
    return not any(map(is_fragment, entries))


def is_fragment(entry: Entry) -> bool:
    """A field or a few words, which mean little without the heading above them."""
    fact = entry.fact.replace("：", ": ").replace("*", "")
    label, colon, value = fact.partition(": ")
    if colon and _length(label) <= 3:
        return _length(value) < _SHORT_FIELD + 1
    return _length(fact) < 3


def _length(text: str) -> float:
    """In words, of which a Chinese one has about two characters."""
    if text.isascii():
        return len(text.split())
    chinese = sum(character >= "\u4e00" for character in text[:200])
    return len("".join(c if c < "\u2e80" else " " for c in text[:200]).split()) + chinese / 2
