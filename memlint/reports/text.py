"""The report for a person at a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from memlint.engine.diagnostic import Diagnostic
from memlint.engine.masking import printable
from memlint.engine.results import Outcome, Report
from memlint.reports import View, slowest_rules
from memlint.reports.style import PLAIN, Paint, counted, width


def render(report: Report, view: View) -> str:
    paint = Paint(view.colour)
    parts = [*_file_list(report, paint)] if view.verbosity > 0 else []
    parts.append(render_findings(report, view.colour, view.verbosity))
    if view.durations is not None:
        parts += ["slowest rules:\n", *_durations(report, view.durations), "\n"]
    parts += [f"{report.note}\n"] * bool(report.note)
    return "".join([*parts, summary(report, paint), "\n"])


def render_findings(outcome: Outcome, colour: bool = False, verbosity: int = 0) -> str:
    """The findings and crashes of a check or a write. Below verbosity 0, one line each."""
    paint = Paint(colour)
    lines: list[str] = []
    for finding in outcome.findings if verbosity >= -1 else ():
        lines.append(headline(finding, paint))
        if verbosity >= 0:
            lines += [*_details(finding, paint), ""]
    lines += [paint(printable(str(crash)), "error") for crash in outcome.crashes]
    return "".join(f"{line}\n" for line in lines)


def render_advice(outcome: Outcome, most: int = 20) -> list[str]:
    """A line for each finding, with its hint, errors first. It is what an agent is told."""
    findings = [*outcome.errors, *outcome.warnings]
    lines = [headline(finding) + (f". {finding.hint}" if finding.hint else "") for finding in findings[:most]]
    rest = [f"… and {len(findings) - most:,} more; run `memlint check`"] if len(findings) > most else []
    return [*lines, *rest, *(printable(str(crash)) for crash in outcome.crashes)]


def headline(finding: Diagnostic, paint: Paint = PLAIN) -> str:
    place = paint(f"{printable(finding.path)}:{finding.line}:{finding.column}:", "bold")
    label = paint(f"{finding.severity}[{finding.rule}]", finding.severity)
    return f"{place} {label} {finding.message}{repeats(finding)}"


def repeats(finding: Diagnostic) -> str:
    """What to add to the message of a folded finding."""
    return f" ({finding.count:,} times, up to line {finding.last_line})" if finding.count > 1 else ""


def full_message(finding: Diagnostic) -> str:
    """Message and hint as one text, for formats with a single field."""
    message = finding.message + repeats(finding)
    return f"{message.removesuffix('.')}. {finding.hint}" if finding.hint else message


def summary(report: Report, paint: Paint = PLAIN) -> str:
    if not report.files:
        return paint("no memory to check", "ok")
    counts = [
        paint(counted(len(items), noun, plural), style)
        for items, noun, plural, style in (
            (report.crashes, "rule crashed", "rules crashed", "error"),
            (report.errors, "error", "", "error"),
            (report.warnings, "warning", "", "warning"),
        )
        if items
    ]
    scope = f"{counted(len(report.files), report.noun)} ({', '.join(_asides(report))})"
    return f"{', '.join(counts) or paint('no findings', 'ok')} in {scope}{_fixable(report)}"


def _asides(report: Report) -> Iterator[str]:
    if report.stopped:
        yield "stopped at the first failure"
    if report.ignored:
        yield f"{report.ignored:,} ignored"
    if report.baselined:
        yield f"{report.baselined:,} in the baseline"
    yield counted(len(report.rules), "rule")
    yield f"{report.seconds:.2f}s"


def _fixable(report: Report) -> str:
    fixes = Counter(finding.fix for finding in report.findings)
    flags = (("safe", "--fix"), ("unsafe", "--fix --unsafe-fixes"))
    offers = [f"{fixes[kind]:,} with {flag}" for kind, flag in flags if fixes[kind]]
    return f"; can repair {', '.join(offers)}" if offers else ""


def _details(finding: Diagnostic, paint: Paint) -> Iterator[str]:
    before, fault, after = finding.excerpt
    gutter = f"{finding.line:>5} | "
    margin = " " * (len(gutter) - 2)
    if (before + fault + after).strip():
        yield paint(gutter, "dim") + before + paint(fault, finding.severity) + after
        if fault and before.strip():
            marks = " " * width(before) + paint("^" * width(fault), finding.severity)
            yield paint(f"{margin}| ", "dim") + marks
    related = (
        f"{path}{f':{line}' if line else ''}{f' ({note})' if note else ''}"
        for path, line, note in finding.related
    )
    for label, text in (("evidence", finding.evidence), ("see", ", ".join(related)), ("hint", finding.hint)):
        if text:
            yield paint(f"{margin}= ", "dim") + paint(f"{label}:", "note") + f" {text}"


def _file_list(report: Report, paint: Paint) -> Iterator[str]:
    worst = {finding.path: finding.severity for finding in (*report.warnings, *report.errors)}
    for file in report.files:
        status = worst.get(file.path, "ok")
        yield f"{paint(f'{status:<7}', status)} {printable(file.path)} {paint(f'({file.layout})', 'dim')}\n"
    yield "\n"


def _durations(report: Report, count: int) -> Iterator[str]:
    for rule_id, seconds in slowest_rules(report, count).items():
        yield f"{seconds * 1000:9.1f} ms  {rule_id}\n"
