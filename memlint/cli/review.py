"""List the entries most worth checking against the code, best first. Whatever it finds, it exits with 0."""

from __future__ import annotations

import argparse

from memlint import api
from memlint.cli.console import add_format, show, whole_number
from memlint.review import review


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="a file, or a folder to search")
    add("--since", metavar="REV", help="only entries whose cited code changed after this revision")
    add("--limit", type=whole_number, default=20, metavar="N", help="default: 20; 0 lists all")
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    show(review(api.collect(args.paths, may_be_empty=True), args.since, args.limit), args)
    return 0
