"""Passwords in comma- or tab-separated rows, where only the header says what they are."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from memlint.credentials.secret import Secret, line_after, line_before
from memlint.credentials.wording import Look, look_of, password

_LONGEST_ROW = 1000


def detect(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Secret]:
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
