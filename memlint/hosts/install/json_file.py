"""Changes a JSON file in place: what is not added or removed keeps every byte."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from memlint.documents import Document, Edit, apply_edits
from memlint.errors import MemlintError
from memlint.json_text import parse_json, value_at
from memlint.reading import text_or_nothing

_STRING_OR_COMMENT = re.compile(r'(?s)("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)')
_GAP = re.compile(r"[\s,:]*")


def read_object(path: str, comments: bool = False) -> dict[str, Any]:
    return _object(_code(Document(text_or_nothing(path)).text, comments))


def edit_json(change: Callable[[dict[str, Any]], None], stored: str, comments: bool = False) -> str:
    """An object that is left empty is no file."""
    document = Document(stored)
    code = _code(document.text, comments)
    old = _object(code)
    change(new := deepcopy(old))
    if new == old:
        return stored
    if not new and code == document.text:
        return ""
    source = _Source(document.text, code)
    if not code.strip():
        return apply_edits(document, [Edit(len(code), len(code), source.dumped(new, "\n") + "\n")])
    start, end = code.index("{"), code.rindex("}") + 1
    return apply_edits(document, source.edits(start, end, old, new, "\n"))


def _code(text: str, comments: bool) -> str:
    """The text with spaces for its comments."""
    return (
        _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
        if comments
        else text
    )


def _object(code: str) -> dict[str, Any]:
    value = parse_json(code.rstrip() or "{}", "an object", "it")
    if not isinstance(value, dict):
        raise MemlintError("it is not a JSON object")
    return value


class _Member(NamedTuple):
    #: In a list, the position.
    key: Any
    start: int
    value_start: int
    end: int


class _Source:
    def __init__(self, text: str, code: str) -> None:
        self._text = text
        self._code = code
        indent = re.search(r'\n([ \t]+)"', code)
        self._indent = indent[1] if indent else "  "

    def dumped(self, value: object, lead: str) -> str:
        """`lead` is the white space before the value's member: a line break and a margin, or neither."""
        text = json.dumps(value, indent=self._indent if "\n" in lead else None, ensure_ascii=False)
        # Half of a surrogate pair can only be written as an escape.
        return text.encode(errors="backslashreplace").decode().replace("\n", lead)

    def edits(self, start: int, end: int, old: Any, new: Any, lead: str) -> Iterator[Edit]:
        """What turns the value between `start` and `end` from `old` into `new`."""
        if old is new or old == new:
            return
        members = (
            list(self._members(start)) if type(old) is type(new) and isinstance(old, dict | list) else []
        )
        pairs, added = _paired(old, new) if members else ({}, [])
        if not pairs:
            yield Edit(start, end, self.dumped(new, lead))
            return
        # Of two members with one key, the last counts.
        for member in {member.key: member for member in members if member.key in pairs}.values():
            inner = self._lead(member)
            yield from self.edits(member.value_start, member.end, old[member.key], pairs[member.key], inner)
        yield from self._removals(members, pairs)
        lead = self._lead(members[-1])
        for key, value in added:
            name = "" if key is None else f"{self.dumped(key, '')}: "
            yield Edit(members[-1].end, members[-1].end, f",{lead}{name}{self.dumped(value, lead)}")

    def _removals(self, members: list[_Member], kept: dict[Any, Any]) -> Iterator[Edit]:
        """A member goes with the comma before it, or at the front with the one after it. Comments stay."""
        first_kept = next(number for number, member in enumerate(members) if member.key in kept)
        for number, member in enumerate(members):
            if member.key not in kept:
                is_leading = number < first_kept
                gap = (
                    (member.end, members[number + 1].start)
                    if is_leading
                    else (members[number - 1].end, member.start)
                )
                between, comma = self._text[slice(*gap)], self._code.index(",", *gap) - gap[0]
                comments = between[:comma] + between[comma + 1 :]
                yield Edit(
                    min(gap[0], member.start), max(gap[1], member.end), comments * bool(comments.strip())
                )

    def _members(self, start: int) -> Iterator[_Member]:
        position, number = self._after_gap(start + 1), 0
        while self._code[position] not in "]}":
            key, value_start = number, position
            if self._code[start] == "{":
                key, key_end = value_at(self._code, position)
                value_start = self._after_gap(key_end)
            end = value_at(self._code, value_start)[1]
            yield _Member(key, position, value_start, end)
            position, number = self._after_gap(end), number + 1

    def _after_gap(self, position: int) -> int:
        return gap.end() if (gap := _GAP.match(self._code, position)) else position

    def _lead(self, member: _Member) -> str:
        start = member.start
        while self._code[start - 1] in " \t":
            start -= 1
        return self._code[start - 1 : member.start] if self._code[start - 1] == "\n" else " "


def _paired(old: Any, new: Any) -> tuple[dict[Any, Any], list[tuple[str | None, Any]]]:
    """The new value of each old member that stays, and the members that come after them."""
    if isinstance(old, dict):
        return {key: new[key] for key in old if key in new}, [
            item for item in new.items() if item[0] not in old
        ]
    if len(old) == len(new):
        return dict(enumerate(new)), []
    pairs: dict[int, Any] = {}
    for position, item in enumerate(old):
        if len(pairs) < len(new) and item == new[len(pairs)]:
            pairs[position] = item
    return pairs, [(None, item) for item in new[len(pairs) :]]
