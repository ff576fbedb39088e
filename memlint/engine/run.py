"""Calls rules with the inputs that they name, and gathers what they yield."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from time import perf_counter

from memlint.engine.files import MemoryFile, Store, Write
from memlint.engine.plan import ActiveRule
from memlint.engine.rule import Finding, Severity
from memlint.repository.repository import Repository


class Result:
    """A finding with its rule and file. It is not redacted: only `publish` hands findings to users."""

    __slots__ = ("file", "finding", "rule", "severity", "store")

    def __init__(self, rule: ActiveRule, finding: Finding, file: MemoryFile, store: Store) -> None:
        self.rule = rule
        self.finding = finding
        self.file = file
        self.store = store
        self.severity: Severity = rule.severity_of(finding)

    @property
    def may_be_baselined(self) -> bool:
        return self.rule.rule.baselined and self.file.was_read


class Run:
    """One pass over one or more stores. A rule that raises is recorded, and the others go on."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        #: The first failure of each rule, with the file and store that it was looking at.
        self.crashes: dict[str, tuple[BaseException, MemoryFile, Store]] = {}
        self._repositories: dict[str, Repository] = {}

    def over(
        self,
        store: Store,
        rules_for: Callable[[MemoryFile], Sequence[ActiveRule]],
        write: Write | None = None,
    ) -> Iterator[Result]:
        """Run every rule but those that want `ignores`."""
        inputs: dict[str, object] = {"store": store, "write": write, "repo": self._repository(store)}
        store.write = write
        store_rules: dict[ActiveRule, list[MemoryFile]] = {}
        for file in store.checked:
            inputs["file"] = file
            for rule in self.applicable(rules_for(file), file, store):
                if not rule.per_file:
                    store_rules.setdefault(rule, []).append(file)
                elif "ignores" not in rule.inputs:
                    yield from self.call(rule, inputs, (file,), store)
        for rule, files in store_rules.items():
            yield from self.call(rule, inputs, files, store)

    def _repository(self, store: Store) -> Repository:
        root = store.site.project or store.site.root
        if root not in self._repositories:
            self._repositories[root] = Repository(root, store.checked[0].context)
        return self._repositories[root]

    def applicable(self, rules: Sequence[ActiveRule], file: MemoryFile, store: Store) -> Iterator[ActiveRule]:
        was_read = file.was_read
        for rule in rules:
            try:
                applies = (was_read or rule.rule.sees_unread) and rule.rule.applies_to(file)
            except Exception as error:
                self.crashes.setdefault(rule.id, (error, file, store))
                continue
            if applies:
                yield rule

    def call(
        self, rule: ActiveRule, inputs: dict[str, object], files: Sequence[MemoryFile], store: Store
    ) -> list[Result]:
        """One call of `check`. Findings outside `files` are dropped."""
        started, results = perf_counter(), []
        try:
            findings = list(rule.rule.check(**{name: inputs[name] for name in rule.inputs}) or ())
            by_identity = {id(file): file for file in files} if findings else {}
            for finding in findings:
                _check_type(finding)
                if file := by_identity.get(id(finding.span.document)):
                    results.append(Result(rule, finding, file, store))
        except (Exception, SystemExit) as error:
            self.crashes.setdefault(rule.id, (error, files[0], store))
        self.seconds[rule.id] += perf_counter() - started
        return results


def _check_type(finding: object) -> None:
    if not isinstance(finding, Finding):
        raise TypeError(f"check must yield Finding objects, not {type(finding).__name__}")
    if not all(isinstance(text, str) for text in (finding.message, finding.hint, finding.key)):
        raise TypeError("a finding's message, hint and key must be text")
    if finding.severity not in (None, "error", "warning"):
        raise TypeError("a finding's severity must be 'error' or 'warning'")
