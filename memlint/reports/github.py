"""The report as GitHub Actions workflow commands, which annotate the lines of a pull request."""

from __future__ import annotations

from memlint.engine.diagnostic import Diagnostic
from memlint.engine.masking import printable
from memlint.engine.results import Report
from memlint.reports import View
from memlint.reports.places import from_root
from memlint.reports.text import full_message, summary
from memlint.reports.triage import in_turns, items_of

#: Of each severity, in one step.
_MOST_ANNOTATIONS = 10


def render(report: Report, view: View) -> str:
    """The log gets every finding. GitHub annotates the first: the worst of each rule and cause."""
    items = in_turns(items_of(report.findings))
    findings = [*(item[0] for item in items), *(found for item in items for found in item[1:])]
    lines = [f"::error title=memlint::{_data(printable(str(crash)))}" for crash in report.crashes]
    lines += map(_annotation, findings)
    is_cut = max(len(report.errors), len(report.warnings)) > _MOST_ANNOTATIONS
    note = f"; GitHub annotates only {_MOST_ANNOTATIONS} of each severity" * is_cut
    return "".join(f"{line}\n" for line in [*lines, summary(report) + note])


def _annotation(finding: Diagnostic) -> str:
    path = printable(from_root(finding.path, finding.file))
    properties = {"file": path, "line": finding.line, "endLine": finding.end_line}
    # GitHub takes a column only for a single line.
    if finding.line == finding.end_line:
        properties |= {"col": finding.column, "endColumn": finding.end_column}
    properties["title"] = f"memlint {finding.rule}"
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    related = (
        f"See {from_root(path, finding.file)}{f':{line}' if line else ''}{f' ({note})' if note else ''}"
        for path, line, note in finding.related
    )
    message = "\n".join([full_message(finding), *related])
    return f"::{finding.severity} {listed}::{_data(message)}"


def _data(text: str) -> str:
    """The runner splits a command at its first `::`. The rest are broken up for other readers."""
    escaped = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return escaped.replace("::", ": :").replace("::", ": :").replace("##[", "## [")


def _property(text: str) -> str:
    return text.replace("%", "%25").replace(":", "%3A").replace(",", "%2C").replace("##[", "## [")
