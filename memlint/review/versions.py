"""A file of code, today or at a commit, and how two versions of it differ."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Set
from functools import cached_property

from memlint.documents import Document
from memlint.review.vocabulary import terms

_COMMENT_LINE = r"(?m)^[ \t]*(?://|#|\*|/\*).*"
_UNTELLING = re.compile(r"\s*(?://|#|\*|/\*|import |from |use |using )")
_LONGEST_DEFINITION = 300
_LONGEST_LINE = 500


class Version(Document):
    @cached_property
    def distinct_lines(self) -> set[str]:
        return set(map(str.strip, self.lines)) - {""}

    @cached_property
    def words(self) -> str:
        """The text, whatever its spacing."""
        return " ".join(self.text.split())

    @cached_property
    def terms(self) -> frozenset[str]:
        return _terms_of_code(self.text)

    def lines_not_in(self, other: Version) -> list[int]:
        """Moving or indenting a line does not change it."""
        only_here = self.distinct_lines - other.distinct_lines
        return [number for number, line in enumerate(self.lines, 1) if line.strip() in only_here]

    def block(self, first: int) -> dict[int, str]:
        """A line and those that are indented under it, by their numbers."""
        depth, block = _indent(self.lines[first - 1]), {first: self.lines[first - 1].strip()}
        for number, line in enumerate(self.lines[first : first + _LONGEST_DEFINITION], first + 1):
            if text := line.strip():
                # A long signature ends, and a body may open, at the first line's own depth.
                if _indent(line) <= depth and not text.startswith((")", "{")):
                    break
                block[number] = text
        return block

    def closest(self, wanted: Set[str], among: Collection[int] | None = None) -> int | None:
        """The first of the lines that best match these terms, if any does. A rare term counts for more."""
        scores: defaultdict[int, float] = defaultdict(float)
        for term in sorted(wanted):
            lines = self._lines_with(term)
            for number in lines if among is None else lines.intersection(among):
                scores[number] += 1 / len(lines) ** 0.5
        return max(sorted(scores), key=scores.__getitem__, default=None)

    def _lines_with(self, term: str) -> set[int]:
        if term not in self._index:
            self._index[term] = {number for number, line in self._telling_lines if term in line}
        return self._index[term]

    @cached_property
    def _index(self) -> dict[str, set[int]]:
        return {}

    @cached_property
    def _telling_lines(self) -> list[tuple[int, str]]:
        """In lower case, without imports and comments."""
        lines = enumerate(self.text.lower().split("\n"), 1)
        return [(number, line[:_LONGEST_LINE]) for number, line in lines if not _UNTELLING.match(line)]


class Change:
    """`removed` are lines of `old`, and `added` lines of `new`."""

    def __init__(self, old: Version, new: Version) -> None:
        self.old, self.new = old, new

    def __bool__(self) -> bool:
        return self.old.words != self.new.words

    @cached_property
    def removed(self) -> list[int]:
        return self.old.lines_not_in(self.new)

    @cached_property
    def added(self) -> list[int]:
        return self.new.lines_not_in(self.old)

    @cached_property
    def lost_terms(self) -> frozenset[str]:
        return _terms_of_code("\n".join(self.old.distinct_lines - self.new.distinct_lines)) - self.new.terms


def _terms_of_code(text: str) -> frozenset[str]:
    return terms(re.sub(_COMMENT_LINE, "", text))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
