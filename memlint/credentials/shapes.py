"""Tokens that are known by their whole shape."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from memlint.credentials.gates import SHAPES
from memlint.credentials.secret import Secret
from memlint.credentials.values import is_placeholder, token_end, token_start
from memlint.patterns import compile_pattern

_NAMES = list(SHAPES)
_ANY = "|".join(f"({shape})" for shape in SHAPES.values())


def detect(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Secret]:
    end = 0
    for start, matched in spans:
        if start < end:
            continue
        name = _NAMES[compile_pattern(_ANY).match(text[start:matched]).lastindex - 1]
        if name == "AWS key":
            end = matched
        else:
            start, end = token_start(text, start, ".~" * name.startswith("Azure")), token_end(text, matched)
            start += 3 * text.startswith("bot", start)
        if not is_placeholder(text[start:end]):
            yield Secret(start, end, name)
