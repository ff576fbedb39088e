"""Makes an index smaller by moving text, word for word, to topic files that it points at."""

import os
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count, pairwise
from operator import itemgetter
from textwrap import shorten
from typing import NamedTuple

from memlint.credentials import redact
from memlint.documents import (
    Document,
    Edit,
    Entry,
    Link,
    Span,
    apply_edits,
    covering,
    is_label,
    last_from,
    local_target,
    private_ranges,
    section_paths,
)
from memlint.engine.inputs import MemoryFile
from memlint.fixes.grading import OWN_HEADINGS, graded_stretches, repeated_sections
from memlint.layouts.loading import estimate_tokens
from memlint.repository.ignoring import ignored_among

# A section with more blocks than this gives up only as many as it must.
_DIVISIBLE = 30
# A new file must be one that a host reads in one go.
_TOPIC_LINES, _TOPIC_TOKENS = 3000, 20_000
_MOST_SECTIONS = 60
_LONGEST_NAME = 40


class _Split:
    def __init__(self) -> None:
        self.edits: list[Edit] = []
        #: The text of each new file, by its path from the index.
        self.topics: dict[str, str] = {}


class _Part(NamedTuple):
    """Text under one title. It may be cut at any of `cuts`, which run from its start to its end."""

    title: str
    cuts: list[int]
    #: The higher, the sooner it moves.
    grade: int = 0


def move_detail(index: MemoryFile, fits: Callable[[str], bool]) -> list[tuple[MemoryFile, Edit]]:
    """Nothing where git would commit only one of the index and a new file: text would leak, or be lost."""
    splitter = _Splitter(index, fits)
    if copies := splitter.drop_copies():
        # That may be enough. If not, the finding stays, and its fix is planned again.
        return [(index, edit) for edit in copies]
    split = splitter.split()
    topics = [(index.beside(name), Edit(0, 0, text)) for name, text in split.topics.items()]
    edits = [*topics, *((index, edit) for edit in split.edits)]
    paths = {file.path for file, _ in edits}
    return edits if ignored_among(paths, index.context.environ) in (set(), paths) else []


def is_chinese(document: Document) -> bool:
    return 5 * len(re.findall("[\u4e00-\u9fff]", document.text[:5000])) > len(document.text[:5000])


def private_spans(document: Document) -> list[Span]:
    return [document.span(*ends) for ends in private_ranges(document.text)]


