"""Text in, structure out: frontmatter, entries, links and blocks, each with its exact place."""

from memlint.documents.commands import Command
from memlint.documents.document import Document
from memlint.documents.edits import Edit, append_edit, apply_edits
from memlint.documents.entries import Entry
from memlint.documents.liveness import is_live
from memlint.documents.names import find_names, is_compound
from memlint.documents.paths import PathReference
from memlint.documents.references import references
from memlint.documents.spans import Block, Heading, Hit, Span, covering
from memlint.documents.values import StatedValue, stated_counts, stated_ports, stated_values

__all__ = [
    "Block",
    "Command",
    "Document",
    "Edit",
    "Entry",
    "Heading",
    "Hit",
    "PathReference",
    "Span",
    "StatedValue",
    "append_edit",
    "apply_edits",
    "covering",
    "find_names",
    "is_compound",
    "is_live",
    "references",
    "stated_counts",
    "stated_ports",
    "stated_values",
]
