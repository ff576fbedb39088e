"""Calls rules with the inputs that they name, and turns what they yield into diagnostics."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter

from memlint.credentials import Mask
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.ignores import Ignores
from memlint.engine.inputs import MemoryFile, Store, Write
from memlint.engine.masking import shown
from memlint.engine.plan import ActiveRule
from memlint.engine.results import Crash
from memlint.engine.rule import Finding, Related
from memlint.layouts.model import StoreLocation
from memlint.repository import Repository

RulesByFile = Mapping[MemoryFile, Sequence[ActiveRule]]


class Run:
    """One pass of a Session over its stores. A rule that raises is recorded, and the others go on."""

    def __init__(self, repository: Callable[[StoreLocation], Repository], mask: Callable[[], Mask]) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        #: The first failure of each rule.
        self.crashes: list[Crash] = []
        self._repository = repository
        self._mask = mask

    def over(self, store: Store, rules: RulesByFile, write: Write | None = None) -> list[Diagnostic]:
        """Run every rule but those that take `ignores`."""
        inputs: dict[str, object] = {"store": store, "write": write, "repo": self._repository(store.location)}
        found: list[Diagnostic] = []
        store_rules: defaultdict[ActiveRule, list[MemoryFile]] = defaultdict(list)
        for file, active in rules.items():
            inputs["file"] = file
            for rule in active:
                if "ignores" in rule.inputs or not self._applies(rule, file):
                    continue
                if rule.per_file:
                    found += self._call(rule, inputs, (file,), store)
                else:
                    store_rules[rule].append(file)
        return found + [
            one for rule, files in store_rules.items() for one in self._call(rule, inputs, files, store)
        ]

    def over_ignores(
        self, store: Store, rules: RulesByFile, ignores: Mapping[MemoryFile, Ignores]
    ) -> list[Diagnostic]:
        inputs = {"store": store, "write": None, "repo": self._repository(store.location)}
        return [
            found
            for file, own in ignores.items()
            for rule in rules[file]
            if "ignores" in rule.inputs and self._applies(rule, file)
            for found in self._call(rule, {**inputs, "file": file, "ignores": own}, (file,), store)
        ]

    def _applies(self, rule: ActiveRule, file: MemoryFile) -> bool:
        try:
            return rule.applies_to(file)
        except Exception as error:
            self._record(rule, error, file)
            return False

    def _call(
        self, rule: ActiveRule, inputs: Mapping[str, object], files: Sequence[MemoryFile], store: Store
    ) -> list[Diagnostic]:
        """One call of `check`. Findings outside `files` are dropped."""
        started, found = perf_counter(), []
        try:
            findings = list(rule.rule.check(**{name: inputs[name] for name in rule.inputs}) or ())
            by_identity = {id(file): file for file in files} if findings else {}
            for finding in map(_well_formed, findings):
                if file := by_identity.get(id(finding.span.document)):
                    found.append(Diagnostic(rule, finding, file, store, self._mask))
        except (Exception, SystemExit) as error:
            self._record(rule, error, files[0])
        self.seconds[rule.id] += perf_counter() - started
        return found

    def _record(self, rule: ActiveRule, error: BaseException, file: MemoryFile) -> None:
        if all(crash.rule != rule.id for crash in self.crashes):
            message = shown(f"{type(error).__name__}: {error}", self._mask())[:300]
            self.crashes.append(Crash(rule.id, file.public_path, message))


def _well_formed(finding: object) -> Finding:
    if not isinstance(finding, Finding):
        raise TypeError(f"check must yield Finding objects, not {type(finding).__name__}")
    texts = (finding.message, finding.hint, finding.key, finding.evidence, finding.cause)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("a finding's message, hint, key, evidence and cause must be text")
    if not all(isinstance(place, Related) for place in finding.related):
        raise TypeError("a finding's related places must be Related objects")
    if finding.severity not in (None, "error", "warning"):
        raise TypeError("a finding's severity must be 'error' or 'warning'")
    return finding
