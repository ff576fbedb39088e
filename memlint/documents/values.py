"""The values that a document states: for a named setting, for a port, and for a file's length."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from memlint.documents.names import find_names, is_compound
from memlint.documents.spans import Span

if TYPE_CHECKING:
    from memlint.documents.document import Document

_REACH = 80
_NUMBER = r"(?<![\w.#/])-?\d+(?:[,_]\d{3})*(?:\.\d+)?(?!\.?\d)"
_VALUE = rf"(?a){_NUMBER}|\b(?i:true|false)\b|(?<=[\"'`])[A-Za-z][\w.:/-]*(?=[\"'`])|(?<==)[A-Za-z][\w.:/-]*"
_EQUALS = r"[`*\"']*\s*[=:：(（][\s`*\"']*"
_PORT = r"(?ai)(?:localhost:|127\.0\.0\.1:|0\.0\.0\.0:|(?:\bport|端口|ポート)[\s:：=`*]{0,6})(\d{4,5})\b"
_LENGTH = r"(?a)(?<![\w.,+<≤-])(\d+(?:,\d{3})*)(\+?) ?(?:(?i:lines|loc)\b|行)"
_WORD = r"(?a)[\w@/.-]*\w"


class StatedValue(NamedTuple):
    """`values` stand after the name on its line, before any other name.

    `equated` is the first of them, where only `=`, `:` or a bracket joins it to the name.
    """

    name: Span
    values: list[Span]
    equated: Span | None


class StatedLength(NamedTuple):
    """`subjects` are the words before the number, the nearest first: one of them may name the file."""

    number: Span
    lines: int
    or_more: bool
    subjects: list[str]


def stated_values(document: Document) -> list[StatedValue]:
    """A name that is alone on its line also takes the values before it."""
    names = [name for name in document.derived(find_names) if is_compound(name.raw)]
    stated = []
    for previous, name, following in zip_longest([None, *names[:-1]], names, names[1:]) if names else ():
        line = document.line_span(name.line)
        end = min(line.end, name.end + _REACH, following.start if following else line.end)
        values = [*_values(document, name.end, end)]
        is_equated = values and re.fullmatch(_EQUALS, document.text[name.end : values[0].start])
        equated = values[0] if is_equated else None
        if not (previous and previous.end > line.start) and not (following and following.start < line.end):
            values += _values(document, max(line.start, name.start - _REACH), name.start)
        if values:
            stated.append(StatedValue(name, values, equated))
    return stated


def stated_ports(document: Document) -> list[Span]:
    return [Span(document, *match.span(1)) for match in re.finditer(_PORT, document.text)]


def stated_lengths(document: Document) -> Iterator[StatedLength]:
    for match in re.finditer(_LENGTH, document.text):
        before = document.text[max(0, match.start() - _REACH) : match.start()].rpartition("\n")[2]
        lines = int(match[1].replace(",", "")[:9])
        yield StatedLength(
            Span(document, *match.span(1)), lines, bool(match[2]), re.findall(_WORD, before)[::-1]
        )


def _values(document: Document, start: int, end: int) -> Iterator[Span]:
    return (Span(document, *match.span()) for match in re.compile(_VALUE).finditer(document.text, start, end))
