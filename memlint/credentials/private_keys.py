"""Private keys, from the header to the last line. A header with no key under it is only a mention."""

import re
from binascii import a2b_base64
from collections.abc import Iterator

from memlint.credentials.secret import Secret, Spans, detector
from memlint.credentials.values import is_random

# Keys are pasted into lists, quotes and JSON strings, and folded onto one line.
_GAP = r"""(?:[\s>"'`,|#*]|\\+[rn]|<br>|[-+] )"""
_HEADER_REST = r"(?: BLOCK)? ?-{4,5}"
_FIELDS = rf"(?:{_GAP}++(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{{0,120}}+)*+"
_LINE = r"[A-Za-z0-9+/=]"
_FOOTER = r"-{4,5} ?END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_PIECE = rf"{_GAP}*+({_LINE}++|\.\.\.|…)"
_LAST_LINE = rf"(?:{_GAP}*+{_LINE}++)?(?:{_GAP}*+={_LINE}{{4}})?{_GAP}*+{_FOOTER}"
_ENCODED_PEM = "LS0tLS1CRUdJTi"
_SHORTEST_BARE_KEY = 60


@detector(r"-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY|Private-Lines: ")
def block(text: str, spans: Spans) -> Iterator[Secret]:
    end = 0
    for start, after_header in spans:
        if start >= end and (end := _end_of_block(text, after_header)) > after_header:
            yield Secret(start, end, "private key")


@detector(rf"{_ENCODED_PEM}|b3BlbnNzaC1rZXktdjE|\bMII[\w+/]{{3}}IBA[AD]")
def without_header(text: str, spans: Spans) -> Iterator[Secret]:
    end = 0
    for start, _ in spans:
        if start >= end and (end := _end_of_body(text, start)) - start >= _SHORTEST_BARE_KEY:
            if not _encodes_something_public(text, start):
                yield Secret(start, end, "private key")


def _end_of_block(text: str, after_header: int) -> int:
    body = _match_end(rf"(?:{_HEADER_REST}|\d+){_FIELDS}", text, after_header)
    first = re.compile(rf"{_GAP}*+({_LINE}{{16,}}+)").match(text, body)
    if not first or len(set(first[1])) < 6:
        return after_header
    end = _end_of_body(text, first.end())
    return max(end, _match_end(_LAST_LINE, text, end))


def _end_of_body(text: str, end: int) -> int:
    """A key may be cut off, so it ends before the first word, path or commit id, wherever a footer stands."""
    while piece := re.compile(_PIECE).match(text, end):
        value = piece[1]
        is_random_line = is_random(value, 5, 0.65) and not re.fullmatch("[0-9a-f]+", value)
        # A short line is the key's only where no blank line, bullet or heading stands before it.
        is_attached = not re.search(r"\n\s*\n|[-#*+] ", text[end : piece.start(1)])
        is_rest = is_attached and (is_random_line or value.endswith(("=", "...", "…")))
        if not (is_rest or (is_random_line and len(value) >= 20)):
            break
        end = piece.end()
    return end


def _encodes_something_public(text: str, start: int) -> bool:
    head = text[start : start + 56]
    return head.startswith(_ENCODED_PEM) and not (head.isalnum() and b"PRIVATE" in a2b_base64(head))


def _match_end(pattern: str, text: str, start: int) -> int:
    match = re.compile(pattern).match(text, start)
    return match.end() if match else start
