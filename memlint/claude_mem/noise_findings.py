"""The audit's finding for each row that is noise."""

from __future__ import annotations

from collections.abc import Iterator

from memlint.claude_mem.noise import EMPTY, FILLER, REPEATED_ERROR, Sieve
from memlint.claude_mem.remarks import Check, Remark, RowRule, reported
from memlint.claude_mem.rows import Row, main_field, size_of
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.session import Session

_PRUNE = "`memlint claude-mem prune` deletes it."
_BY_HAND = "Its title, files or metadata may say more, so `memlint claude-mem prune` keeps one."


class _Scrap(RowRule):
    """A row is empty, or holds only a host's filler reply."""

    id = "chat-scrap"


class _RepeatedError(RowRule):
    """A row repeats an earlier one's error, but for its time."""

    id = "near-duplicate"


_RULES: dict[str, type[RowRule]] = {EMPTY: _Scrap, FILLER: _Scrap, REPEATED_ERROR: _RepeatedError}


class NoiseFindings:
    def __init__(self, session: Session, check: Check) -> None:
        ids = {rule.id for rule in _RULES.values()}
        self.rules = [rule for rule in session.plan.rules_for() if rule.id in ids]
        #: The bytes of the text of all such rows.
        self.size = 0
        self._remarks: dict[str, list[Remark]] = {kind: [] for kind in _RULES}
        self._context = session.context
        self._check = check
        self._sieve = Sieve()

    @property
    def counts(self) -> dict[str, int]:
        return {kind: len(remarks) for kind, remarks in self._remarks.items()}

    def take(self, table: str, row: Row, texts: dict[str, str]) -> bool:
        """Whether the row is noise."""
        if noise := self._sieve.noise_in(table, row, texts):
            hint = _BY_HAND if noise.says_more else _PRUNE
            remark = Remark(table, row["id"], main_field(table, texts), noise.message, hint)
            self._remarks[noise.kind].append(remark)
            self.size += size_of(texts)
        return bool(noise)

    def findings(self) -> Iterator[Diagnostic]:
        for kind, remarks in self._remarks.items():
            for found in reported(_RULES[kind], remarks, self.rules, self._check, self._context):
                found.record["noise"] = kind
                yield found
