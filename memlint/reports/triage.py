"""Which findings matter most, which belong together, and which to show when there is no room for all."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from memlint.engine.diagnostic import Diagnostic

#: The findings of one cause, or a finding alone. The first one speaks for all.
Item = list[Diagnostic]

MOST_ITEMS = 25
MOST_OF_A_RULE_IN_A_FILE = 5
# By a rule's marks: what does harm, what never loads, what is false or broken, and then what is untidy.
_HARM = ("security", "overage", "drift", "integrity", "links", "size", "", "time", "redundancy", "hygiene")
_ALWAYS_LOADED = ("index", "instructions", "persona")


def worst_first(findings: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [found for item in items_of(findings) for found in item]


def items_of(findings: Iterable[Diagnostic]) -> list[Item]:
    """The worst first. Each rule's worst error leads, so that many of one kind cannot bury another."""
    causes: dict[object, Item] = {}
    for found in sorted(findings, key=lambda found: (found.file.kind not in _ALWAYS_LOADED, found.place())):
        cause = found.rule, found.severity, found.origin.cause, found.store.location.project
        causes.setdefault(cause if found.origin.cause else found, []).append(found)
    counts = Counter(item[0].rule for item in causes.values())
    items = sorted(causes.values(), key=lambda item: _rank(item, counts))
    leaders = {item[0].rule: item for item in reversed(items) if item[0].severity == "error"}
    return sorted(items, key=lambda item: leaders.get(item[0].rule) is not item)


def _rank(item: Item, counts: Counter[str]) -> tuple[bool, int, int, str, float, bool, int]:
    found = item[0]
    marks = {*found.active.rule.marks}
    if "size" in marks and found.origin.amount > 0:
        marks.add("overage")
    harm = next((rank for rank, mark in enumerate(_HARM) if mark in marks), _HARM.index(""))
    is_on_demand = found.file.kind not in _ALWAYS_LOADED
    kind = found.severity != "error", harm, -counts[found.rule], found.rule
    return *kind, -found.origin.amount, is_on_demand, -len(item)


def in_turns(items: list[Item]) -> list[Item]:
    """Errors first. Then the rules take turns, so that any first few show every kind of fault."""
    seen: Counter[tuple[str, str]] = Counter()

    def turn(item: Item) -> tuple[bool, int]:
        seen[kind := (item[0].rule, item[0].severity)] += 1
        return item[0].severity != "error", seen[kind]

    return sorted(items, key=turn)


def most_telling(items: list[Item]) -> list[Item]:
    """A bounded number of them, for each rule and file and overall, in the order given."""
    seen: Counter[tuple[str, str]] = Counter()

    def has_room(item: Item) -> bool:
        seen[place := (item[0].rule, item[0].path)] += 1
        return seen[place] <= MOST_OF_A_RULE_IN_A_FILE

    chosen = {item[0] for item in in_turns([*filter(has_room, items)])[:MOST_ITEMS]}
    return [item for item in items if item[0] in chosen]


def by_rule(items: list[Item]) -> list[list[Diagnostic]]:
    """The findings of each rule and severity, in the order given."""
    groups: dict[tuple[str, str], list[Diagnostic]] = {}
    for item in items:
        groups.setdefault((item[0].rule, item[0].severity), []).extend(item)
    return list(groups.values())
