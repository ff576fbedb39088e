"""Changing a document's text while every other byte stays as it was stored."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from memlint.documents.document import Document


class Edit(NamedTuple):
    """Replace `document.text[start:end]`. `text` has LF line ends; the file's own are put in."""

    start: int
    end: int
    text: str


def append_edit(document: Document, lines: str) -> Edit:
    """Add whole lines at the end, after completing a last line that has no line end."""
    end = len(document.text)
    lead = "\n" if end and not document.text.endswith("\n") else ""
    return Edit(end, end, lead + lines.removesuffix("\n") + "\n")


def apply_edits(document: Document, edits: Iterable[Edit]) -> str:
    """The stored text after edits that do not overlap, with its BOM and line ends."""
    raw = document.raw
    bom = int(raw.startswith("\ufeff"))
    crlf, newline = [], "\n"
    if "\r" in raw:
        crlf = [match.start() - bom - before for before, match in enumerate(re.finditer("\r\n", raw))]
        newline = _usual_line_end(raw, len(crlf))
    pieces, position = [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        start, end = (bom + offset + bisect_left(crlf, offset) for offset in (edit.start, edit.end))
        if start < position:
            raise ValueError("edits overlap")
        pieces += [raw[position:start], edit.text.replace("\n", newline)]
        position = end
    return "".join([*pieces, raw[position:]])


def _usual_line_end(raw: str, crlf: int) -> str:
    counts = {"\n": raw.count("\n") - crlf, "\r\n": crlf, "\r": raw.count("\r") - crlf}
    return max(counts, key=counts.__getitem__)
