"""Whether a place in memory says what holds now, or records what held once."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from memlint.documents.spans import Heading, Span, covering, last_from, section_paths

if TYPE_CHECKING:
    from memlint.documents.document import Document

_DATE = r"(?<!\d)20\d\d ?[-/.年] ?\d\d? ?[-/.月] ?\d"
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
    dated = {heading for heading in document.headings if re.search(_DATE, heading.text)}
    return {heading for heading, path in section_paths(document).items() if not dated.isdisjoint(path)}
