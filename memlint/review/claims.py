"""Cuts a memory file into the smallest pieces that can be true or false."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from memlint.credentials import Mask
from memlint.documents import (
    Entry,
    Heading,
    Span,
    Statements,
    folded,
    is_claim,
    last_from,
    lead_in,
    section_paths,
)
from memlint.documents.annotations import annotate
from memlint.engine.inputs import MemoryFile
from memlint.repository import Commit, Repository
from memlint.repository.manifests.lookup import Lookup
from memlint.repository.placing import Placed
from memlint.review.vocabulary import terms

_FENCE = ("```", "~~~")
_LINE_NUMBER = r"(?i)[a-z]\.[a-z]{1,6}:L?\d|\blines? ~?\d|#L\d|第 ?\d+ ?行"


class Claim:
    """A statement, a table's row, a heading, or a line of a code block."""

    def __init__(self, file: MemoryFile, span: Span, repo: Repository, mask: Mask) -> None:
        self.file = file
        self.span = span
        self._redacted = folded(mask.redact(file.redacted(span.start, span.end), own=()))
        #: Redacted, and without an entry's date and source.
        self.text = self._redacted
        if isinstance(span, Entry) and span.date:
            self.text = annotate(self.text.lstrip("-*+ ")).fact
        #: The paths and the names in the code that it holds.
        self.paths: list[Placed] = []
        self.names: list[str] = []
        #: The scripts and targets that its commands call.
        self.tasks: list[Lookup] = []
        self._repo = repo

    def quote(self, width: int) -> str:
        return self._redacted[:width] + "…" * (len(self._redacted) > width)

    @property
    def place(self) -> str:
        return f"{self.file.public_path}:{self.span.line}"

    @cached_property
    def gives_line(self) -> bool:
        return re.search(_LINE_NUMBER, self.text) is not None

    @property
    def is_label(self) -> bool:
        """It only introduces what follows."""
        return isinstance(self.span, Heading) or self.text.rstrip("* ").endswith((":", "："))

    @cached_property
    def terms(self) -> frozenset[str]:
        """Those of what it says, without those of the paths that it says it of."""
        return terms(self.text) - terms(" ".join(placed.name for placed in self.paths))

    @cached_property
    def written(self) -> Commit | None:
        """The code that its writer saw."""
        written = self._repo.written(self.span)
        return written.commit if written else None

    @cached_property
    def heading(self) -> Heading | None:
        return last_from(self.file.headings, self.span.start)

    @property
    def titles(self) -> list[str]:
        """What it stands under: the headings, and the label of its list."""
        headings = self.file.derived(section_paths)[self.heading] if self.heading else ()
        label = lead_in(self.span) if isinstance(self.span, Entry) else None
        return [heading.text for heading in headings] + ([label.text] if label else [])


def claims_in(file: MemoryFile, repo: Repository, mask: Mask) -> list[Claim]:
    """In order. What records the past is left out."""
    if file.kind in ("data", "routes"):
        return []
    spans = [*file.derived(Statements).entries, *file.rows, *file.headings, *_lines_of_blocks(file)]
    by_line = {span.line: span for span in spans if re.search(r"\w", span.raw) and is_claim(span)}
    return [Claim(file, by_line[line], repo, mask) for line in sorted(by_line)]


def _lines_of_blocks(file: MemoryFile) -> Iterator[Span]:
    for block in file.verbatim:
        lines = map(file.line_span, range(block.line, block.end_line + 1))
        yield from (line for line in lines if not line.raw.lstrip().startswith(_FENCE))
