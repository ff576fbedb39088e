"""The report as SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

from memlint import __version__
from memlint.engine.baseline import digest
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.results import Report
from memlint.engine.rule import Rule
from memlint.reports import View
from memlint.reports.json import to_json
from memlint.reports.rule_guide import RuleGuide
from memlint.reports.text import full_message

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def render(report: Report, view: View) -> str:
    rule_ids = list(report.rules)
    seen: Counter[tuple[str, str]] = Counter()
    crashes = [{"level": "error", "message": _message(str(crash))} for crash in report.crashes]
    run = {
        "tool": {
            "driver": {
                "name": "memlint",
                "version": __version__,
                "rules": [*map(_rule, report.rules.values())],
            }
        },
        "invocations": [{"executionSuccessful": not crashes, "toolExecutionNotifications": crashes}],
        "columnKind": "unicodeCodePoints",
        "artifacts": [
            {"location": {"uri": uri}} for uri in dict.fromkeys(_uri(f.path) for f in report.files)
        ],
        "results": [_result(finding, rule_ids.index(finding.rule), seen) for finding in report.findings],
    }
    return to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: type[Rule]) -> dict[str, Any]:
    guide = RuleGuide(rule)
    return {
        "id": guide.id,
        "shortDescription": {"text": guide.summary},
        "fullDescription": {"text": " ".join(guide.description.split())},
        "help": {"text": guide.description},
        "defaultConfiguration": {"level": guide.level},
        "properties": {"tags": list(dict.fromkeys(guide.marks))},
    }


def _result(finding: Diagnostic, rule_index: int, seen: Counter[tuple[str, str]]) -> dict[str, Any]:
    region = {"startLine": finding.line, "endLine": finding.end_line, "startColumn": finding.column}
    place = {"artifactLocation": {"uri": _uri(finding.path)}, "region": region}
    result = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(full_message(finding)),
        "locations": [{"physicalLocation": place}],
        "occurrenceCount": finding.count,
    }
    if not finding.record:
        key = (finding.path, digest(finding))
        seen[key] += 1
        result["partialFingerprints"] = {"memlint/v1": f"{key[1]}:{seen[key]}"}
    return result


def _message(text: str) -> dict[str, str]:
    """Viewers read `[text](url)` as a link and `{0}` as a placeholder (SARIF 3.11.5 and 3.11.6)."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _uri(path: str) -> str:
    return PurePath(path).as_uri() if os.path.isabs(path) else quote(path, errors="surrogateescape")
