"""Passwords that stand apart from the word: in a list under it, in the next field, or as a phrase."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memlint.credentials.keys import NOT_SECRET, is_key
from memlint.credentials.secret import Secret, Spans, detector, line_before
from memlint.credentials.wording import PASSWORD_WORD, Look, Value, is_passphrase, look_of, password

_MOST_ITEMS = 40
_ITEM = r"\s*(?:[-*+]|\d+\.) (?:([^:：\n]{1,60})[:：]\** *(?:[\w.@-]+ / )?)?"
_NAMES_SOMETHING_ELSE = (
    r"(?i)\b(?:id|uuid|commit|sha\d*|hash|fingerprint|digest|checksum|item|file|version|arn|serial)\W*$"
    r"|(?:编号|指纹|提交|哈希|版本)\W*$"
)
_PHRASE = r"""\** *["'`]?([a-z0-9]+(?: [a-z0-9]+){2,23})["'`.]?[ \t]*(?:[(（]|\n|$)"""


@detector(r"""(?i)(?:password|_pass|_pwd|secret)["']?\n +value:""")
def next_field(text: str, spans: Spans) -> Iterator[Secret]:
    for _, end in spans:
        if (value := Value(text, end + 1)).stands_alone:
            yield from value.as_password(Look.PLAIN)


@detector(r"(?i)(?:(?:pass|seed |recovery )phrase|mnemonic|助记词)\**[:：]")
def phrase(text: str, spans: Spans) -> Iterator[Secret]:
    for start, end in spans:
        words = re.compile(_PHRASE).match(text, end, start + 300)
        # A wallet's phrase has twelve words or more.
        fewest = 3 if text[start] in "pP" else 12
        if words and len(words[1].split()) >= fewest and is_passphrase(words[1]):
            yield Secret(*words.span(1), "passphrase")


@detector(rf"(?i)(?:(?:{PASSWORD_WORD})s?|api[ _-]?keys|tokens|secrets|密钥)\**[:：]?\** *\n")
def under_a_title(text: str, spans: Spans) -> Iterator[Secret]:
    for start, end in spans:
        lead, title = line_before(text, start, 60), text[start:end]
        if len(lead.strip("#-* ").split()) <= 3 and not re.search(NOT_SECRET, lead + title):
            yield from _in_list(text, end, of_keys=not re.match(f"(?i){PASSWORD_WORD}", title))


def _in_list(text: str, offset: int, of_keys: bool) -> Iterator[Secret]:
    for _ in range(_MOST_ITEMS):
        if not (item := re.compile(_ITEM).match(text, offset, offset + 200)):
            return
        value, label = Value(text, item.end()), item[1] or ""
        if value.stands_alone:
            if not of_keys and _is_a_password(value, label):
                yield password(text, value.start, value.end)
            elif of_keys and _is_a_key(value, label):
                yield Secret(value.start, value.end, "key or token")
        if (offset := text.find("\n", item.end())) < 0:
            return


def _is_a_key(value: Value, label: str) -> bool:
    is_something_else = re.search(NOT_SECRET, label) or re.search(_NAMES_SOMETHING_ELSE, label)
    return len(value.text) >= 20 and is_key(value.text, surely=False) and not is_something_else


def _is_a_password(value: Value, label: str) -> bool:
    """With no label, an item may as well be a branch, a person or a standard."""
    is_likely = label or re.fullmatch(r"\w+\W?", value.text)
    if not label and re.fullmatch(r"@[\w-]+", value.text):
        return False
    return value.is_odd and look_of(value.text) >= (Look.MIXED if is_likely else Look.STRONG)
