"""From a path to text, or to a clear reason why not."""

import os
import re
import stat

from memlint.errors import UnreadableError

MAX_BYTES = 32 * 1024 * 1024
MAX_LINES = 1_000_000
_CONTROL = rb"[\x01-\x06\x0e-\x1a\x1c-\x1f]"
_SPLIT_IT = "No agent can load this much. Split it, or move it out of memory."
_SAVE_AS_UTF8 = "Agents read memory as UTF-8. Save the file again with that encoding."


def read_text(path: str) -> str:
    """A file's text, BOM and line ends included. Type and size are checked before it is opened."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("not a regular file", "Replace it with a text file, or exclude it.")
        check_size(status.st_size)
        with open(path, "rb", buffering=0) as file:
            return within_line_limit(decode(file.read()))
    except OSError as error:
        reason = (error.strerror or "cannot be opened").lower()
        raise UnreadableError(reason, "Repair the link or the permissions, or exclude the file.") from error


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UnreadableError(f"{size:,} bytes is past the limit of {MAX_BYTES >> 20} MiB", _SPLIT_IT)


def within_line_limit(text: str) -> str:
    if len(text) > MAX_LINES and (lines := text.count("\n")) > MAX_LINES:
        raise UnreadableError(f"{lines:,} lines is past the limit of {MAX_LINES:,}", _SPLIT_IT)
    return text


def decode(data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        raise UnreadableError("not UTF-8", _SAVE_AS_UTF8, data.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UnreadableError("holds NUL bytes, so it is binary or UTF-16", _SAVE_AS_UTF8, line)
    return text


def is_binary(path: str) -> bool:
    """By its first bytes. Text in a wrong encoding, or with stray NULs, is not: it has to be reported."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        head = file.read(8000)
    if head.startswith(b"%PDF") or head.startswith(b"ustar", 257):
        return True
    is_text = head.startswith((b"\xff\xfe", b"\xfe\xff")) or (
        head.strip(b"\0") and not re.search(_CONTROL, head)
    )
    return b"\0" in head and not is_text


def text_or_nothing(path: str) -> str:
    """For a file that only gives context to the one at hand."""
    try:
        return read_text(path)
    except UnreadableError:
        return ""
