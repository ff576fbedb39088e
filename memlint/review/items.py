"""The result of a review. Whatever it says passes through here, and is redacted."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from memlint.credentials import Mask
from memlint.engine.masking import printable, shown
from memlint.plurals import counted
from memlint.review.claims import Claim

_MOST_REASONS = 6
_MOST_EVIDENCE = 6
_WIDTH = 240


class Item(NamedTuple):
    """`text` is how the entry begins. `evidence` has a few lines, or none."""

    path: str
    line: int
    end_line: int
    text: str
    reasons: list[str]
    evidence: str

    @classmethod
    def of(cls, claim: Claim, reasons: Iterable[str], evidence: Iterable[str], mask: Mask) -> Item:
        return cls(
            claim.file.public_path,
            claim.span.line,
            claim.span.end_line,
            shown(claim.quote(_WIDTH), mask),
            [shown(text, mask) for text in [*dict.fromkeys(reasons)][:_MOST_REASONS]],
            "\n".join(shown(text, mask) for text in [*dict.fromkeys(evidence)][:_MOST_EVIDENCE]),
        )

    def __str__(self) -> str:
        lines = f"{self.line}" + f"-{self.end_line}" * (self.end_line > self.line)
        reasons = (f"  why: {reason}" for reason in self.reasons)
        evidence = (f"    {line}" for line in self.evidence.splitlines())
        return "\n".join([f"{printable(self.path)}:{lines}: {self.text}", *reasons, *evidence])


class Review(NamedTuple):
    """`total` counts the items before the limit. `notes` say what could not be looked at."""

    items: list[Item]
    total: int
    notes: list[str]

    def as_json(self) -> dict[str, Any]:
        return {"items": [item._asdict() for item in self.items], "total": self.total, "notes": self.notes}

    def __str__(self) -> str:
        summary = f"{counted(self.total, 'item')} to check" if self.total else "nothing to check"
        if len(self.items) < self.total:
            summary = f"the first {len(self.items):,} of {summary}; a limit of 0 lists all"
        notes = (f"note: {note}" for note in self.notes)
        return "\n\n".join([*map(str, self.items), "\n".join([*notes, summary])])
