"""What callers get back. All text in it is redacted."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from memlint.engine.rule import Severity

if TYPE_CHECKING:
    from memlint.engine.files import MemoryFile
    from memlint.engine.plan import ActiveRule
    from memlint.engine.rule import Rule
    from memlint.engine.run import Result


class Diagnostic:
    """A finding as it is reported. It may stand for a run of `count` like findings, up to `last_line`."""

    def __init__(
        self,
        rule: str,
        severity: Severity,
        path: str,
        message: str,
        hint: str = "",
        line: int = 1,
        end_line: int | None = None,
        column: int = 1,
    ) -> None:
        self.rule = rule
        self.severity = severity
        self.path = path
        self.message = message
        self.hint = hint
        self.line = line
        self.end_line = end_line or line
        self.column = column
        self.count = 1
        self.last_line = self.end_line
        #: The first line, cut to fit, as what stands before the fault, the fault, and what follows it.
        self.excerpt = ("", "", "")
        #: "safe" or "unsafe" where the rule proposes a repair.
        self.fix: str | None = None
        #: The table, id and field, where it is in a database.
        self.record: dict[str, Any] = {}
        #: The unredacted finding behind it, for memlint's own use.
        self.origin: Result | None = None

    def as_json(self) -> dict[str, Any]:
        names = ("rule", "severity", "path", "line", "end_line", "column", "message", "hint", "count")
        run = {"last_line": self.last_line} if self.count > 1 else {}
        return (
            {name: getattr(self, name) for name in names}
            | self.record
            | run
            | ({"fix": self.fix} if self.fix else {})
        )

    def __repr__(self) -> str:
        return f"<{self.path}:{self.line}:{self.column}: {self.severity} {self.rule}: {self.message}>"


class Crash:
    """A rule that raised an exception, and so checked less than it should have."""

    def __init__(self, rule: str, path: str, message: str) -> None:
        self.rule = rule
        self.path = path
        self.message = message

    def as_json(self) -> dict[str, str]:
        return dict(vars(self))

    def __str__(self) -> str:
        return f"rule {self.rule} crashed on {self.path}: {self.message}"


class CheckedFile:
    def __init__(self, path: str, origin: MemoryFile, rules: Sequence[ActiveRule] = ()) -> None:
        self.path = path
        self.layout = origin.layout
        #: The unredacted file and the rules that ran on it, for memlint's own use.
        self.origin = origin
        self.rules = rules


class Outcome:
    def __init__(self, findings: list[Diagnostic], crashes: list[Crash]) -> None:
        self.findings = findings
        self.crashes = crashes

    @property
    def errors(self) -> list[Diagnostic]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Diagnostic]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    def _findings_as_json(self) -> dict[str, Any]:
        crashes = {"crashes": [crash.as_json() for crash in self.crashes]} if self.crashes else {}
        return {"findings": [finding.as_json() for finding in self.findings], **crashes}


class Verdict(Outcome):
    """What a write would add. New errors refuse it; new warnings are advice."""

    @property
    def allowed(self) -> bool:
        return not self.errors and not self.crashes

    @property
    def exit_code(self) -> int:
        return 2 if self.crashes else int(not self.allowed)

    def as_json(self) -> dict[str, Any]:
        return {"allowed": self.allowed, **self._findings_as_json()}

    def __bool__(self) -> bool:
        return self.allowed

    def __repr__(self) -> str:
        return f"<Verdict allowed={self.allowed} {self.findings}>"


class Report(Outcome):
    """The outcome of a check."""

    def __init__(self, findings: list[Diagnostic], crashes: list[Crash], files: list[CheckedFile]) -> None:
        super().__init__(findings, crashes)
        self.files = files
        #: The rules that ran, and the seconds that each took. The first to need a file's parts pays for them.
        self.rules: dict[str, type[Rule]] = {}
        self.durations: dict[str, float] = {}
        self.seconds = 0.0
        #: Findings that an inline comment, or the baseline, silenced.
        self.ignored = 0
        self.baselined = 0
        #: Warnings fail too.
        self.strict = False
        #: Further figures, and the same in a sentence.
        self.totals: dict[str, Any] = {}
        self.note = ""
        #: What one of `files` is.
        self.noun = "file"
        #: The run ended at its first failure.
        self.stopped = False

    @property
    def exit_code(self) -> int:
        return 2 if self.crashes else int(bool(self.findings if self.strict else self.errors))

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    def as_json(self) -> dict[str, Any]:
        files = [{"path": file.path, "layout": file.layout} for file in self.files]
        return {"version": 1, "files": files, **self._findings_as_json(), **self.totals}

    def __repr__(self) -> str:
        return f"<Report files={len(self.files)} {self.findings}>"
