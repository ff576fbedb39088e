"""The report as a GitLab Code Quality artifact."""

from __future__ import annotations

from typing import Any

from memlint.engine.diagnostic import Diagnostic
from memlint.engine.results import Report
from memlint.reports import View
from memlint.reports.json import to_json
from memlint.reports.places import fingerprints, from_root
from memlint.reports.text import full_message
from memlint.reports.triage import worst_first


def render(report: Report, view: View) -> str:
    names = fingerprints(report.findings)
    return to_json([_violation(found, names[found]) for found in worst_first(report.findings)])


def _violation(found: Diagnostic, fingerprint: str) -> dict[str, Any]:
    severities = ("major", "critical") if found.severity == "error" else ("minor", "major")
    return {
        "description": full_message(found),
        "check_name": found.rule,
        "fingerprint": fingerprint,
        "severity": severities["security" in found.active.rule.marks],
        "location": {
            "path": from_root(found.path, found.file),
            "lines": {"begin": found.line, "end": found.last_line},
        },
    }
