"""The report as GitHub Actions workflow commands, which annotate the lines of a pull request."""

from __future__ import annotations

from memlint.engine.diagnostic import Diagnostic
from memlint.engine.masking import printable
from memlint.engine.results import Report
from memlint.reports import View
from memlint.reports.text import full_message, summary


def render(report: Report, view: View) -> str:
    lines = [_annotation(finding) for finding in report.findings]
    lines += [f"::error title=memlint::{_data(printable(str(crash)))}" for crash in report.crashes]
    return "".join(f"{line}\n" for line in [*lines, summary(report)])


def _annotation(finding: Diagnostic) -> str:
    properties = {"file": printable(finding.path), "line": finding.line, "endLine": finding.end_line}
    # GitHub takes a column only for a single line.
    if finding.line == finding.end_line:
        properties["col"] = finding.column
    properties["title"] = f"memlint {finding.rule}"
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    return f"::{finding.severity} {listed}::{_data(full_message(finding))}"


def _data(text: str) -> str:
    """The runner splits a command at its first `::`. The rest are broken up for other readers."""
    escaped = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return escaped.replace("::", ": :").replace("::", ": :").replace("##[", "## [")


def _property(text: str) -> str:
    return text.replace("%", "%25").replace(":", "%3A").replace(",", "%2C").replace("##[", "## [")
