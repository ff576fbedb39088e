"""Whether a place in memory says what holds now, or records what held once."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memlint.documents.spans import Heading, Span, covering, last_from, section_paths

if TYPE_CHECKING:
    from memlint.documents.document import Document

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = (
    r"(?:19|20)\d\d(?:[-/]\d\d?\b|\.\d\d?\.\d| ?年 ?\d)|\d\d?月\d|\d\d?[/.]\d\d?[/.]20\d\d"
    rf"|(?:\d\d? )?{_MONTH} (?:\d\d?(?:-\d\d?)?[a-z]{{0,2}},? )?20\d\d"
)
#: A label may come first, as in "Session 12: 2026-03-02". A date in round brackets only annotates a title.
_DATED_TITLE = rf"(?i)\W*(?:[^\s(（]+ (?:#?\d+\W* )?[-–—:： \[]*)?(?:{_DATE})"
_STRUCK = r"~~[^~\n]{1,2000}~~"


def is_live(span: Span) -> bool:
    """Not in a daily log, under a dated heading, retired, struck out, in a comment or in frontmatter."""
    document, start = span.document, span.start
    if getattr(document, "kind", "") == "log" or start < document.body_start:
        return False
    if covering(document.comments, start) or covering(document.derived(_struck), start):
        return False
    entry = document.entry_at(start)
    if entry and entry.status != "live":
        return False
    return last_from(document.headings, start) not in document.derived(_dated_sections)


def _struck(document: Document) -> list[Span]:
    return [Span(document, *match.span()) for match in re.finditer(_STRUCK, document.text)]


def _dated_sections(document: Document) -> set[Heading]:
    dated = {heading for heading in document.headings if re.match(_DATED_TITLE, heading.text[:80])}
    return {heading for heading, path in section_paths(document).items() if not dated.isdisjoint(path)}
