"""Runs the detectors. Each has a cheap gate, and is imported only for a text that passes it."""

from __future__ import annotations

import re
from importlib import import_module

from memlint.credentials.gates import GATES
from memlint.credentials.secret import Secret, merged
from memlint.patterns import compile_pattern, find_matches, matching

# RE2 builds a state for each mix of partial matches. Kept apart, words and shapes need a fifth as many.
_SHAPES = tuple(GATES[name] for name in ("shapes", "library", "random_tokens"))
_LINE_NUMBER = r"\n *\d+(?:: |→|\t)"
_WORDS = (_LINE_NUMBER, *(gate for gate in GATES.values() if gate not in (*_SHAPES, GATES["tables"])))
_SHORTEST_WITH_A_SECRET = 6


def detect(text: str, utf8: bytes | None = None) -> list[Secret]:
    """The secrets that their own shape or context gives away, sorted and disjoint."""
    if len(text) < _SHORTEST_WITH_A_SECRET:
        return []
    if "\xa0" in text:
        text, utf8 = text.replace("\xa0", " "), None
    # A lone surrogate becomes one "?", so offsets hold.
    utf8 = utf8 or text.encode(errors="replace")
    passed = matching(_WORDS, utf8) + matching(_SHAPES, utf8)
    if _LINE_NUMBER in passed:
        # Tools number the lines of a file that they show, which would part a value from its header.
        return detect(re.sub(_LINE_NUMBER, lambda number: "\n".ljust(len(number[0])), text, flags=re.ASCII))
    if "|" in text and compile_pattern(GATES["tables"]).search(utf8):
        passed.append(GATES["tables"])
    if not passed:
        return []
    found: list[Secret] = []
    for name, gate in GATES.items():
        if gate in passed:
            spans = ((start, end) for start, end, _ in find_matches(gate, utf8))
            found += import_module(f"memlint.credentials.{name}").detect(text, spans)
    return merged(found)
