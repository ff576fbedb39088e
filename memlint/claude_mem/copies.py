"""Finds the rows that repeat others: word for word by fingerprint, and reworded through the store's rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from memlint.claude_mem.gate import Record, placed, record_rules
from memlint.claude_mem.remarks import Check, Remark, RowRule, reported
from memlint.claude_mem.rows import (
    CONTENT_FIELDS,
    OBSERVATIONS,
    PROMPTS,
    Row,
    fingerprint,
    main_field,
    project_of,
    size_of,
)
from memlint.credentials import redact
from memlint.documents import Span
from memlint.documents.generated import inert
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.session import Session
from memlint.plurals import counted

_LONGEST_STATEMENT = 500
#: Rewordings are sought among this many observations of a project at a time, which bounds the memory.
_WINDOW = 20_000
_IDS_SHOWN = 5


class _Statements(Record):
    """Observations as the lines of one file."""

    ids: list[int]

    def mention(self, span: Span) -> str:
        return f"{OBSERVATIONS}/{self.ids[span.line - 1]}"


class _ExactCopies(RowRule):
    """A row has copies."""

    id = "duplicate"


def _remark(table: str, first: int, field: str, ids: list[int]) -> Remark:
    listed = ", ".join(map(str, ids[:_IDS_SHOWN])) + ", …" * (len(ids) > _IDS_SHOWN)
    message = f"{counted(len(ids), 'copy', 'copies')} of {table}/{first} (ids {listed})"
    hint = "memlint's search and ingest merge copies. `memlint claude-mem prune` deletes them."
    return Remark(table, ids[0], field, message, hint)


class Copies:
    def __init__(self, session: Session, check: Check) -> None:
        self._context = session.context
        self._check = check
        self.rules = record_rules(session, "check", per_file=False)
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
        field = main_field(table, texts)
        if (first := self._first.setdefault(key, row["id"])) != row["id"]:
            self._copies[table, first, field].append(row["id"])
            self.count += 1
            self.size += size_of(texts)
        elif table == OBSERVATIONS and len(texts[field]) <= _LONGEST_STATEMENT:
            statements = self._statements[project_of(row)]
            statements[row["id"]] = (field, inert(redact(texts[field])))
            if len(statements) >= _WINDOW:
                self._compare(self._statements.pop(project_of(row)))

    def findings(self) -> Iterator[Diagnostic]:
        while self._statements:
            self._compare(self._statements.popitem()[1])
        yield from self._reworded
        remarks = [_remark(*place, ids) for place, ids in self._copies.items()]
        yield from reported(_ExactCopies, remarks, self.rules, self._check, self._context)

    def _compare(self, statements: dict[int, tuple[str, str]]) -> None:
        file = _Statements(
            "".join(f"- {text or '.'}\n" for _, text in statements.values()), OBSERVATIONS, self._context
        )
        file.ids = list(statements)
        for found in self._check([file], self.rules):
            row_id = file.ids[found.line - 1]
            found.line = found.end_line = found.last_line = 1
            self._reworded.append(placed(found, OBSERVATIONS, row_id, statements[row_id][0]))
