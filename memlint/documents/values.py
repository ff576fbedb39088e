"""The values that a document states: for a named setting, a port, or the number of some things."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from memlint.documents.names import is_compound
from memlint.documents.spans import Span

if TYPE_CHECKING:
    from memlint.documents.document import Document

_REACH = 80
_TEXT_REACH = 25
#: Not a part of a word, a reference such as #12, or a place such as `app.py:12`.
_NUMBER = r"(?<![\w.#/])(?<![a-z]:)(?<![Ll]ine )(?<!第)-?\d+(?:[,_]\d{3})*(?:\.\d+)?(?!\.?\d)"
_PLAIN = rf"{_NUMBER}|\b(?i:true|false)\b"
_VALUE = rf"(?a){_PLAIN}|(?<=[\"'`])[A-Za-z][\w.:/-]*(?=[\"'`])|(?<==)[A-Za-z][\w.:/-]*"
_EQUALS = r"[`*\"']*\s*[=:：(（][\s`*\"']*"
_PORT = r"(?i)(?:localhost:|127\.0\.0\.1:|0\.0\.0\.0:|(?:\bport|端口|ポート)[\s:：=`*]{0,6})(\d{4,5})\b"
#: From 5 up: a smaller number equals too many things by chance.
_COUNT = (
    r"(?a)([1-9](?<![\w.,~<>/-].)(?:\d{1,3}|(?<=[5-9])))"
    r"(?:[ -](?:[A-Z]\w* )?([a-z]{3,20}?)s|-([a-z]{3,20}))\b"
)


class StatedValue(NamedTuple):
    """`values` stand after the name on its line, before any other name.

    `equated` is the first of them, where only `=`, `:` or a bracket joins it to the name.
    """

    name: Span
    values: list[Span]
    equated: Span | None


def stated_values(document: Document, found: list[Span]) -> list[StatedValue]:
    """A name that is alone on its line also takes the values before it."""
    names = [name for name in found if is_compound(name.raw)]
    stated = []
    for previous, name, following in zip_longest([None, *names[:-1]], names, names[1:]) if names else ():
        line = document.line_span(name.line)
        end = min(line.end, name.end + _REACH, following.start if following else line.end)
        values = [*_values(document, name.end, end)]
        is_equated = values and re.fullmatch(_EQUALS, document.text[name.end : values[0].start])
        equated = values[0] if is_equated else None
        if not (previous and previous.end > line.start) and not (following and following.start < line.end):
            values += _values(document, max(line.start, name.start - _REACH), name.start)
        if any(_may_be_its_value(value, name) for value in values):
            stated.append(StatedValue(name, values, equated))
    return stated


def stated_ports(document: Document) -> list[Span]:
    return [port for hit in document.find(_PORT, code=True) if (port := hit.group(1))]


def stated_counts(document: Document) -> list[tuple[Span, str]]:
    """The number and the noun's singular, from "12 routes", "12 HTTP routes" or "a 12-route API"."""
    return [
        (Span(document, *match.span(1)), match[2] or match[3]) for match in re.finditer(_COUNT, document.text)
    ]


def _may_be_its_value(value: Span, name: Span) -> bool:
    """Most quoted words are other names, so a word must follow closely, and not as the next in a list."""
    if re.fullmatch(_PLAIN, value.raw):
        return True
    between = name.document.text[name.end : value.start]
    return 0 < len(between) <= _TEXT_REACH and not re.fullmatch(r"[`*()\s]*[,、/+&][`*\s]*", between)


def _values(document: Document, start: int, end: int) -> Iterator[Span]:
    return (Span(document, *match.span()) for match in re.compile(_VALUE).finditer(document.text, start, end))
