"""Judge a write request on stdin, and print the verdict. Nothing is written.

A request is a JSON object, either an entry to append or a file's whole new content:

  {"text": "...", "source": "...", "file": "MEMORY.md", "scope": "project", "replaces": "..."}
  {"path": ".claude/memory/MEMORY.md", "content": "..."}
"""

from __future__ import annotations

import argparse

from memlint import api
from memlint.cli.console import add_format, print_json, read_stdin, wants_colour
from memlint.errors import MemlintError
from memlint.json_text import parse_json
from memlint.reports.text import render_findings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_format(parser, default="json")


def run(args: argparse.Namespace) -> int:
    request = parse_json(read_stdin("a write request"), "a write request")
    if not isinstance(request, dict):
        raise MemlintError("a write request is a JSON object")
    verdict = api.validate(request)
    if args.format == "json":
        print_json(verdict.as_json())
    else:
        print(render_findings(verdict, wants_colour()) + ("allowed" if verdict.allowed else "refused"))
    return verdict.exit_code
