"""One module per output format, each with `render(report, view)`."""

from __future__ import annotations

from importlib import import_module

from memlint.engine.results import Report

FORMATS = ("text", "json", "sarif", "junit", "github", "html")


class View:
    """How much to show: `verbosity` is -v less -q, and `durations` the number of rules to time (0: all)."""

    def __init__(self, verbosity: int = 0, colour: bool = False, durations: int | None = None) -> None:
        self.verbosity = verbosity
        self.colour = colour
        self.durations = durations


def render_report(report: Report, format_name: str, view: View | None = None) -> str:
    text: str = import_module(f"memlint.reports.{format_name}").render(report, view or View())
    return text


def slowest_rules(report: Report, count: int) -> dict[str, float]:
    return dict(sorted(report.durations.items(), key=lambda item: -item[1])[: count or None])
