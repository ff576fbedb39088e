"""The report as one page that needs no network: what each host loads, and the findings."""

from __future__ import annotations

from collections import Counter, defaultdict
from math import ceil

from memlint import __version__
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.inputs import mask_of
from memlint.engine.masking import printable
from memlint.engine.results import Report
from memlint.layouts.loading import hosts_in_use, what_loads
from memlint.render import render as render_template
from memlint.reports import View
from memlint.reports.context import HostView
from memlint.reports.fullness import Fullness, fullness_of
from memlint.reports.text import repeats, summary

_MOST_BARS = 260
_FULL_LINE = 160
_NEARLY_FULL = 0.9


class Picture:
    """A file, line by line, as bars as tall as the lines are long. Places are in percent."""

    def __init__(self, fullness: Fullness, findings: list[Diagnostic]) -> None:
        self.fullness = fullness
        self.path = printable(fullness.path)
        usage, lines = fullness.usage, fullness.file.lines or [""]
        self.line_count = len(lines)
        #: The width that the file takes. The rest is the room left under the cap.
        self.width = 100 * min(1.0, max(usage.share, 0.01))
        step = ceil(len(lines) / _MOST_BARS)
        first, last = usage.lines or (0, -1)
        left_out = set(fullness.start.left_out_lines if fullness.start else ())
        self.bar_width = self.width * step / len(lines)
        self.bars = [
            (
                self.place(start + 1),
                min(1.0, max(map(len, lines[start : start + step])) / _FULL_LINE) ** 0.5,
                (start < last and start + step >= first) or start + 1 in left_out,
            )
            for start in range(0, len(lines), step)
        ]
        self.cut = (self.place(first), self.place(last + 1) - self.place(first)) if usage.lines else None
        self.marks = [
            (self.place(found.line + 0.5), found) for found in findings[:_MOST_BARS] if found.rule != "budget"
        ]

    def place(self, line: float) -> float:
        return self.width * (line - 1) / self.line_count


def _hosts(report: Report) -> list[HostView]:
    """What each host in use loads when it starts at the root of a project that was checked."""
    files = [file.origin for file in report.files if file.origin.kind != "record"]
    contexts = {
        root: file.context.replace(cwd=root) for file in files if (root := file.location.store.project)
    }
    mask = mask_of(files)
    views = (
        HostView(what_loads(host, context, on_demand=True), mask)
        for context in contexts.values()
        for host in hosts_in_use(context)
    )
    return [view for view in views if view.start or view.on_demand or view.never]


def render(report: Report, view: View) -> str:
    by_path: defaultdict[str, list[Diagnostic]] = defaultdict(list)
    for finding in report.findings:
        by_path[finding.path].append(finding)
    capped = (fullness_of(file.origin, file.rules) for file in report.files)
    pictures = [
        Picture(one, by_path.get(one.path, []))
        for one in capped
        if one and (one.usage.share >= _NEARLY_FULL or one.outcome)
    ]
    return render_template(
        "report.html.j2",
        report=report,
        summary=summary(report),
        version=__version__,
        hosts=_hosts(report),
        pictures=sorted(pictures, key=lambda picture: -picture.fullness.usage.share),
        by_path=by_path,
        numbers={finding: number for number, finding in enumerate(report.findings)},
        rules=Counter(finding.rule for finding in report.findings).most_common(),
        printable=printable,
        repeats=repeats,
    )
