"""The report as JSON."""

from __future__ import annotations

import json
import re

from memlint.engine.results import Report
from memlint.reports import View, slowest_rules

# JSON lets these through unescaped, and a terminal would obey or hide them.
_UNSAFE = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def render(report: Report, view: View) -> str:
    durations = {} if view.durations is None else {"durations": slowest_rules(report, view.durations)}
    return to_json(report.as_json() | durations)


def to_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, indent=2) + "\n"
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", text)
