"""Orders claims by how likely each is to be false, for the time that it takes to read."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping

from memlint.review.claims import Claim
from memlint.review.reasons import Reason, Signal
from memlint.review.vocabulary import ADVICE

#: Each signal counts once. Any other is worth one point.
POINTS: dict[Signal, float] = {
    "issue": 3,
    "committed": 3,
    "task": 2,
    "count": 1.5,
    "number": 0.5,
    "file": 0.5,
    "age": 0,
}
#: Each point makes a fault this much likelier.
_ODDS = 1.5
_ABBREVIATION = r"(?a)\b[A-Z]{3,}\b"


def ranked(reasons: Mapping[Claim, list[Reason]], ages: Mapping[Claim, float]) -> list[Claim]:
    """Those with a reason, the best first. `ages` are in points."""
    points = {claim: _points(claim, found) + ages[claim] for claim, found in reasons.items()}
    around: defaultdict[object, list[float]] = defaultdict(list)
    for claim, own in points.items():
        for group in _groups(claim):
            around[group].append(own)
    means = {group: sum(values) / len(values) for group, values in around.items()}

    def worth(claim: Claim) -> float:
        # Notes go stale together, so a claim shares in the doubt about its section and its file.
        total = points[claim] + sum(means[group] for group in _groups(claim)) / 2 - _discount(claim)
        return float(_ODDS**total / max(40, len(claim.span.raw.encode())) ** 0.5)

    return sorted((claim for claim, found in reasons.items() if found), key=worth, reverse=True)


def _points(claim: Claim, reasons: list[Reason]) -> float:
    is_specific = bool(claim.names or claim.paths or re.search(_ABBREVIATION, claim.text))
    return is_specific + sum(POINTS.get(signal, 1) for signal in {reason.signal for reason in reasons})


def _discount(claim: Claim) -> int:
    """A label claims little, a code block is often an example, and advice is not about the code."""
    return 3 * claim.is_label + claim.file.in_verbatim(claim.span.start) + bool(re.search(ADVICE, claim.text))


def _groups(claim: Claim) -> tuple[object, object]:
    return claim.file, (claim.file, claim.heading)
