"""Passwords that stand apart from the word: in a list under it, in the next field, or as a phrase."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from memlint.credentials.gates import PASSWORD_WORD
from memlint.credentials.keys import is_key
from memlint.credentials.secret import Secret, line_before
from memlint.credentials.wording import Look, Value, is_passphrase, look_of, password

_MOST_ITEMS = 40
_ITEM = r"\s*(?:[-*+]|\d+\.) (?:[^:：\n]{1,60}[:：]\** *(?:[\w.@-]+ / )?)?"
_PHRASE = r"""[^:：]*[:：]\** *["'`]?([a-z0-9]+(?: [a-z0-9]+){2,23})["'`.]?[ \t]*(?:[(（]|\n|$)"""


def detect(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Secret]:
    for start, end in spans:
        if text.endswith("value:", 0, end):
            value = Value(text, end + 1)
            if look_of(value.text) >= Look.PLAIN and value.stands_alone:
                yield password(text, value.start, value.end)
        elif not text.endswith("\n", 0, end):
            phrase = re.compile(_PHRASE).match(text, start, start + 300)
            # A wallet's phrase has twelve words or more.
            fewest = 3 if text[start] in "pP" else 12
            if phrase and len(phrase[1].split()) >= fewest and is_passphrase(phrase[1]):
                yield Secret(*phrase.span(1), "passphrase")
        elif len(line_before(text, start, 60).strip("#-* ").split()) <= 3:
            yield from _in_list(text, end, of_keys=not re.match(f"(?i){PASSWORD_WORD}", text[start:end]))


def _in_list(text: str, offset: int, of_keys: bool) -> Iterator[Secret]:
    for _ in range(_MOST_ITEMS):
        if not (item := re.compile(_ITEM).match(text, offset, offset + 200)):
            return
        value = Value(text, item.end())
        if of_keys:
            if value.stands_alone and len(value.text) >= 20 and is_key(value.text, surely=False):
                yield Secret(value.start, value.end, "key or token")
        elif value.stands_alone and value.is_odd and look_of(value.text) >= Look.MIXED:
            yield password(text, value.start, value.end)
        if (offset := text.find("\n", item.end())) < 0:
            return
