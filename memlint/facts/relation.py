"""How two similar statements relate. Where that is unclear, they do not."""

from __future__ import annotations

from typing import Literal
from unicodedata import category

from memlint.facts import lexicon
from memlint.facts.claim import Claim, Word, in_one_group
from memlint.facts.values import COPULAS, STATE_VERBS, are_rivals, is_one_slot
from memlint.facts.words import meanings

#: What the second statement is to the first. "parallel" is one frame with another thing in it, as in a list.
Relation = Literal["reworded", "opposite", "other value", "parallel", "retires", "retired by"]

_PERMITTING = meanings("use allow require run 用 允许 能")
_ORDERING = meanings("before after 前 后")
_SYMMETRIC = COPULAS | {"and", "or", ",", "，", "和", "与", "或"}
_LONGEST_NAME = 4


def relate(first: Claim, second: Claim) -> Relation | None:
    if _is_retired_by(first, second):
        return "retires"
    if _is_retired_by(second, first):
        return "retired by"
    shared, own, other = _compare(first, second)
    if not shared or _differ_in_state(first, second):
        return None
    if _differ_in_polarity(first, second):
        is_opposite = _is_same_otherwise(own + other, len(shared), first)
        return "opposite" if is_opposite and not (first.tells_an_event or second.tells_an_event) else None
    if are_rivals(first, own, second, other, len(shared)):
        return "other value"
    if is_one_slot(own) and is_one_slot(other) and first.frame(own) == second.frame(other):
        return "parallel"
    return "reworded" if _is_reworded(own, other, shared) and not _is_swapped(first, second) else None


def _differ_in_state(first: Claim, second: Claim) -> bool:
    """Each opens with a symbol of its own, as a finished task and a waiting one do."""
    marks = {first.fact[:1], second.fact[:1]}
    return len(marks) == 2 and all(mark and category(mark) == "So" for mark in marks)


def _compare(first: Claim, second: Claim) -> tuple[set[str], list[Word], list[Word]]:
    """What they share, and the words that each has alone."""
    shared = first.meanings & second.meanings
    own, other = ([word for word in claim.words if word.meaning not in shared] for claim in (first, second))
    return shared, own, other


def _differ_in_polarity(first: Claim, second: Claim) -> bool:
    if first.negations % 2 != second.negations % 2:
        # "Not npm" and "instead of npm" say the same.
        return not (first.denied == second.denied and (first.rejects or second.rejects))
    # "pnpm, not npm" against "npm, not pnpm".
    choices = first.denied ^ second.denied
    return (
        first.meanings == second.meanings
        and len(choices) == 2
        and (in_one_group(lexicon.CHOICES, *choices) or _is_swapped(first, second))
    )


def _is_same_otherwise(differing: list[Word], shared: int, claim: Claim) -> bool:
    if any(word.is_exact for word in differing) or shared < 2 - any(word.is_exact for word in claim.words):
        return False
    return len(differing) <= (shared >= 4) or all(word.meaning in _PERMITTING for word in differing)


def _is_swapped(first: Claim, second: Claim) -> bool:
    """The same frame with two parts exchanged, as in "A calls B" and "B calls A"."""
    common = set(first.pieces).intersection(second.pieces) - {"the"}
    one, other = ([piece for piece in claim.pieces if piece in common] for claim in (first, second))
    # With other small words, as in the passive, the roles may well be the same.
    if one == other or sorted(one) != sorted(other) or first.small_words != second.small_words:
        return False
    places = [place for place, pair in enumerate(zip(one, other, strict=True)) if pair[0] != pair[1]]
    one, other = (pieces[places[0] : places[-1] + 1] for pieces in (one, other))
    return any(
        other == [*one[-tail:], *between, *one[:head]]
        for head in range(1, _LONGEST_NAME + 1)
        for tail in range(1, _LONGEST_NAME + 1)
        if not _SYMMETRIC.issuperset(between := one[head:-tail])
    )


def _is_retired_by(rule: Claim, notice: Claim) -> bool:
    retired = notice.retires
    if not retired or rule.retires:
        return False
    shared, own, other = _compare(rule, retired)
    return rule.negations % 2 == retired.negations % 2 and _is_reworded(own, other, shared)


def _is_reworded(own: list[Word], other: list[Word], shared: set[str]) -> bool:
    differing = own + other
    if len(shared) < 2 + bool(differing) or any(
        word.is_exact or word.meaning in _ORDERING for word in differing
    ):
        return False
    # "Lint before tests" and "tests before deploy" are two links of a chain.
    if own and other and not _ORDERING.isdisjoint(shared) and len(shared) <= 3:
        return False
    if any(in_one_group(lexicon.CONTRASTS, one.meaning, another.meaning) for one in own for another in other):
        return False
    if any(in_one_group(lexicon.CHOICES, one.meaning, another.meaning) for one in own for another in other):
        return False
    telling = [word for word in differing if word.meaning not in STATE_VERBS]
    return len(shared) >= (0.65 if not own or not other else 0.6) * (len(shared) + len(telling))
