"""The audit's finding for each row that is noise."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from memlint.claude_mem.copies import Check
from memlint.claude_mem.gate import Record, placed
from memlint.claude_mem.noise import EMPTY, FILLER, REPEATED_ERROR, Noise, Sieve
from memlint.claude_mem.rows import Row, main_field, size_of
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.inputs import MemoryFile
from memlint.engine.plan import ActiveRule
from memlint.engine.rule import Finding, Rule
from memlint.engine.session import Session

_PRUNE = "`memlint claude-mem prune` deletes it."
_BY_HAND = "Its title, files or metadata may say more, so `memlint claude-mem prune` leaves it."


class _Scrap(Rule):
    """A row is empty, or holds only a host's filler reply."""

    id = "chat-scrap"
    noise: Noise

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        yield Finding(file.span(0, 0), self.noise.message, _BY_HAND if self.noise.says_more else _PRUNE)


class _RepeatedError(_Scrap):
    """A row repeats an earlier one's error, but for its time."""

    id = "near-duplicate"


#: They take the ids of the rules for such faults in files, so config, `-k` and `-m` reach them.
_RULES = {EMPTY: _Scrap, FILLER: _Scrap, REPEATED_ERROR: _RepeatedError}


class NoiseFindings:
    def __init__(self, session: Session, check: Check) -> None:
        ids = {rule.id for rule in _RULES.values()}
        self.rules = {rule.id: rule for rule in session.plan.rules_for() if rule.id in ids}
        self.findings: list[Diagnostic] = []
        #: The rows of each kind, and the bytes of all their text.
        self.counts: Counter[str] = Counter(dict.fromkeys(_RULES, 0))
        self.size = 0
        self._blank = Record("", "row", session.context)
        self._check = check
        self._sieve = Sieve()

    def take(self, table: str, row: Row, texts: dict[str, str]) -> bool:
        """Whether the row is noise that `prune` deletes, whatever other rows it is a copy of."""
        if not (noise := self._sieve.noise_in(table, row, texts)):
            return False
        self.counts[noise.kind] += 1
        self.size += size_of(texts)
        if configured := self.rules.get(_RULES[noise.kind].id):
            own = ActiveRule(_RULES[noise.kind], noise=noise)
            own.level = configured.level
            for found in self._check([self._blank], [own]):
                placed(found, table, row["id"], main_field(table, texts)).record["noise"] = noise.kind
                self.findings.append(found)
        return not noise.says_more
