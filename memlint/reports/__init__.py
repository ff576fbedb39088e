"""One module per output format, each with `render(report, view)`."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from typing import NamedTuple

from memlint.engine.results import Report

FORMATS = ("text", "json", "sarif", "junit", "github", "gitlab", "markdown", "html")


class View(NamedTuple):
    """How much to show: `verbosity` is -v less -q, and `durations` the number of rules to time (0: all)."""

    verbosity: int = 0
    colour: bool = False
    durations: int | None = None
    show_all: bool = False
    #: The counts by rule, and no finding.
    statistics: bool = False
    #: The words after `memlint check` that select the same files and rules, where that command can.
    selection: Sequence[str] | None = None


def render_report(report: Report, format_name: str, view: View | None = None) -> str:
    text: str = import_module(f"memlint.reports.{format_name}").render(report, view or View())
    return text


def slowest_rules(report: Report, count: int) -> dict[str, float]:
    return dict(sorted(report.durations.items(), key=lambda item: -item[1])[: count or None])
