"""Print a memory file, redacted, and cut at 20,000 characters."""

from __future__ import annotations

import argparse

from memlint.cli.console import add_format, add_scope, show
from memlint.memory.memory import Memory


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a path in the store (default: MEMORY.md)")
    add_scope(parser)
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    show(Memory().read(args.file, scope=args.scope), args)
    return 0
