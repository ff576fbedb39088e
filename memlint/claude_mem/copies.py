"""Finds the rows that repeat others: word for word by fingerprint, and reworded through the store's rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from memlint.claude_mem.gate import Record
from memlint.claude_mem.rows import CONTENT_FIELDS, OBSERVATIONS, PROMPTS, Row, fingerprint, project_of
from memlint.credentials import redact
from memlint.documents import Span
from memlint.documents.generated import inert
from memlint.engine.engine import Engine
from memlint.engine.files import Store
from memlint.engine.masking import printable
from memlint.engine.results import Diagnostic
from memlint.engine.run import Run
from memlint.reports.style import counted

_LONGEST_STATEMENT = 500
#: Rewordings are sought among this many observations of a project at a time, which bounds the memory.
_WINDOW = 20_000
_IDS_SHOWN = 5


class _Statements(Record):
    """Observations as the lines of one file."""

    ids: list[int]

    def mention(self, span: Span) -> str:
        return f"{OBSERVATIONS}/{self.ids[span.line - 1]}"


class Copies:
    def __init__(self, engine: Engine, run: Run) -> None:
        self._context = engine.context
        self._run = run
        blank = Record("", "record", engine.context)
        rules = [rule for rule in engine.plan.rules_for() if not rule.per_file]
        self.rules = list(run.applicable(rules, blank, Store(blank.location.site, [blank])))
        #: How many rows are copies, and the bytes of their text.
        self.count = self.size = 0
        self._first: dict[bytes, int] = {}
        self._copies: defaultdict[tuple[str, int, str], list[int]] = defaultdict(list)
        self._statements: defaultdict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
        self._reworded: list[Diagnostic] = []

    def add(self, table: str, row: Row, texts: dict[str, str]) -> None:
        # People say "go on" again and again, and mean it each time.
        if table not in CONTENT_FIELDS or table == PROMPTS or not (key := fingerprint(table, row, texts)):
            return
        field = next(name for name in ("narrative", "text", "facts", *CONTENT_FIELDS[table]) if name in texts)
        if (first := self._first.setdefault(key, row["id"])) != row["id"]:
            self._copies[table, first, field].append(row["id"])
            self.count += 1
            self.size += sum(len(text.encode(errors="replace")) for text in texts.values())
        elif table == OBSERVATIONS and len(texts[field]) <= _LONGEST_STATEMENT:
            statements = self._statements[project_of(row)]
            statements[row["id"]] = (field, inert(redact(texts[field])))
            if len(statements) >= _WINDOW:
                self._compare(self._statements.pop(project_of(row)))

    def findings(self) -> Iterator[Diagnostic]:
        while self._statements:
            self._compare(self._statements.popitem()[1])
        yield from self._reworded
        rule = next((rule for rule in self.rules if rule.id == "duplicate"), None)
        for (table, first, field), ids in self._copies.items() if rule else ():
            listed = ", ".join(map(str, ids[:_IDS_SHOWN])) + ", …" * (len(ids) > _IDS_SHOWN)
            message = f"{counted(len(ids), 'copy', 'copies')} of {table}/{first} (ids {listed})"
            hint = "memlint's search and ingest merge copies. To free the space, delete them in claude-mem."
            yield _at(
                Diagnostic(
                    "duplicate", "error" if rule and rule.level == "error" else "warning", "", message, hint
                ),
                table,
                ids[0],
                field,
            )

    def _compare(self, statements: dict[int, tuple[str, str]]) -> None:
        file = _Statements(
            "".join(f"- {text or '.'}\n" for _, text in statements.values()), OBSERVATIONS, self._context
        )
        file.ids = list(statements)
        for result in self._run.over(Store(file.location.site, [file]), lambda _: self.rules):
            row_id, finding = file.ids[result.finding.span.line - 1], result.finding
            field, text = statements[row_id]
            found = Diagnostic(
                result.rule.id,
                result.severity,
                "",
                printable(redact(finding.message)),
                printable(redact(finding.hint)),
            )
            found.excerpt = ("", printable(text[:160]), "…" * (len(text) > 160))
            self._reworded.append(_at(found, OBSERVATIONS, row_id, field))


def _at(finding: Diagnostic, table: str, row_id: int, field: str) -> Diagnostic:
    finding.path = f"{table}/{row_id}/{field}"
    finding.record = {"table": table, "id": row_id, "field": field}
    return finding
