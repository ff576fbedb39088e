"""Tokens that open with a provider's prefix."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from memlint.credentials.gates import PROVIDERS
from memlint.credentials.secret import Secret
from memlint.credentials.values import is_placeholder, is_random, token_end
from memlint.patterns import compile_pattern

_LONGEST_NAME = 200
_NAMES = list(PROVIDERS)
_PREFIX = "|".join(f"({prefix})" for prefix in PROVIDERS.values())
# Keys that people type to try a tool count too: `sk-abcdefghijklmnop1234`, `sk-test-1234567890`.
_TYPED_BODY = r"(?i)[a-z]{4}\d{8}|\d{8}[a-z]{4}|abcdefgh|1234567890|(?:[a-z]{3}\d{3}){2}"


def detect(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Secret]:
    end = 0
    for start, _ in spans:
        if start < end:
            continue
        start += text[start] == "_"
        prefix = compile_pattern(_PREFIX).match(text[start : start + 80].encode(errors="replace"))
        body_start = start + prefix.end()
        end = token_end(text, body_start)
        body = text[body_start:end]
        if _is_body(text[start:body_start], body) and not is_placeholder(body):
            yield Secret(start, end, _NAMES[prefix.lastindex - 1])
        elif len(body) < _LONGEST_NAME:
            end = body_start


def _is_body(prefix: str, body: str) -> bool:
    """`npm_config_cache` and `sk-learn` are words, and a prefix with no separator opens words too."""
    if prefix.isalnum():
        return is_random(body) and (len(body) >= 30 or not prefix.islower())
    return is_random(body, 6, most_natural=0.65) or re.search(_TYPED_BODY, body[:_LONGEST_NAME]) is not None
