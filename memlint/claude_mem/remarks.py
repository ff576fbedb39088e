"""Findings about whole rows. Rows are too many to hold at once, so the audit works these out as they pass."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from memlint.claude_mem.gate import Record, placed
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.inputs import MemoryFile
from memlint.engine.plan import ActiveRule
from memlint.engine.rule import Finding, Rule
from memlint.layouts.model import Context

Check = Callable[[list[Record], Sequence[ActiveRule]], list[Diagnostic]]


class Remark(NamedTuple):
    table: str
    row_id: int
    field: str
    message: str
    hint: str


class RowRule(Rule):
    """A subclass takes the id of the rule for such faults in files, so config, `-k` and `-m` reach it."""

    remarks: Sequence[Remark]

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        start = file.span(0, 0)
        return (Finding(start, remark.message, remark.hint) for remark in self.remarks)


def reported(
    rule: type[RowRule],
    remarks: Sequence[Remark],
    rules: Sequence[ActiveRule],
    check: Check,
    context: Context,
) -> Iterator[Diagnostic]:
    """A finding for each remark, if the rule is among those that are on."""
    for configured in (one for one in rules if one.id == rule.id):
        own = ActiveRule(rule, remarks=remarks)
        own.level = configured.level
        # All stand at one place, so the check keeps their order.
        for remark, found in zip(remarks, check([Record("", "rows", context)], [own]), strict=True):
            yield placed(found, remark.table, remark.row_id, remark.field)
