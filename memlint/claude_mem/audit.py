"""Runs the rules over every field that holds users' text. Rows stream through; only findings are kept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from time import perf_counter

from memlint.claude_mem.copies import Copies
from memlint.claude_mem.gate import Record
from memlint.claude_mem.rows import TEXT_FIELDS, Row, cut_title, project_of, texts_of
from memlint.claude_mem.sources import Source
from memlint.credentials import Secret
from memlint.engine.engine import Engine
from memlint.engine.files import Store
from memlint.engine.masking import mask_of
from memlint.engine.publish import publish, publish_crashes
from memlint.engine.results import CheckedFile, Diagnostic, Report
from memlint.engine.run import Result, Run
from memlint.reports.style import counted

#: Called with the rows done and the rows in all.
Progress = Callable[[int, int], None]

# It ends a sentence, a table and a comment, so that one field is no context for the next.
_BETWEEN_FIELDS = "\n\n.\n\n"
_BATCH_CHARACTERS = 16_000


def audit(engine: Engine, source: Source, project: str = "", progress: Progress | None = None) -> Report:
    started, counts = perf_counter(), source.counts()
    auditor, total, done = _Auditor(engine), sum(counts.values()), 0
    copies = Copies(engine, auditor.run)
    for table in counts:
        counts[table] = 0
        for row in source.rows(table):
            if not project or project_of(row) in (project, ""):
                counts[table] += 1
                texts = texts_of(row, TEXT_FIELDS[table])
                auditor.add(table, row, texts)
                copies.add(table, row, texts)
            if progress:
                progress(done := done + 1, total)
    auditor.flush()
    findings = [*auditor.findings, *copies.findings()]
    # A later row may be the one that says that a word is a password.
    hide = auditor.mask.apply
    for found in findings:
        found.message, found.hint = hide(found.message), hide(found.hint)
        if found.excerpt:
            found.excerpt = (hide(found.excerpt[0]), hide(found.excerpt[1]), hide(found.excerpt[2]))
    files = [CheckedFile(table, Record("", table, engine.context)) for table in counts]
    report = Report(sorted(findings, key=_place), publish_crashes(auditor.run), files)
    report.rules = {rule.id: type(rule.rule) for rule in (*auditor.rules, *copies.rules)}
    report.totals = {"rows": counts, "copies": {"rows": copies.count, "bytes": copies.size}}
    report.note = (
        f"{counted(sum(counts.values()), 'row')}, of which {counted(copies.count, 'copy', 'copies')} "
        f"with {counted(copies.size, 'byte')} of text"
    )
    report.noun, report.durations = "table", dict(auditor.run.seconds)
    report.seconds = perf_counter() - started
    return report


class _Auditor:
    """Most rows are clean, so several are judged as one text. Only a suspect row is judged field by field."""

    def __init__(self, engine: Engine) -> None:
        self._context = engine.context
        self.run = Run()
        self.mask = engine.mask()
        blank = Record("", "record", engine.context)
        # A repository's config has no say over a database that is the user's own.
        rules = [
            rule
            for rule in engine.plan.rules_for(None, writing=True)
            if rule.per_file and not rule.writes_only
        ]
        self.rules = list(self.run.applicable(rules, blank, Store(blank.location.site, [blank])))
        self.findings: list[Diagnostic] = []
        self._waiting: list[tuple[str, str, Row, dict[str, str]]] = []
        self._size = 0

    def add(self, table: str, row: Row, texts: dict[str, str]) -> None:
        # A code fence that one field opens would hide the next field from most rules.
        part = _BETWEEN_FIELDS.join(["", *texts.values()])
        if "```" in part or ("~" in part and "~~~" in part) or "\r" in part:
            self._judge_fields(table, row, texts)
            return
        self._waiting.append((part, table, row, texts))
        self._size += len(part)
        if self._size > _BATCH_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting, self._size = self._waiting, [], 0
        together = Record("".join([part for part, *_ in waiting]), "rows", self._context)
        starts = [result.finding.span.start for result in self._results([together])]
        end = 0
        for part, table, row, texts in waiting if starts else ():
            start, end = end, end + len(part)
            if any(start <= offset < end for offset in starts):
                self._judge_fields(table, row, texts)

    def _judge_fields(self, table: str, row: Row, texts: dict[str, str]) -> None:
        records = {
            name: Record(text, f"{table}/{row['id']}/{name}", self._context) for name, text in texts.items()
        }
        if (head := cut_title(row)) and "title" in records and "narrative" in records:
            # The worker cuts a title out of the narrative, and with it half of a secret.
            cut = [secret for secret in records["narrative"].secrets if secret.start < len(head)]
            records["title"].secrets = [
                Secret(one.start, min(one.end, len(head)), one.kind, one.weak) for one in cut
            ]
        self.mask.known |= mask_of(records.values()).known
        for finding in publish(self._results(list(records.values()))):
            finding.record = {"table": table, "id": row["id"], "field": finding.path.rpartition("/")[2]}
            finding.fix = finding.origin = None
            self.findings.append(finding)

    def _results(self, records: list[Record]) -> Iterator[Result]:
        return (
            self.run.over(Store(records[0].location.site, [*records]), lambda _: self.rules)
            if records
            else iter(())
        )


def _place(finding: Diagnostic) -> tuple[str, int, str, int]:
    return finding.record["table"], finding.record["id"], finding.record["field"], finding.line
