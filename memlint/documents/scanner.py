"""The one pass that cuts a document into blocks. It follows CommonMark where memory files do."""

from __future__ import annotations

import re
from itertools import islice
from typing import TYPE_CHECKING

from memlint.documents.entries import Entry
from memlint.documents.spans import Block, Heading, Span

if TYPE_CHECKING:
    from memlint.documents.document import Document

_MARKER = r"(?:[-*+•]|\d{1,9}[.)])(?:[ \t]+|$)"
# A wrapped line is any line that opens no block. The bound keeps the regex engine's stack small.
_WRAPPED = (
    r"(?:\n(?![ \t]*(?:$|[-*+•][ \t]|[-*_=]+[ \t]*$|\d{1,9}[.)][ \t]|#{1,6}[ \t]|```|~~~|<!--|[>|]"
    r"|§[ \t]*$|</?claude-mem-context>)).+){0,5000}"
)
# Group numbers, not names: `lastindex` picks the kind of block in one step.
_BLOCK = re.compile(
    r"^([ \t]*)(?:"
    rf"((?:>[ >]*|{_MARKER})?(?:`{{3,}}(?=[^`\n]*$)|~{{3,}}))"
    r"|((?:[-*_] {0,2}){3,200}$|=+$|</?claude-mem-context>.*)"
    rf"|((?:>[ >]*)?{_MARKER}).*{_WRAPPED}"
    r"|(#{1,6})(?:[ \t].*|$)"
    r"|(<!--)"
    r"|(\|.*)"
    r"|(§[ \t]*$)"
    r"|(>.*(?:\n[ \t]*>(?![ >]*(?:$|```|~~~|[-*+] |\d+\. )).*){0,5000})"
    rf"|(\S).*{_WRAPPED}"
    r")",
    re.MULTILINE | re.ASCII,
)
_FENCE, _RULE, _ITEM, _HEADING, _COMMENT, _ROW, _SEPARATOR, _QUOTE, _PARAGRAPH = range(2, 11)
_FENCE_LINE = re.compile(r"^([ \t>]*)(`{3,}|~{3,})[ \t]*$", re.MULTILINE)
# How many entries back a fence looks for the list item that holds it.
_LIST_REACH = 200


class Outline:
    """The blocks of a document, each list in order of appearance."""

    def __init__(self, document: Document, start: int) -> None:
        self.entries: list[Entry] = []
        self.headings: list[Heading] = []
        self.fences: list[Block] = []
        self.rows: list[Span] = []
        self._document = document
        self._text = document.text
        self._separators: list[int] = []
        self._last_comment_end = self._text.rfind("-->")
        position: int | None = start or len(self._text) - len(self._text.lstrip("\n"))
        while position is not None:
            position = self._scan(position)
        if self._separators:
            self._join_sections()

    def _scan(self, position: int) -> int | None:
        """Collect blocks up to the next fence or comment, and return where to go on after it."""
        document, add = self._document, self.entries.append
        for match in _BLOCK.finditer(self._text, position):
            kind = match.lastindex
            start, end = match.span()
            content = match.end(1)
            if kind == _ITEM:
                add(Entry(document, start, end, "item", content - start, match.end(_ITEM)))
            elif kind == _PARAGRAPH:
                add(Entry(document, start, end, "paragraph", content - start, content))
            elif kind == _HEADING:
                self.headings.append(Heading(document, start, end, len(match[_HEADING])))
            elif kind == _FENCE:
                return self._fence(match)
            elif kind == _COMMENT:
                return self._comment(start, end)
            elif kind == _ROW:
                self.rows.append(Span(document, start, end))
            elif kind == _RULE:
                self._underline(start, end)
            elif kind == _SEPARATOR:
                self._separators.append(start)
            elif match[_QUOTE].strip("> \t"):
                add(Entry(document, start, end, "quote", content - start, content))
        return None

    def _underline(self, start: int, end: int) -> None:
        """`===` or `---` right under a one-line paragraph makes it a heading."""
        above = self.entries[-1] if self.entries else None
        if not above or above.kind != "paragraph" or above.end != start - 1 or above.indent:
            return
        line = self._text[start:end].strip()
        if line[0] in "=-" and not line.strip(line[0]) and "\n" not in above.raw:
            self.entries.pop()
            self.headings.append(Heading(self._document, above.start, end, 1 if line[0] == "=" else 2))

    def _comment(self, start: int, opened: int) -> int:
        closing = self._text.find("-->", opened - 2) if opened - 2 <= self._last_comment_end else -1
        rest = opened if closing < 0 else closing + 3
        end = self._line_end(rest)
        if self._text[rest:end].strip():
            content = opened - 4
            entry = Entry(self._document, start, end, "paragraph", content - start, content)
            if self._text.count("<!--", rest, end) == 0 or not self._text.endswith("-->", rest, end):
                self.entries.append(entry)
        return end

    def _fence(self, match: re.Match[str]) -> int:
        text, start, opener = self._text, match.start(), match[_FENCE]
        prefix = opener.rstrip(opener[-1])
        indent = len(match[1].expandtabs(4))
        info_end = self._line_end(match.end())
        if prefix.startswith(">"):
            boundary = r"\n(?![ \t]*>)"
        elif prefix:
            self.entries.append(Entry(self._document, start, info_end, "item", len(match[1]), info_end))
            boundary = _end_of_item(indent)
        else:
            holder = self._holding_item(indent) if indent else None
            boundary = _end_of_item(holder.indent) if holder else ""
        end, closed = self._fence_end(info_end, opener[len(prefix) :], indent + len(prefix), boundary, prefix)
        self.fences.append(Block(self._document, start, end, closed, text[match.end() : info_end].strip()))
        return end

    def _fence_end(self, start: int, run: str, indent: int, boundary: str, prefix: str) -> tuple[int, bool]:
        finder = re.compile(f"{_FENCE_LINE.pattern}|{boundary}", re.MULTILINE) if boundary else _FENCE_LINE
        for line in finder.finditer(self._text, start):
            if line[2] is None:
                return line.start(), False
            same_container = (">" in line[1]) == (">" in prefix) and len(line[1].expandtabs(4)) < indent + 4
            if same_container and line[2].startswith(run):
                return line.end(), True
        return max(start, len(self._text) - self._text.endswith("\n")), False

    def _holding_item(self, indent: int) -> Entry | None:
        for entry in islice(reversed(self.entries), _LIST_REACH):
            if self.headings and self.headings[-1].start > entry.start:
                break
            if entry.indent < indent:
                return entry if entry.kind == "item" else None
        return None

    def _join_sections(self) -> None:
        """In Hermes's format all that stands between two `§` lines is one entry."""
        breaks = iter(sorted([*self._separators, *(span.start for span in (*self.headings, *self.fences))]))
        next_break: float = -1
        sections: list[Entry] = []
        for entry in self.entries:
            if entry.start < next_break:
                sections[-1].end = entry.end
                continue
            while next_break <= entry.start:
                next_break = next(breaks, float("inf"))
            entry.kind = "section"
            sections.append(entry)
        self.entries = sections

    def _line_end(self, offset: int) -> int:
        end = self._text.find("\n", offset)
        return len(self._text) if end < 0 else end


def _end_of_item(indent: int) -> str:
    """Where a list item's fence stops without a closing line: the next item, or text after a blank line.

    CommonMark stops at any line that is indented less. People paste unindented code into such fences.
    """
    return rf"\n(?= {{0,{min(indent, 40)}}}{_MARKER}|\n {{0,{min(indent, 40)}}}(?!```[ \t]*$)\S)"
