"""Tells what records the past from what holds now, by where it stands."""

import os
import re

from memlint.documents.document import Document
from memlint.documents.entries import Entry
from memlint.documents.spans import Heading, Span, covering, last_from, section_paths

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)\.?"
)
_DATE = (
    r"(?:19|20)\d\d(?:[-/]\d\d?\b|\.\d\d?\.\d| ?年 ?\d)|\d\d?月\d|\d\d?[/.]\d\d?[/.]20\d\d"
    rf"|(?:\d\d? )?{_MONTH} (?:\d\d?(?:-\d\d?)?[a-z]{{0,2}},? )?20\d\d"
)
#: A label may come first, as in "Session 12: 2026-03-02". A date in round brackets only annotates a title.
_DATED_TITLE = rf"(?i)\W*(?:[^\s(（]+ (?:#?\d+\W* )?[-–—:： \[]*)?(?:{_DATE})"
_SNAPSHOT = r"(?i)(?<!\d)20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?!\d)|[-_ ]plan(?:[-_ ]\d+)?\.md$|(?:计划|計画)\.md$"
_ARCHIVE = r"(?i)[._]?(?:archive[ds]?|归档)"
#: The blocks into which memlint copies logs and claude-mem's records.
_ARCHIVE_BLOCKS = ("dsh-memory-distill", "dsh-memory-digest", "memlint-claude-mem")


def is_history(span: Span) -> bool:
    """It stands in a daily log, under a heading that is a date, in a retired entry or in memlint's archive.

    An entry's own date does not make it history: a dated entry of an index is live.
    """
    document = span.document
    if document.kind == "log":
        return True
    if last_from(document.headings, span.start) in document.derived(_dated_sections):
        return True
    if (block := covering(document.generated, span.start)) and block.name in _ARCHIVE_BLOCKS:
        return True
    entry = span if isinstance(span, Entry) else document.entry_at(span.start)
    return entry is not None and not is_live(entry)


def is_claim(span: Span) -> bool:
    """It tells a reader what holds now: it is not history, struck through, in a comment or in frontmatter.

    Nor is it in a file that is named as one day's report, or as a plan, or that lies in an archive.
    """
    document, start = span.document, span.start
    if document.derived(_is_snapshot):
        return False
    is_hidden = start < document.body_start or covering(document.comments, start)
    return not (is_hidden or covering(document.derived(_struck), start) or is_history(span))


def _is_snapshot(document: Document) -> bool:
    folder, name = os.path.split(document.path)
    is_archived = document.kind == "topic" and re.fullmatch(_ARCHIVE, os.path.basename(folder))
    return bool(is_archived or re.search(_SNAPSHOT, name))


def _struck(document: Document) -> list[Span]:
    return [Span(document, *match.span()) for match in re.finditer(r"~~[^~\n]{1,2000}~~", document.text)]


def is_live(entry: Entry) -> bool:
    """It is not marked as retired or superseded, nor struck through."""
    return entry.status == "live" and not entry.fact.startswith("~~")


def _dated_sections(document: Document) -> set[Heading]:
    dated = {heading for heading in document.headings if re.match(_DATED_TITLE, heading.text[:80])}
    paths = document.derived(section_paths) if dated else {}
    return {heading for heading, path in paths.items() if not dated.isdisjoint(path)}
