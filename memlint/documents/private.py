"""The text that a user keeps to themselves with `<private>`."""

import re

from memlint.documents.document import Document
from memlint.documents.spans import Span

_TAG = r"(?i)<(/?)private(?:\s[^<>]*)?>"


def private_ranges(text: str) -> list[tuple[int, int]]:
    """The outermost elements, tags included. One that never ends takes the rest of the text."""
    ranges, depth = [], 0
    for tag in re.finditer(_TAG, text):
        if not depth:
            ranges.append((tag.start(), tag.end() if tag[1] else len(text)))
        elif depth == 1 and tag[1]:
            ranges[-1] = (ranges[-1][0], tag.end())
        depth = max(0, depth + (-1 if tag[1] else 1))
    return ranges


def private_spans(document: Document) -> list[Span]:
    return [document.span(*ends) for ends in private_ranges(document.text)]
