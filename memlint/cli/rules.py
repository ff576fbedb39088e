"""List the rules, or explain one with its options and examples."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from textwrap import indent

from memlint.cli.console import add_format, print_json, wants_colour
from memlint.engine.masking import printable
from memlint.engine.options import unknown
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.reports.rule_guide import RuleGuide
from memlint.reports.style import Paint


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="the rule to explain")
    parser.add_argument(
        "--rules-from", action="append", default=[], metavar="FILE.py", help="add these rules"
    )
    add_format(parser)


def run(args: argparse.Namespace) -> int:
    plan = Session(rules_from=args.rules_from).plan
    if args.id is not None and args.id not in plan.registry:
        raise MemlintError(unknown("rule", args.id, plan.registry))
    on_writes = [rule for rule in plan.rules_for(purpose="write") if rule.writes_only]
    levels = {rule.id: rule.level or "on" for rule in (*plan.rules_for(), *on_writes)}
    ids = list(plan.registry) if args.id is None else [args.id]
    guides = [RuleGuide(plan.registry[rule_id], levels.get(rule_id, "off")) for rule_id in ids]
    paint = Paint(wants_colour())
    if args.format == "json":
        print_json({"version": 1, "rules": [guide.as_json() for guide in guides]})
    else:
        print("\n".join(_listing(guides, paint) if args.id is None else _explanation(guides[0], paint)))
    return 0


def _listing(guides: list[RuleGuide], paint: Paint) -> Iterator[str]:
    width = max(len(guide.id) for guide in guides)
    for guide in guides:
        yield f"{paint(guide.id.ljust(width), 'bold')}  {_level(guide, paint, 7)}  {printable(guide.summary)}"
    yield "\n`memlint rules ID` explains one."


def _explanation(guide: RuleGuide, paint: Paint) -> Iterator[str]:
    marks = printable(", ".join(guide.marks)) or "none"
    yield f"{paint(guide.id, 'bold')}  {_level(guide, paint)}  marks: {marks}"
    yield "\n" + "\n".join(map(printable, guide.description.splitlines()))
    if guide.options:
        yield f"\n{paint('Options', 'bold')}"
        yield from (f"  {name} (default {default}): {text}" for name, default, text in guide.options)
    for title, style, examples in (("Reports", "error", guide.fails), ("Allows", "ok", guide.passes)):
        if examples:
            yield f"\n{paint(title, style)}"
            yield "\n\n".join(indent(example, "  ") for example in examples)


def _level(guide: RuleGuide, paint: Paint, width: int = 0) -> str:
    return paint(guide.level.ljust(width), "dim" if guide.level == "off" else guide.level)
