"""A file's text as search and excerpts may use it: without secrets, and without `<private>` spans."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memlint.credentials import Secret, redact_spans
from memlint.documents import Span
from memlint.documents.private import private_spans
from memlint.engine.inputs import MemoryFile

_BLANK = "\0"


class PublicText:
    """Offsets are those of the file."""

    def __init__(self, file: MemoryFile, secrets: Sequence[Secret]) -> None:
        self._whole = file.text
        pieces, position = [], 0
        for span in private_spans(file) if "<" in file.text else ():
            if not _only_names_the_tag(span):
                pieces += [file.text[position : span.start], _BLANK * (span.end - span.start)]
                position = span.end
        self._text = "".join([*pieces, file.text[position:]])
        self._secrets = [one for one in secrets if self._text[one.start : one.end].strip(_BLANK)]
        #: Nothing is hidden.
        self.is_whole = not pieces and not secrets

    def between(self, start: int, end: int) -> str:
        if self.is_whole:
            return self._text[start:end]
        return redact_spans(self._text, self._secrets, start, end).replace(_BLANK, "")

    def lines_from(self, start: int) -> str:
        """To the end, with `[private]` on each line of such a span, so that lines keep their numbers."""
        kept = re.sub(f"{_BLANK}+", self._line_ends_kept, self._text)
        return re.sub(f"{_BLANK}+", "[private]", redact_spans(kept, self._secrets, start, len(kept)))

    def _line_ends_kept(self, blank: re.Match[str]) -> str:
        return re.sub(r"[^\n]", _BLANK, self._whole[blank.start() : blank.end()])


def _only_names_the_tag(span: Span) -> bool:
    return span.raw.lower().count("private>") == 1 and span.raw[9:10] == "`"
