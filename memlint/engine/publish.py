"""The one exit: findings are folded and redacted here before anything can show them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial

from memlint.credentials import Mask, redact
from memlint.engine.files import MemoryFile, Store
from memlint.engine.masking import printable, project_mask
from memlint.engine.results import Crash, Diagnostic
from memlint.engine.run import Result, Run

_REPEATS_SHOWN = 3
_NEIGHBOURS_SHOWN = 10
_CONTEXT_BEFORE = 60
_EXCERPT_WIDTH = 160


def publish(results: Iterable[Result], stores: Sequence[Store] = ()) -> list[Diagnostic]:
    """Diagnostics in order of path and line. None shows a secret of its project or of `stores`."""
    alike: dict[tuple[MemoryFile, str, str, str], list[Result]] = {}
    for result in results:
        alike.setdefault((result.file, result.rule.id, result.severity, result.finding.message), []).append(
            result
        )
    if not alike:
        return []
    mask = project_mask(*stores, *{group[0].store for group in alike.values()})
    clean = cache(partial(_clean, mask))
    diagnostics = [_diagnostic(run, mask, clean) for group in alike.values() for run in _runs(group)]
    return sorted(diagnostics, key=lambda found: (found.path, found.line, found.column, found.rule))


def publish_crashes(run: Run) -> list[Crash]:
    return [
        Crash(
            rule_id, public_path(file), _clean(project_mask(store), f"{type(error).__name__}: {error}")[:300]
        )
        for rule_id, (error, file, store) in run.crashes.items()
    ]


def _clean(mask: Mask, text: str) -> str:
    return printable(mask.apply(redact(text)))


def public_path(file: MemoryFile) -> str:
    return file.derived(_redacted_path)


def _redacted_path(file: MemoryFile) -> str:
    return redact(file.shown_path)


def _runs(group: list[Result]) -> Iterator[list[Result]]:
    """Fold many repeats of one fault, and long unbroken stretches of like warnings."""
    by_key: dict[str, list[Result]] = {}
    for result in sorted(group, key=_start):
        by_key.setdefault(result.finding.key, []).append(result)
    yield from (repeats for repeats in by_key.values() if len(repeats) > _REPEATS_SHOWN)
    rest = [result for repeats in by_key.values() if len(repeats) <= _REPEATS_SHOWN for result in repeats]
    for stretch in _stretches(sorted(rest, key=_start)):
        if len(stretch) > _NEIGHBOURS_SHOWN and stretch[0].severity == "warning":
            yield stretch
        else:
            yield from ([result] for result in stretch)


def _stretches(results: list[Result]) -> list[list[Result]]:
    stretches: list[list[Result]] = []
    for result in results:
        if not stretches or result.finding.span.line > stretches[-1][-1].finding.span.end_line + 2:
            stretches.append([])
        stretches[-1].append(result)
    return stretches


def _start(result: Result) -> int:
    return result.finding.span.start


def _diagnostic(run: list[Result], mask: Mask, clean: Callable[[str], str]) -> Diagnostic:
    first = run[0]
    finding, span = first.finding, first.finding.span
    message, hint = clean(finding.message), clean(finding.hint)
    path = public_path(first.file)
    found = Diagnostic(
        first.rule.id, first.severity, path, message, hint, span.line, span.end_line, span.column
    )
    found.count = len(run)
    found.last_line = run[-1].finding.span.end_line
    found.excerpt = _excerpt(first.file, span.start, span.end, mask)
    found.fix = ("safe" if finding.fix.is_safe_in(first.file) else "unsafe") if finding.fix else None
    found.origin = first
    return found


def _excerpt(file: MemoryFile, start: int, end: int, mask: Mask) -> tuple[str, str, str]:
    line = file.line_span(file.line_of(start))
    left = max(line.start, start - _CONTEXT_BEFORE)
    # A secret that the fault touches is shown as one mask, however long it is.
    for secret in file.secrets_within(start, min(end, left + _EXCERPT_WIDTH)):
        start, end = max(left, min(start, secret.start)), max(end, secret.end)
    right = min(line.end, left + _EXCERPT_WIDTH)
    start, end = min(start, right), min(end, right)
    before, fault, after = (
        printable(mask.apply(file.redacted(*cut))) if cut[0] < cut[1] else ""
        for cut in ((left, start), (start, end), (end, right))
    )
    return "…" * (left > line.start) + before, fault, after + "…" * (right < line.end)
