"""Marks the best matches where the project proves them wrong."""

from __future__ import annotations

from collections.abc import Sequence

from memlint.credentials import Mask
from memlint.documents import Span, references
from memlint.engine.inputs import file_of
from memlint.engine.session import Session
from memlint.memory.search.matches import Match
from memlint.memory.stale import AtHand, stale_lines

_JUDGED = 5
_SECONDS = 1.5


def mark_stale(session: Session, found: Sequence[tuple[Match, Span]], mask: Mask) -> None:
    """Each match comes with its passage. A search whose best matches cite nothing does not wait for git."""
    citing = [(match, span) for match, span in found[:_JUDGED] if _cites(span)]
    files = {span.document.path: file_of(span) for _, span in citing}
    if not citing or not (report := stale_lines(session, sorted(files), _SECONDS, AtHand(files, mask))):
        return
    for match, span in citing:
        own = (one for one in report.findings if one.file.path == span.document.path)
        match.stale = next((one.message for one in own if span.line <= one.line <= span.end_line), "")


def _cites(passage: Span) -> bool:
    file = file_of(passage)
    if file.kind == "log" or not file.location.store.project:
        return False
    cited = references(file)
    spans = (
        *cited.paths,
        *cited.names,
        *cited.commands,
        *cited.ports,
        *(each.number for each in cited.versions),
    )
    return any(passage.start <= span.start < passage.end for span in spans)
