"""A check: rules over stores, less what inline comments and the baseline silence."""

from __future__ import annotations

import gc
import os
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import perf_counter

from memlint.engine.engine import Engine
from memlint.engine.files import MemoryFile, Store
from memlint.engine.ignores import Ignores, has_ignores
from memlint.engine.plan import ActiveRule, Plan
from memlint.engine.publish import public_path, publish, publish_crashes
from memlint.engine.results import CheckedFile, Report
from memlint.engine.rule import Rule
from memlint.engine.run import Result, Run
from memlint.engine.second_core import SecondCore, is_worthwhile
from memlint.engine.tally import Tally
from memlint.places import BASELINE_NAME


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """A check makes many objects and frees few. Looking for cycles meanwhile adds half to its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Check:
    """One check of stores, which may belong to several engines, ending in a report."""

    def __init__(
        self,
        *,
        strict: bool = False,
        stop_at_first: bool = False,
        silence: bool = True,
        only: Container[str] = (),
    ) -> None:
        self.strict = strict
        #: Unredacted and unfolded, without what was silenced.
        self.results: list[Result] = []
        self._stop_at_first = stop_at_first
        #: Whether inline suppressions and the baseline apply.
        self._silence = silence
        #: The ids of the rules to run, if not all.
        self._only = only
        self._run = Run()
        self._started = perf_counter()
        self._files: dict[MemoryFile, Sequence[ActiveRule]] = {}
        self._stores: list[Store] = []
        self._rules: dict[str, type[Rule]] = {}
        self._ignored = self._baselined = 0
        self._stopped = False

    @_without_cycle_collection()
    def add(
        self, engine: Engine, stores: Sequence[Store], *, baseline: bool = True, fork: bool = False
    ) -> Check:
        """With `fork`, a second process may share the work. That is for a process with no other threads."""
        known = _baseline_of(engine) if baseline and self._silence else None
        rules = {file: engine.plan.rules_on(file) for store in stores for file in store.checked}
        if self._only:
            narrowed = {
                active: tuple(rule for rule in active if rule.id in self._only)
                for active in set(rules.values())
            }
            rules = {file: narrowed[active] for file, active in rules.items()}
        self._stores += stores
        second = None
        if fork and not self._stop_at_first and is_worthwhile(stores):
            second = SecondCore(stores, lambda file: [rule for rule in rules[file] if rule.rule.parallel])
        for store in stores:
            if self._stopped:
                break
            results = self._results_in(
                store, {file: rules[file] for file in store.checked}, engine.plan, second
            )
            self._keep(self._not_in(known, list(results)) if known else results)
        if second:
            second.close()
        return self

    @property
    def crashed(self) -> bool:
        return bool(self._run.crashes)

    def report(self) -> Report:
        files = [CheckedFile(public_path(file), file, rules) for file, rules in self._files.items()]
        report = Report(publish(self.results, self._stores), publish_crashes(self._run), files)
        report.rules, report.durations = self._rules, dict(self._run.seconds)
        report.ignored, report.baselined = self._ignored, self._baselined
        report.strict, report.stopped = self.strict, self._stopped
        report.seconds = perf_counter() - self._started
        return report

    def _keep(self, results: Iterable[Result]) -> None:
        for result in results:
            self.results.append(result)
            if self._stop_at_first and (self.strict or result.severity == "error"):
                self._stopped = True
                return

    def _not_in(self, known: Tally[tuple[str, str, str]], results: list[Result]) -> list[Result]:
        kept = [result for result in results if not result.may_be_baselined]
        kept += known.new_among(result for result in results if result.may_be_baselined)
        self._baselined += len(results) - len(kept)
        return kept

    def _results_in(
        self,
        store: Store,
        rules: Mapping[MemoryFile, Sequence[ActiveRule]],
        plan: Plan,
        second: SecondCore | None,
    ) -> Iterator[Result]:
        self._files |= rules
        self._rules |= {
            rule.id: type(rule.rule) for active in dict.fromkeys(rules.values()) for rule in active
        }
        ignores = {
            file: Ignores(file, plan.registry, {rule.id for rule in rules[file]})
            for file in store.checked
            if self._silence and has_ignores(file)
        }
        here = self._run.over(
            store, lambda file: [r for r in rules[file] if not (second and r.rule.parallel)]
        )
        yield from self._unsilenced(here, ignores)
        yield from self._unsilenced(second.results(store, self._run) if second else (), ignores)
        for file, file_ignores in ignores.items():
            yield from self._unsilenced(self._about_ignores(file, file_ignores, rules[file], store), ignores)

    def _about_ignores(
        self, file: MemoryFile, ignores: Ignores, rules: Sequence[ActiveRule], store: Store
    ) -> Iterator[Result]:
        inputs: dict[str, object] = {"file": file, "store": store, "write": None, "ignores": ignores}
        for rule in self._run.applicable([rule for rule in rules if "ignores" in rule.inputs], file, store):
            yield from self._run.call(rule, inputs, (file,), store)

    def _unsilenced(self, results: Iterable[Result], ignores: dict[MemoryFile, Ignores]) -> Iterator[Result]:
        for result in results:
            if result.file in ignores and ignores[result.file].silence(
                result.rule.id, result.finding.span.line
            ):
                self._ignored += 1
            else:
                yield result


def _baseline_of(engine: Engine) -> Tally[tuple[str, str, str]] | None:
    path = os.path.join(engine.config.root, BASELINE_NAME)
    if not os.path.lexists(path):
        return None
    from memlint.engine.baseline import read_baseline

    return read_baseline(path)
