"""Text in, structure out: frontmatter, entries, links and blocks, each with its exact place."""

from memlint.documents.document import Document
from memlint.documents.edits import Edit, append_edit, apply_edits
from memlint.documents.entries import Entry
from memlint.documents.spans import Block, Heading, Hit, Span

__all__ = [
    "Block",
    "Document",
    "Edit",
    "Entry",
    "Heading",
    "Hit",
    "Span",
    "append_edit",
    "apply_edits",
]
