"""Secrets in a table's column, where only the header says what they are."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memlint.credentials.keys import NOT_SECRET, is_key
from memlint.credentials.secret import Secret, Spans, detector, line_after, line_before
from memlint.credentials.wording import KEY_WORD, PASSWORD_WORD, Look, Value, look_of, password

_CELL = r"(?:\\\||[^|\n])+"
_RULE = r"[ \t]*\|? *:?-+:? *\|"
_LONGEST_ROW = 1000
_ENDING = r"s?[*` ]*(?:[(（].*)?$"


@detector(rf"(?i)\|[^|\n]*(?:{PASSWORD_WORD}|{KEY_WORD}|\bpw\b)[^\n]*\n{_RULE}")
def markdown(text: str, spans: Spans) -> Iterator[Secret]:
    for start, end in spans:
        header_start = text.rfind("\n", 0, start) + 1
        titles = [cell[0].strip() for cell in _cells(text, header_start)]
        row = text.find("\n", end) + 1
        while row and len(cells := _cells(text, row)) > 1 and not _is_header(text, row):
            for title, cell in zip(titles, cells, strict=False):
                yield from _in_cell(text, title, cell)
            row = text.find("\n", row) + 1


@detector(rf"(?i)[,\t](?:{PASSWORD_WORD})(?:[,\t]\w+)*\n")
def comma_or_tab_separated(text: str, spans: Spans) -> Iterator[Secret]:
    row = 0
    for start, end in spans:
        separator, lead = text[start], line_before(text, start, 100)
        if start < row or not re.fullmatch(r" *\w+(?:[,\t]\w+)*", lead):
            continue
        column = lead.count(separator) + 1
        width, row = column + text.count(separator, start, end), end
        while len(cells := line_after(text, row, _LONGEST_ROW).split(separator)) == width:
            value = cells[column].strip(' "')
            if look_of(value) >= Look.MIXED:
                offset = text.index(value, row + sum(map(len, cells[:column])) + column)
                yield password(text, offset, offset + len(value))
            row = text.find("\n", row) + 1 or len(text)


def _cells(text: str, line_start: int) -> list[re.Match[str]]:
    line = re.compile(r"[ \t]*(?:\d+(?:: |→|\t))?(.*)").match(text, line_start)
    return list(re.compile(_CELL).finditer(text, *line.span(1))) if line else []


def _is_header(text: str, line_start: int) -> bool:
    return re.compile(rf".*\n{_RULE}").match(text, line_start) is not None


def _in_cell(text: str, title: str, cell: re.Match[str]) -> Iterator[Secret]:
    is_password = re.search(rf"(?i)(?:{PASSWORD_WORD}|\bpw){_ENDING}", title)
    if not is_password and (
        not re.search(rf"(?i)(?:{KEY_WORD}){_ENDING}", title) or re.search(NOT_SECRET, title)
    ):
        return
    value = Value(text, cell.end() - len(cell[0].lstrip()))
    if is_password and look_of(value.text) >= (Look.PLAIN if value.stands_alone else Look.STRONG):
        yield password(text, value.start, value.end)
    elif is_key(value.text, surely=title.strip("*` ").lower() not in ("key", "token")):
        yield Secret(value.start, value.end, "key or token")
