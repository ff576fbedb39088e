"""Runs the rules that are marked `parallel` in a forked process, while this one runs the others."""

from __future__ import annotations

import marshal
import os
from _thread import start_new_thread
from collections.abc import Callable, Sequence
from typing import Any, BinaryIO, NoReturn

from memlint.credentials import Secret
from memlint.documents import Entry
from memlint.engine.files import MemoryFile, Store
from memlint.engine.plan import ActiveRule
from memlint.engine.rule import Finding, Fix
from memlint.engine.run import Result, Run

RulesFor = Callable[[MemoryFile], Sequence[ActiveRule]]

# Below this, forking costs about what it saves.
_LEAST_CHARACTERS = 50_000


def is_worthwhile(stores: Sequence[Store]) -> bool:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    characters = sum(len(file.text) for store in stores for file in store.checked)
    return hasattr(os, "fork") and cores > 1 and characters >= _LEAST_CHARACTERS


class SecondCore:
    """Ask for the results of each store in turn. Their fixes tell whether they are safe, and have no plan."""

    def __init__(self, stores: Sequence[Store], rules_for: RulesFor) -> None:
        self._rules_for = rules_for
        reading, writing = os.pipe()
        lifeline, self._lifeline = os.pipe()
        try:
            self._process = os.fork()
        except OSError:
            self._process = -1
        if not self._process:
            os.close(reading)
            os.close(self._lifeline)
            start_new_thread(_exit_with_parent, (lifeline,))
            _serve(stores, rules_for, open(writing, "wb"))  # noqa: SIM115
        os.close(writing)
        os.close(lifeline)
        self._replies = open(reading, "rb")  # noqa: SIM115

    def results(self, store: Store, run: Run) -> list[Result]:
        try:
            findings, secrets, seconds = marshal.loads(marshal.load(self._replies))
        except (EOFError, ValueError):
            # A rule has crashed there, or the process has. Running the rules here tells which.
            return list(run.over(store, self._rules_for))
        for rule_id, spent in seconds.items():
            run.seconds[rule_id] += spent
        for number, found in secrets.items():
            store.checked[number].secrets = [Secret(*fields) for fields in found]
        return [self._result(store, *fields) for fields in findings]

    def close(self) -> None:
        self._replies.close()
        os.close(self._lifeline)
        if self._process > 0:
            os.waitpid(self._process, os.WNOHANG)

    def _result(self, store: Store, number: int, rule_id: str, place: Any, fields: Any, fix: Any) -> Result:
        file, (start, end, is_entry) = store.checked[number], place
        span = (file.entry_at(start) if is_entry else None) or file.span(start, end)
        finding = Finding(span, **fields, fix=Fix(fix[0], tuple, safe=fix[1]) if fix else None)
        return Result(
            next(rule for rule in self._rules_for(file) if rule.id == rule_id), finding, file, store
        )


def _exit_with_parent(lifeline: int) -> NoReturn:
    """The pipe ends when the parent does, even if that is killed."""
    os.read(lifeline, 1)
    os._exit(0)


def _serve(stores: Sequence[Store], rules_for: RulesFor, replies: BinaryIO) -> NoReturn:
    try:
        for store in stores:
            run, numbers = Run(), {file: number for number, file in enumerate(store.checked)}
            findings = [(numbers[result.file], *_as_data(result)) for result in run.over(store, rules_for)]
            if run.crashes:
                break
            secrets = {
                number: [(one.start, one.end, one.kind, one.weak) for one in file.secrets]
                for file, number in numbers.items()
            }
            marshal.dump(marshal.dumps((findings, secrets, dict(run.seconds))), replies)
            replies.flush()
    finally:
        os._exit(0)


def _as_data(result: Result) -> tuple[object, ...]:
    finding, span, fix = result.finding, result.finding.span, result.finding.fix
    fields = {name: getattr(finding, name) for name in ("message", "hint", "key", "severity", "amount")}
    return (
        result.rule.id,
        (span.start, span.end, isinstance(span, Entry)),
        fields,
        fix and (fix.title, fix.safe),
    )
