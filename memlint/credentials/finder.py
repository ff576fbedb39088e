"""Runs the detectors. Each has a cheap gate, and is imported only for a text that passes it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib import import_module
from itertools import islice

from memlint.credentials.gates import GATES
from memlint.credentials.secret import Secret
from memlint.patterns import compile_pattern, find_matches, matching

REDACTED = "[redacted]"
# RE2 builds a state for each mix of partial matches. Kept apart, words and shapes need a fifth as many.
_SHAPES = tuple(GATES[name] for name in ("shapes", "library", "random_tokens"))
_LINE_NUMBER = r"\n *\d+(?:: |→|\t)"
_WORDS = (_LINE_NUMBER, *(gate for gate in GATES.values() if gate not in (*_SHAPES, GATES["tables"])))
_SHORTEST_WITH_A_SECRET = 6
#: The kinds that only their context gives away. Each costs a pass over the text.
_LABELLED, _MOST_FOLLOWED = ("pass", "secret", "key or", "token", "bearer"), 100


def find_secrets(text: str, utf8: bytes | None = None) -> list[Secret]:
    """Sorted and disjoint. `utf8` is the same text, where the caller has it encoded."""
    if len(text) < _SHORTEST_WITH_A_SECRET:
        return []
    if "\xa0" in text:
        text, utf8 = text.replace("\xa0", " "), None
    # A lone surrogate becomes one "?", so offsets hold.
    utf8 = utf8 or text.encode(errors="replace")
    passed = matching(_WORDS, utf8) + matching(_SHAPES, utf8)
    if _LINE_NUMBER in passed:
        # Tools number the lines of a file that they show, which would part a value from its header.
        return find_secrets(
            re.sub(_LINE_NUMBER, lambda number: "\n".ljust(len(number[0])), text, flags=re.ASCII)
        )
    if "|" in text and compile_pattern(GATES["tables"]).search(utf8):
        passed.append(GATES["tables"])
    if not passed:
        return []
    found: list[Secret] = []
    for name, gate in GATES.items():
        if gate in passed:
            spans = ((start, end) for start, end, _ in find_matches(gate, utf8))
            found += import_module(f"memlint.credentials.{name}").detect(text, spans)
    return _merged([*found, *_repeats(text, found)])


def _repeats(text: str, secrets: list[Secret]) -> Iterator[Secret]:
    """A password is one wherever it stands again, with or without its label."""
    values = {
        text[one.start : one.end]: one for one in secrets if not one.weak and one.kind.startswith(_LABELLED)
    }
    for value, secret in islice(values.items(), _MOST_FOLLOWED):
        is_a_word = value.replace("-", "").replace("_", "", 1).isalpha() or value.isdigit()
        may_be_in_a_name = value.isalnum() and value.islower() and len(value) < 12
        if len(value) >= (16 if is_a_word else 6):
            start = text.find(value)
            while start >= 0:
                end = start + len(value)
                if not (may_be_in_a_name and _is_in_a_name(text, start, end)):
                    yield Secret(start, end, secret.kind)
                start = text.find(value, end)


def _is_in_a_name(text: str, start: int, end: int) -> bool:
    """An escape, such as `%3A` or `\\n`, and the underscores of emphasis are no part of a name."""
    before = re.sub(r"%[0-9A-Fa-f]{2}|\\[nrt]", " ", text[max(0, start - 4) : start])
    return bool(re.search(r"[A-Za-z0-9]_*\Z", before) or re.match(r"_*[A-Za-z0-9]", text[end : end + 3]))


def redact(text: str) -> str:
    """The text with `[redacted]` in place of each secret."""
    return redact_spans(text, find_secrets(text), 0, len(text))


def redact_spans(text: str, secrets: Sequence[Secret], start: int, end: int) -> str:
    """`text[start:end]` without these secrets, which may reach past either end."""
    pieces = []
    for secret in secrets:
        pieces += [text[start : max(start, secret.start)], REDACTED]
        start = secret.end
    return "".join([*pieces, text[start:end]])


def _merged(secrets: Iterable[Secret]) -> list[Secret]:
    """Overlapping secrets become one. Of those that start together, the first detector's name stays."""
    merged: list[Secret] = []
    for secret in sorted(secrets, key=lambda secret: secret.start):
        if merged and secret.start < merged[-1].end:
            merged[-1].end = max(merged[-1].end, secret.end)
            merged[-1].weak &= secret.weak or secret.kind == merged[-1].kind
        else:
            merged.append(secret)
    return merged