class _Splitter:
    def __init__(self, index: MemoryFile, fits: Callable[[str], bool]) -> None:
        self._index = index
        self._fits = fits
        blocks: list[Span] = [
            *(entry for entry in index.entries if not entry.indent),
            *index.headings,
            *index.verbatim,
            *index.details,
        ]
        # A table is not cut between its header and its first row.
        blocks += [
            row for row in index.rows if self._header_of(row.start) not in (row.line - 1, row.line - 2)
        ]
        starts = {block.start for block in blocks if not index.text.startswith((" ", "\t"), block.start)}
        private = private_spans(index)
        self._starts = sorted(
            start
            for start in starts
            if not covering(index.generated, start)
            and not any(covering(whole, start - 1) for whole in (index.details, private))
        )
        # Generated blocks stay where their programs look for them, and private text where it was put.
        # A host follows an import only from a file that it loads.
        imports = [link for link in index.links if link.kind == "import" and "." in link.target]
        self._pinned = sorted(
            [
                *((block.start, block.end) for block in index.generated),
                *map(self._blocks_around, [*private, *imports]),
            ]
        )
        self._links = [
            link for link in index.links if link.kind in ("markdown", "definition") and local_target(link)
        ]

    def drop_copies(self) -> list[Edit]:
        edges = {*self._starts, len(self._index.text)}
        return [
            Edit(copy.start, copy.end, "")
            for copy in repeated_sections(self._index)
            if edges >= {copy.start, copy.end} and not self._pinned_within(copy.start, copy.end)
        ]

    def split(self) -> _Split:
        """Sections by grade and then by size, or else the first entries. Empty if none fits."""
        for parts in (self._sections(), self._parts("", self._after_title(), len(self._index.text))):
            moved: list[_Part] = []
            for part in sorted(parts, key=lambda part: (-part.grade, -self._weight(part)))[:_MOST_SECTIONS]:
                if self._is_enough([*moved, part]):
                    return self._split_of([*moved, self._least_of(part, moved)])
                moved.append(part)
        return _Split()

    def _sections(self) -> list[_Part]:
        text, first = self._index.text, self._after_title()
        headings = [heading for heading in self._index.headings if heading.start >= first]
        starts = set(self._starts)
        headings = [heading for heading in headings if heading.start in starts]
        level = min((heading.level for heading in headings), default=0)
        tops = [heading for heading in headings if heading.level == level]
        ends = [*(heading.start for heading in tops), len(text)]
        stretches = graded_stretches(self._index, headings)
        apart = [(stretch.heading.start, stretch.end) for stretch in stretches]
        parts = self._parts("", first, ends[0], apart)
        for heading, end in zip(tops, ends[1:], strict=True):
            parts += self._parts(heading.text, heading.end, end, apart)
        for heading, end, grade in stretches:
            parts += (
                _Part(one.title, one.cuts, grade) for one in self._parts(heading.text, heading.end, end)
            )
        return [part for part in parts if text.count("\n", part.cuts[0], part.cuts[-1]) > 2]

    def _after_title(self) -> int:
        """The title and the paragraph under it stay."""
        index = self._index
        title = (
            index.headings[0] if index.headings and self._starts[:1] == [index.headings[0].start] else None
        )
        if not title or (title.level > 1 and len(index.headings) > 1):
            return index.body_start
        below = index.entry_at(self._starts[1]) if len(self._starts) > 1 else None
        if below and below.kind != "item" and below.end - below.start < 400 and not is_label(below):
            return below.end
        return title.end

    def _parts(self, title: str, start: int, end: int, apart: Sequence[tuple[int, int]] = ()) -> list[_Part]:
        """This stretch without what is pinned, and without those of `apart`, which are in order."""
        near = apart[
            bisect_right(apart, start, key=itemgetter(1)) : bisect_left(apart, end, key=itemgetter(0))
        ]
        parts = []
        for last, resume in [*sorted([*self._pinned_within(start, end), *near]), (end, end)]:
            if cuts := self._starts[bisect_left(self._starts, start) : bisect_left(self._starts, last)]:
                parts.append(_Part(title, [*cuts, last]))
            start = max(start, resume)
        return parts

    def _pinned_within(self, start: int, end: int) -> list[tuple[int, int]]:
        return [edges for edges in self._pinned if edges[0] < end and start < edges[1]]

    def _blocks_around(self, span: Span) -> tuple[int, int]:
        first, last = bisect_right(self._starts, span.start), bisect_left(self._starts, span.end)
        end = self._starts[last] if last < len(self._starts) else len(self._index.text)
        return self._starts[first - 1] if first else 0, end

    def _weight(self, part: _Part) -> float:
        text = self._index.text
        return text.count("\n", part.cuts[0], part.cuts[-1]) / self._index.line_count + (
            part.cuts[-1] - part.cuts[0]
        ) / len(text)

    def _least_of(self, part: _Part, moved: list[_Part]) -> _Part:
        if part.title in OWN_HEADINGS or (part.title and len(part.cuts) <= _DIVISIBLE):
            return part
        sizes = range(2, len(part.cuts) + 1)
        size = sizes[
            bisect_left(
                sizes, True, key=lambda n: self._is_enough([*moved, _Part(part.title, part.cuts[:n])])
            )
        ]
        # A heading is not parted from its text, nor left to claim the text of the one before it.
        headings = {heading.start for heading in self._index.headings}
        if not headings.isdisjoint(part.cuts[:size]):
            size = next(
                (
                    n
                    for n in range(size, min(size + _DIVISIBLE, len(part.cuts)))
                    if part.cuts[n - 1] in headings
                ),
                size,
            )
        # A list moves whole with the sentence that introduces it, which would else stand twice.
        while size < len(part.cuts) and (lead_in := self._lead_in(part.cuts[0], part.cuts[size - 1])):
            if is_label(lead_in):
                break
            size += 1
        return _Part(part.title, part.cuts[:size])

    def _is_enough(self, parts: list[_Part]) -> bool:
        return self._fits(apply_edits(self._index, self._split_of(parts).edits))

    def _split_of(self, parts: list[_Part]) -> _Split:
        split, text = _Split(), self._index.text
        for part in parts:
            title = redact(part.title) or ("较早的条目" if is_chinese(self._index) else "Earlier entries")
            pointers = []
            for start, end in pairwise(self._file_edges(part)):
                name = self._free_name(title, start, end, split)
                split.topics[name] = f"# {title}\n\n{self._moved_text(start, end, name)}\n"
                pointers.append(self._pointer(title, name, start, end))
            kept_end = part.cuts[0] + len(text[part.cuts[0] : part.cuts[-1]].rstrip("\n"))
            left = "\n\n".join(["\n".join(pointers), *self._still_needed(part)])
            split.edits.append(Edit(part.cuts[0], kept_end, left + self._gap_after(kept_end, left)))
        return split

    def _still_needed(self, part: _Part) -> Iterator[str]:
        """What moves, and yet gives meaning to the text that stays: its headings, lead-in or table header."""
        index, start, end = self._index, part.cuts[0], part.cuts[-1]
        yield from (link.raw for link in self._definitions(start, end, index.text[:start] + index.text[end:]))
        heading, below = last_from(index.headings, end), index.entry_at(end)
        is_at_a_heading = bool(heading and heading.start == end)
        if not below and not is_at_a_heading and not covering(index.rows, end):
            return
        around = index.derived(section_paths)[heading] if heading else ()
        yield from (one.raw for one in around if start <= one.start < end)
        if is_at_a_heading:
            return
        if lead_in := self._lead_in(start, end):
            yield lead_in.raw
        if not below and (header := self._header_of(end)) < index.line_of(end):
            yield index.line_span(header, header + 1).raw

    def _lead_in(self, start: int, end: int) -> Entry | None:
        """The paragraph in this stretch above the list or table that goes on at its end."""
        index = self._index
        paragraph, heading = last_from(self._paragraphs, end - 1), last_from(index.headings, end)
        if not paragraph or paragraph.start < max(start, heading.start if heading else 0):
            return None
        below = index.entry_at(end)
        return paragraph if (below.kind == "item" if below else covering(index.rows, end)) else None

    @cached_property
    def _paragraphs(self) -> list[Entry]:
        return [entry for entry in self._index.entries if entry.kind != "item"]

    def _header_of(self, offset: int) -> int:
        """The first line of the table that holds this row."""
        return self._headers[bisect_right(self._headers, self._index.line_of(offset)) - 1]

    @cached_property
    def _headers(self) -> list[int]:
        lines = {row.line for row in self._index.rows}
        return sorted(line for line in lines if line - 1 not in lines)

    def _definitions(self, start: int, end: int, user: str) -> list[Link]:
        """The link definitions in this stretch to which that text refers."""
        found = (
            link for link in self._index.links if link.kind == "definition" and start <= link.start < end
        )
        return [link for link in found if f"[{link.label}]" in user]

    def _gap_after(self, offset: int, above: str) -> str:
        """A paragraph right under the pointer would become part of it."""
        is_joined = re.match(r"\n[^\n#*+-]", self._index.text[offset : offset + 2])
        return "\n" if is_joined and not above.endswith("|") else ""

    def _file_edges(self, part: _Part) -> list[int]:
        edges, line_of = [part.cuts[0]], self._index.line_of
        while edges[-1] < part.cuts[-1]:
            by_lines = bisect_right(part.cuts, line_of(edges[-1]) + _TOPIC_LINES, key=line_of)
            last = min(by_lines, bisect_right(part.cuts, edges[-1] + self._topic_size)) - 1
            edges.append(part.cuts[max(last, bisect_right(part.cuts, edges[-1]))])
        return edges

    @cached_property
    def _topic_size(self) -> int:
        """In characters."""
        return len(self._index.text) * _TOPIC_TOKENS // max(1, estimate_tokens(self._index.text))

    def _pointer(self, title: str, name: str, start: int, end: int) -> str:
        """It names what the file holds, so that an agent knows when to open it."""
        index = self._index
        about = [heading.text for heading in index.headings if start <= heading.start < end]
        about = about or [link.label for link in self._links if start <= link.start < end]
        labels = (re.sub(r"[\[\]`<>]", "", redact(label)) for label in about[:4])
        topics = ", ".join(
            dict.fromkeys(shorten(label, 40, placeholder="") or label[:30] for label in labels)
        )
        label = re.sub(r"[\[\]]", "", title)[:80]
        return f"- [{label}]({name})" + (f" — {topics}{'…' * (len(about) > 4)}" if topics else "")

    def _free_name(self, title: str, start: int, end: int, split: _Split) -> str:
        has_links = any(start <= link.start < end for link in self._links)
        # Beside the index, relative links need no change.
        folder = "topics" if self._index.layout == "dsh" and not has_links else ""
        if self._index.location.store.only_folders:
            folder = "memory"
        slug = "-".join(re.findall(r"[^\W\d_]+", title.lower()))[:_LONGEST_NAME].strip("-") or "notes"
        # These names mean something to a host.
        slug += "-notes" * (slug in ("memory", "agents", "claude", "user", "soul", "identity", "readme"))
        names = (f"{folder}/{slug}{f'-{n}' if n > 1 else ''}.md".lstrip("/") for n in count(1))
        beside = os.path.dirname(self._index.path)
        return next(
            name
            for name in names
            if name not in split.topics and not os.path.lexists(os.path.join(beside, name))
        )

    def _moved_text(self, start: int, end: int, name: str) -> str:
        text = self._index.text
        others = (self._definitions(*edges, text[start:end]) for edges in ((0, start), (end, len(text))))
        stretches = [(start, end), *((link.start, link.end) for links in others for link in links)]
        return "\n\n".join(self._rebased(*stretch, name) for stretch in stretches)

    def _rebased(self, start: int, end: int, name: str) -> str:
        text, pieces = self._index.text, []
        for link in self._links if "/" in name else ():
            if start <= link.start < end and not link.target.startswith(("/", "~")):
                target = text.index(link.target, link.start + len(link.label))
                pieces += [text[start:target], "../"]
                start = target
        return "".join([*pieces, text[start:end]]).rstrip("\n")
