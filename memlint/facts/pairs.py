"""The pairs of statements in a store that say the same in other words, or are at odds."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from memlint.documents import Entry
from memlint.facts.index import Fact, similar
from memlint.facts.statements import heading_path, is_fragment, is_history, is_keyed, is_live, lead_in

#: So many lines that differ in their digits alone are a table.
_LONG_SERIES = 50

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.facts.claim import Claim


class Pair:
    """`kind` is "reworded", "opposite", "other value", "retires" or "retired by", as said of `later`."""

    __slots__ = ("earlier", "kind", "later")

    def __init__(self, earlier: Entry, later: Entry, kind: str) -> None:
        self.earlier = earlier
        self.later = later
        self.kind = kind


def find_pairs(settled: Sequence[Fact], fresh: Sequence[Fact]) -> list[Pair]:
    """At most one pair of each kind for a fresh fact."""
    pairs: list[Pair] = []
    series = _Series()
    for fact, others in similar(settled, fresh):
        pairs += series.relate(fact, others)
    return [pair for pair in pairs if not series.holds(pair)]


class _Series:
    """Notices where one frame is filled in three or more ways, which makes it a list."""

    def __init__(self) -> None:
        self._claims: dict[Fact, Claim] = {}
        self._variants: defaultdict[Entry, set[str]] = defaultdict(set)
        self._uses: Counter[bytes] = Counter()
        self._settled: set[frozenset[int]] = set()

    def relate(self, fact: Fact, others: list[Fact]) -> Iterator[Pair]:
        entry, kinds = fact.entry, set()
        if (keys := frozenset(fact.keys)) in self._settled:
            return
        template = self._template_of(fact)
        self._uses[template] += 1
        if self._uses[template] > _LONG_SERIES:
            others = [other for other in others if self._template_of(other) != template]
        same = (other.entry for other in others if keys.issuperset(other.keys))
        if any(is_live(other) and other.fingerprint == entry.fingerprint for other in same):
            return
        for other in others:
            relation = self._relation(other, fact) if _share_a_subject(other.entry, entry) else None
            if relation in ("other value", "parallel") and is_live(entry) and is_live(other.entry):
                self._variants[entry].add(other.entry.fingerprint)
                self._variants[other.entry].add(entry.fingerprint)
            if relation and relation != "parallel" and (relation, is_live(other.entry)) not in kinds:
                kinds.add((relation, is_live(other.entry)))
                yield Pair(other.entry, entry, relation)
        if len(self._variants.get(entry, ())) > 3:
            # The rest of a long series needs no close reading.
            self._settled.add(keys)

    def _template_of(self, fact: Fact) -> bytes:
        return fact.entry.fact.encode().translate(None, b"0123456789")

    def holds(self, pair: Pair) -> bool:
        if pair.kind != "other value":
            return False
        # A setting may have been recorded anew on a few different days.
        most = 2 if pair.earlier.date != pair.later.date else 1
        return any(len(self._variants[entry]) > most for entry in (pair.earlier, pair.later))

    def _relation(self, earlier: Fact, later: Fact) -> str | None:
        from memlint.facts.claim import Claim
        from memlint.facts.relation import relate

        for fact in (earlier, later):
            if fact not in self._claims:
                self._claims[fact] = Claim(fact.entry.fact)
        first, second = self._claims[earlier], self._claims[later]
        relation = relate(first, second)
        is_loose = relation == "reworded" and _only_share_a_topic(earlier.entry, later.entry, first, second)
        return None if is_loose else relation


def _only_share_a_topic(earlier: Entry, later: Entry, first: Claim, second: Claim) -> bool:
    """Sections touch on one topic, each for its own purpose. Between them, only a close match repeats."""
    shared = first.meanings & second.meanings
    if earlier.heading is later.heading or 5 * len(first.meanings ^ second.meanings) <= len(shared):
        return False
    if any(entry.fact.startswith("**") for entry in (earlier, later)):
        return True
    are_in_subsections = all(len(heading_path(entry)) > 1 for entry in (earlier, later))
    return are_in_subsections and len(shared) < 5 and shared not in (first.meanings, second.meanings)


def _share_a_subject(earlier: Entry, later: Entry) -> bool:
    """False where each statement takes its subject from its own section, or from the item above it."""
    entries = (earlier, later)
    if all(entry.date or is_keyed(entry) for entry in entries):
        return True
    if any(map(is_history, entries)):
        return False
    is_one_section = earlier.heading is later.heading and earlier.document.path == later.document.path
    if not is_one_section and (earlier.indent or later.indent or any(map(is_fragment, entries))):
        return False
    if earlier.document.path != later.document.path and all(entry.fact.startswith("[") for entry in entries):
        return False
    if lead_in(earlier) is not lead_in(later):
        return False
    if is_one_section:
        return True
    from memlint.facts.claim import names_a_variant

    titles = [set(heading_path(entry)[-2:]) for entry in entries]
    return not all(any(map(names_a_variant, own - other)) for own, other in (titles, titles[::-1]))
