"""What the commands share: reading stdin, printing, and common arguments."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

from memlint.engine.masking import harmless
from memlint.errors import MemlintError, UnreadableError
from memlint.reading import MAX_BYTES, decode
from memlint.reports.json import to_json


def read_stdin(what: str) -> str:
    """All of stdin as text. `what` names it in messages: "a write request"."""
    if sys.stdin is None or sys.stdin.isatty():
        raise MemlintError(f"expected {what} on stdin")
    data = sys.stdin.buffer.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise MemlintError(f"stdin is past the limit of {MAX_BYTES >> 20} MiB")
    try:
        return decode(data).removeprefix("\ufeff")
    except UnreadableError as error:
        raise MemlintError(f"stdin, line {error.line}: {error}") from None


def print_json(value: object) -> None:
    sys.stdout.write(to_json(value))


def complain(message: str) -> None:
    """One redacted line on stderr."""
    print(f"memlint: {harmless(message)[:2000]}", file=sys.stderr)


def wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def add_format(parser: argparse.ArgumentParser, default: str = "text") -> None:
    parser.add_argument("--format", choices=("text", "json"), default=default, help=f"default: {default}")


def whole_number(text: str) -> int:
    """An argument type: 0 or more."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, not '{text}'")
    return int(text)


def add_scope(parser: argparse.ArgumentParser, default: str = "the project, where there is one") -> None:
    parser.add_argument("--scope", metavar="SCOPE", help=f"project or global (default: {default})")


def show(result: Any, args: argparse.Namespace) -> None:
    """Print a result that has `as_json`, and a `str` for people."""
    if args.format == "json":
        print_json(result.as_json())
    else:
        print(str(result).removesuffix("\n"))
