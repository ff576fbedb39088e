"""Text between two marker lines, which a program replaces while all else stays."""

from collections.abc import Iterator

from memlint.documents.document import Document
from memlint.documents.edits import Edit, append_edit, apply_edits
from memlint.documents.entries import folded
from memlint.documents.inline import Marker
from memlint.documents.spans import Span
from memlint.errors import MemlintError


def broken_markers(document: Document) -> Iterator[tuple[Marker, str]]:
    """The markers that have no partner, each with what is wrong."""
    waiting: dict[str, Marker] = {}
    for marker in document.markers:
        opening = waiting.pop(marker.name, None)
        if marker.opens:
            waiting[marker.name] = marker
        if marker.opens and opening:
            yield opening, f"the {marker.name} block starts again before it ends"
        elif not marker.opens and not opening:
            yield marker, f"the {marker.name} block ends without a start"
    for marker in waiting.values():
        yield marker, f"the {marker.name} block never ends"


def block_content(document: Document, name: str) -> Span | None:
    """The lines between the one pair of markers. A broken or doubled pair is refused."""
    markers = [marker for marker in document.markers if marker.name == name]
    faults = [(marker.line, problem) for marker, problem in broken_markers(document) if marker.name == name]
    faults += [(marker.line, f"there is a second {name} block") for marker in markers[2:3]]
    if fence := open_fence(document):
        faults += [] if len(markers) == 2 else [(fence.line, "this code fence never ends")]
    if faults:
        line, problem = min(faults)
        raise MemlintError(f"{document.path}:{line}: {problem}; repair it first")
    return document.span(markers[0].end + 1, markers[1].start) if markers else None


def with_block(document: Document, name: str, content: str) -> str:
    """The stored text with these lines in the block, which is added at the end if there is none."""
    if old := block_content(document, name):
        return apply_edits(document, [Edit(old.start, old.end, content)])
    gap = "\n" if document.text.strip() and not document.text.endswith("\n\n") else ""
    return apply_edits(
        document, [append_edit(document, f"{gap}<!-- {name}:start -->\n{content}<!-- {name}:end -->")]
    )


def open_fence(document: Document) -> Span | None:
    """A code fence that would swallow whatever is appended."""
    last = document.fences[-1] if document.fences else None
    return last if last and not last.closed and not document.text[last.end :].strip() else None


def open_block(document: Document) -> Span | None:
    """That, or a generated block or a comment on a line of its own that never ends."""
    comments = (comment for comment in document.comments if comment.column == 1)
    return open_fence(document) or next(
        (one for one in (*document.generated, *comments) if not one.closed), None
    )


def inert(text: str) -> str:
    """Text as one line that can open or close no comment, and so forge no marker."""
    return without_markers(folded(text))


def without_markers(line: str) -> str:
    if "<" in line:
        line = line.replace("<!--", "&lt;!--")
    return line.replace("-->", "--&gt;").replace("mem-context>", "mem-context&gt;") if ">" in line else line
