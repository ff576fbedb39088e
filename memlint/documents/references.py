"""What a document points at in its project: paths, names in the code, and commands."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from memlint.documents.commands import Command, find_commands, inside
from memlint.documents.paths import PathReference, find_paths
from memlint.documents.spans import Span

if TYPE_CHECKING:
    from memlint.documents.document import Document


class References:
    """Each list is in order of appearance, and is worked out when it is first asked for."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def code(self) -> list[Span]:
        """What stands in code spans, without the backticks."""
        return [inside(span) for span in self._document.code_spans]

    @cached_property
    def commands(self) -> list[Command]:
        return find_commands(self._document)

    @cached_property
    def paths(self) -> list[PathReference]:
        return find_paths(self._document, self.commands)


def references(document: Document) -> References:
    return document.derived(References)
