"""Cuts a file into what a search can find: its entries, and each line that is in no entry."""

from __future__ import annotations

import os
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from memlint.credentials import Mask
from memlint.documents import Statements, covering, last_from, section_paths
from memlint.engine.inputs import MemoryFile
from memlint.reports.public_text import PublicText

_CAMEL_CASE = re.compile(r"[a-z][A-Z]\w*")
_HUMPS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CONTEXT_CHARACTERS = 120


def plain(text: str) -> str:
    """In the form in which a query and a text are compared letter by letter."""
    return " ".join(normalised(text).lower().split())


def normalised(text: str) -> str:
    """Full-width letters and digits, as Chinese keyboards give them, become the usual ones."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


class Passages:
    def __init__(self, file: MemoryFile, name: str, mask: Mask) -> None:
        self.file = file
        self.name = name
        self.public = PublicText(file, mask.secrets_in(file.text, file.secrets))
        #: The start and end of each.
        self.places = list(_places(file))
        texts = [plain(self.text(number)).encode() for number in range(len(self.places))]
        self.plain = b"\n".join(texts)
        self._ends = list(accumulate(len(text) + 1 for text in texts))

    def text(self, number: int) -> str:
        return self.public.between(*self.places[number])

    def plain_text(self, number: int) -> str:
        return self.plain[self._ends[number - 1] if number else 0 : self._ends[number] - 1].decode()

    def holding(self, wanted: bytes) -> Iterator[int]:
        """Those whose plain text holds this, even inside a word."""
        position = 0
        while (position := self.plain.find(wanted, position)) >= 0:
            yield (number := bisect_right(self._ends, position))
            position = self._ends[number]

    def rows(self) -> Iterator[tuple[str, str]]:
        """The words of each, and of what is above it: file name, headings, outer items, a table's head."""
        file, name = self.file, os.path.splitext(os.path.basename(self.name))[0]
        name = name if file.kind == "topic" or "/rules/" in file.path else ""
        sections = {
            heading: " ".join([name, *(self._opening(one.start, one.end) for one in path)])
            for heading, path in section_paths(file).items()
        }
        above: list[tuple[int, str]] = []
        heading = None
        for number, (start, _) in enumerate(self.places):
            text = normalised(self.text(number))
            if heading is not (heading := last_from(file.headings, start)):
                above = []
            depth = _depth(text, file.text[start - 2 : start] == "|\n")
            while above and above[-1][0] >= depth:
                above.pop()
            leads = (lead for _, lead in above[-2:])
            yield _with_humps(text), " ".join([sections[heading] if heading else name, *leads])
            above.append((depth, text[:_CONTEXT_CHARACTERS]))

    def _opening(self, start: int, end: int) -> str:
        return self.public.between(start, min(end, start + _CONTEXT_CHARACTERS))


def _depth(text: str, is_below_a_row: bool) -> int:
    """A paragraph stands above the list, the code or the table that follows it."""
    words = text.lstrip()
    if words[:1] == "|":
        return 0 if is_below_a_row else -1
    is_prose = words[:1].isalpha() or words[:2] == "**"
    return (
        -2 if is_prose and len(words) == len(text) and words.endswith((":", "**")) else len(text) - len(words)
    )


def _with_humps(text: str) -> str:
    """`toCents` is also found as "to cents"."""
    if not _CAMEL_CASE.search(text):
        return text
    names = (word for word in re.findall(r"[A-Za-z]+", text) if _CAMEL_CASE.search(word))
    return " ".join([text, *_HUMPS.findall(" ".join(names))])


def _places(file: MemoryFile) -> Iterator[tuple[int, int]]:
    if file.kind in ("data", "routes") and not file.path.lower().endswith(".md"):
        entries = []
    else:
        entries = file.entries if file.generated else file.derived(Statements).entries
    done = 0
    for start, line in zip(file.line_starts, file.lines, strict=False):
        if start >= done and line.strip(" \t|-:`"):
            entry = covering(entries, start + len(line) - 1)
            done = max(entry.end if entry else 0, start + len(line))
            yield start, done
