"""Works out a store's repaired text in memory, round by round, until no fix is left."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import Counter, defaultdict

from memlint.documents import Edit, apply_edits
from memlint.engine.check import Check
from memlint.engine.engine import Engine
from memlint.engine.files import MemoryFile, Store
from memlint.engine.rule import Fix
from memlint.engine.run import Result
from memlint.errors import MemlintError

# Each trial checks the whole store again. A sound set of fixes needs a handful.
_MAX_TRIALS = 200


class Proposal:
    """One finding's fix, planned against the files as they then were."""

    def __init__(self, result: Result, fix: Fix) -> None:
        self.result = result
        self.fix = fix
        self.edits = list(fix.plan())
        self.size = sum(edit.end - edit.start for _, edit in self.edits)


class State:
    """A store's files, and what the rules find in them."""

    def __init__(self, engine: Engine, store: Store, silence: bool) -> None:
        self.store = store
        check = Check(silence=silence).add(engine, [store])
        if check.crashed:
            raise MemlintError(f"nothing was fixed, because {check.report().crashes[0]}")
        self.results = check.results
        self.counts = Counter((result.rule.id, result.severity) for result in self.results)
        self.errors = sum(result.severity == "error" for result in self.results)

    def is_worse_than(self, old: State) -> bool:
        """More findings of any rule. Only getting rid of an error may bring a warning to light."""
        grown = {severity for _, severity in self.counts - old.counts}
        return "error" in grown or (bool(grown) and self.errors >= old.errors)


class Repair:
    """`changes` pairs each changed file with its new self, in the order in which to write them."""

    def __init__(self, engine: Engine, store: Store, unsafe: bool = False, silence: bool = True) -> None:
        self._engine = engine
        self._unsafe = unsafe
        self._silence = silence
        self._trials = 0
        self._declined: set[tuple[str, str, str]] = set()
        self._originals: dict[str, MemoryFile] = {}
        #: The findings that were repaired, by rule.
        self.fixed: Counter[str] = Counter()
        self.state = State(engine, store, silence)
        while self._trials < _MAX_TRIALS and (proposals := _disjoint(self._proposals())):
            self._apply_some(proposals)
        current = {file.path: file for file in self.state.store.checked}
        changes = [
            (old, current[path]) for path, old in self._originals.items() if old.raw != current[path].raw
        ]
        # Text that moves is written to its new home first, so an interrupted run leaves a copy, not a gap.
        self.changes = sorted(changes, key=lambda change: bool(change[0].raw))

    def _proposals(self) -> list[Proposal]:
        """Safe fixes go first: they may make an unsafe one needless."""
        fixable = [
            (result, fix)
            for result in self.state.results
            if (fix := result.finding.fix) and _identity(result) not in self._declined
        ]
        for safe in (True, False) if self._unsafe else (True,):
            planned = (Proposal(result, fix) for result, fix in fixable if fix.safe == safe)
            if proposals := [proposal for proposal in planned if proposal.edits and _may_write(proposal)]:
                return proposals
        return []

    def _apply_some(self, proposals: list[Proposal]) -> None:
        """Apply them all or, where that makes things worse, the first half that does not."""
        while True:
            self._trials += 1
            trial = State(self._engine, self._edited(proposals), self._silence)
            if not trial.is_worse_than(self.state) and _differs(trial.store, self.state.store):
                break
            if len(proposals) == 1:
                self._declined.add(_identity(proposals[0].result))
                return
            proposals = proposals[: len(proposals) // 2]
        self.state = trial
        self.fixed.update(proposal.result.rule.id for proposal in proposals)
        for proposal in proposals:
            for file, _ in proposal.edits:
                self._originals.setdefault(file.path, file)

    def _edited(self, proposals: list[Proposal]) -> Store:
        store = self.state.store
        files: dict[str, MemoryFile] = {}
        edits: defaultdict[str, list[Edit]] = defaultdict(list)
        for proposal in proposals:
            for file, edit in proposal.edits:
                files[file.path] = file
                edits[file.path].append(edit)
        drafts = {
            path: self._engine.draft(file.location, apply_edits(file, edits[path]))
            for path, file in files.items()
        }
        checked = list(({file.path: file for file in store.checked} | drafts).values())
        others = [file for file in store.others if file.path not in drafts]
        return Store(store.site, checked, lambda: others, lambda: store.instructions)


def _disjoint(proposals: list[Proposal]) -> list[Proposal]:
    """As many as do not overlap, smallest first. The rest are proposed again in the next round."""
    taken: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    chosen = []
    for proposal in sorted(proposals, key=lambda proposal: proposal.size):
        if not any(_overlaps(taken[file.path], edit) for file, edit in proposal.edits):
            chosen.append(proposal)
            for file, edit in proposal.edits:
                insort(taken[file.path], (edit.start, edit.end))
    return chosen


def _overlaps(taken: list[tuple[int, int]], edit: Edit) -> bool:
    index = bisect_left(taken, (edit.start, edit.end))
    return any(start < edit.end and edit.start < end for start, end in taken[max(0, index - 1) : index + 1])


def _may_write(proposal: Proposal) -> bool:
    return all(file.was_read for file, _ in proposal.edits)


def _differs(new: Store, old: Store) -> bool:
    before = {file.path: file.raw for file in old.files}
    return any(file.raw != before.get(file.path) for file in new.checked)


def _identity(result: Result) -> tuple[str, str, str]:
    return result.file.path, result.rule.id, result.finding.key
