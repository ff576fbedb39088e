"""A file's statements: its entries, with a paragraph of one sentence a line taken line by line."""

import re
from collections.abc import Iterator

from memlint.documents.document import Document
from memlint.documents.entries import Entry, fingerprint
from memlint.documents.lists import is_label
from memlint.documents.spans import Heading, last_from, section_paths

KEYED = ("decision:", "constraint:", "open_question:", "decision：", "constraint：", "open_question：")
_SENTENCE_ENDS = tuple(".。!！?？;；)）")
# A shorter line that the next one follows was ended on purpose, not wrapped.
_WRAP_WIDTH = 50
_LEAD_IN_REACH = 60
_SHORT_FIELD = 5


class Statements:
    """Those that people wrote: what a program generated is a copy by design."""

    def __init__(self, document: Document) -> None:
        entries = document.entries
        if document.generated:
            entries = [entry for entry in entries if not entry.generated]
        text = document.text
        self.entries: list[Entry] = []
        for entry in entries:
            if entry.kind == "paragraph" and text.find("\n", entry.start, entry.end) >= 0:
                self.entries += _by_line(entry)
            else:
                self.entries.append(entry)
        self.facts = [entry.annotations.fact for entry in self.entries]
        self.fingerprints = [*map(fingerprint, self.facts)]
        #: The position of the first statement with each fingerprint.
        self.first = dict(zip(reversed(self.fingerprints), range(len(self.entries) - 1, -1, -1), strict=True))


def is_keyed(entry: Entry) -> bool:
    return entry.fact[:15].lower().replace("*", "").startswith(KEYED)


def lead_in(entry: Entry) -> Entry | None:
    """The item that this one is nested in, or the label above its list."""
    entries, heading = entry.document.entries, entry.heading
    above = last_from(entries, entry.start - 1)
    for _ in range(_LEAD_IN_REACH):
        if not above or (heading and above.start < heading.start):
            break
        if above.indent < entry.indent:
            return above
        if above.kind != "item":
            return above if is_label(above) and entry.kind == "item" else None
        above = last_from(entries, above.start - 1)
    return None


def heading_path(entry: Entry) -> tuple[str, ...]:
    """The titles of the sections that hold the entry, in lower case, the outermost first."""
    heading = entry.heading
    return entry.document.derived(_heading_paths)[heading] if heading else ()


def is_fragment(entry: Entry) -> bool:
    """A field or a few words, which mean little without the heading above them."""
    fact = entry.fact.replace("：", ": ").replace("*", "")
    label, colon, value = fact.partition(": ")
    if colon and _length(label) <= 3:
        return _length(value) < _SHORT_FIELD
    return _length(fact) < 3


def _length(text: str) -> float:
    """In words, of which a Chinese one has about two characters."""
    others, chinese = (text, 0) if text.isascii() else re.subn(r"[^\W\x00-\xff]", " ", text[:200])
    return len(others.split()) + chinese / 2


def _heading_paths(document: Document) -> dict[Heading, tuple[str, ...]]:
    titles = {heading: heading.text.lower() for heading in document.headings}
    return {
        heading: tuple(map(titles.__getitem__, path)) for heading, path in section_paths(document).items()
    }


def _by_line(paragraph: Entry) -> Iterator[Entry]:
    document, start, offset = paragraph.document, paragraph.start, paragraph.start
    above = ""
    for line in paragraph.raw.split("\n"):
        if above and _opens_statement(above, line):
            yield Entry(document, start, offset - 1, "paragraph", paragraph.indent, start)
            start = offset
        above, offset = line, offset + len(line) + 1
    yield Entry(document, start, paragraph.end, "paragraph", paragraph.indent, start)


def _opens_statement(above: str, line: str) -> bool:
    if line[:1].islower() or line[:1] in ("", " "):
        return line.startswith(KEYED) or line == above
    return above.endswith(_SENTENCE_ENDS) or (
        len(above) < _WRAP_WIDTH and not above.endswith((",", "，", ":", "：", "、"))
    )
