"""Tells code from comments, by what most programming languages share.

Only the surroundings of a name are read, which is far quicker than to parse each file.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

_REACH = 300
_HASH_COMMENTS = frozenset(
    "py pyi rb rake sh bash zsh fish ps1 psm1 pl r jl ex exs nim gd yml yaml toml ini cfg conf env example "
    "properties tf nix cmake mk txt graphql".split()
)
_DASH_COMMENTS = frozenset("sql lua hs elm".split())
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`"""
_BLOCKS = (("/*", "*/"), ("<!--", "-->"))


class Mention(NamedTuple):
    """A name in a source file: its offset, and the rest of its line on either side."""

    offset: int
    before: str
    after: str


def mentions(name: str, text: str, path: str) -> Iterator[Mention]:
    """Each place where the name stands as a whole word, outside comments and docstrings."""
    start = text.find(name)
    while start >= 0:
        end = start + len(name)
        if not _is_in_a_word(text[start - 1 : start], name) and not _is_in_a_word(text[end : end + 1], name):
            before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
            if not _is_comment(text, start, before, path):
                yield Mention(start, before, text[end : end + _REACH].partition("\n")[0].rstrip())
        start = text.find(name, end)


def line_at(text: str, offset: int) -> int:
    return bisect_right(_line_starts(text), offset)


def lines_of(text: str, first: int, last: int) -> str:
    starts = _line_starts(text)
    return text[starts[max(first, 1) - 1] : starts[last]]


@lru_cache(maxsize=8)
def _line_starts(text: str) -> list[int]:
    return [*accumulate((len(line) + 1 for line in text.split("\n")), initial=0)]


def _is_in_a_word(neighbour: str, name: str) -> bool:
    return (neighbour.isascii() and neighbour.isalnum()) or neighbour == "_" or (neighbour == "-" in name)


def _is_comment(text: str, offset: int, before: str, path: str) -> bool:
    suffix = path.rpartition("/")[2].rpartition(".")[2].lower()
    if suffix in ("py", "pyi", "ex", "jl") and _is_docstring(text, offset):
        return True
    code = re.sub(_STRING, "", before)
    # A quote that is still open holds the name, and any marker after it.
    code = re.split("[\"'`]", code)[0]
    if suffix in _HASH_COMMENTS or "." not in path.rpartition("/")[2][1:]:
        return re.search(r"(?:^|\s)#", code) is not None
    marker = r"(?:^|\s)--" if suffix in _DASH_COMMENTS else r"(?:^|[\s;,{])//"
    return re.search(marker, code) is not None or any(_is_within(text, offset, *each) for each in _BLOCKS)


def _is_within(text: str, offset: int, opening: str, closing: str) -> bool:
    start = text.rfind(opening, max(0, offset - 20 * _REACH), offset)
    # After other characters, `/*` is part of a pattern such as "src/*".
    return start >= 0 and text[start - 1 : start] in " \t\n{(" and text.find(closing, start, offset) < 0


def _is_docstring(text: str, offset: int) -> bool:
    """A string that is assigned or passed on holds a query, a template or a prompt, and counts as code."""
    quotes = _triple_quotes(text)
    if (count := bisect_left(quotes, offset)) % 2 == 0:
        return False
    start = quotes[count - 1]
    lead = text[max(0, start - _REACH) : start].removesuffix("r")
    return not lead.rpartition("\n")[2].strip() and not lead.rstrip().endswith(("(", ",", "="))


@lru_cache(maxsize=8)
def _triple_quotes(text: str) -> list[int]:
    return [match.start() for match in re.finditer('"""', text)]
