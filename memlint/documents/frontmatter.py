"""The `---` block at the very start of a file."""

from __future__ import annotations

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any

from memlint.documents.spans import Span
from memlint.documents.yaml_text import YamlError, load_yaml

if TYPE_CHECKING:
    from memlint.documents.document import Document

MAX_FRONTMATTER_BYTES = 64 * 1024


class Frontmatter(Span):
    """Covers both `---` lines; `content` is what stands between them. YAML is parsed on first use."""

    def __init__(self, document: Document, end: int, content: Span) -> None:
        super().__init__(document, 0, end)
        self.content = content

    @property
    def too_large(self) -> bool:
        return len(self.content.raw.encode()) > MAX_FRONTMATTER_BYTES

    @property
    def fields(self) -> dict[str, Any]:
        """The mapping, with every scalar left a string. Empty where the YAML is no valid mapping."""
        return self._parsed if isinstance(self._parsed, dict) else {}

    @property
    def error(self) -> YamlError | None:
        """Why the YAML cannot be read. Its line counts from the start of `content`."""
        return self._parsed if isinstance(self._parsed, YamlError) else None

    @cached_property
    def _parsed(self) -> object:
        if self.too_large:
            return None
        try:
            return load_yaml(self.content.raw, typed=False)
        except YamlError as error:
            return error


def find_frontmatter(document: Document) -> Frontmatter | None:
    text = document.text
    opening = re.match(r"---[ \t]*\n", text) if text.startswith("---") else None
    closing = opening and re.compile(r"\n---[ \t]*(?![^\n])").search(text, opening.end() - 1)
    if not opening or not closing:
        return None
    return Frontmatter(document, closing.end(), Span(document, opening.end(), closing.start() + 1))
