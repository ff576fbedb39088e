"""What may go into claude-mem: the write rules judge it, and nothing private or secret is sent."""

from __future__ import annotations

import os
from typing import Any

from memlint.claude_mem.rows import as_lines
from memlint.engine.engine import Engine
from memlint.engine.files import MemoryFile, Write
from memlint.engine.results import Verdict
from memlint.layouts.model import Context, Location, Site
from memlint.store.messages import without_private


class Record(MemoryFile):
    """A field of a row, which the rules take for a file. `name` is its path in reports."""

    def __init__(self, text: str, name: str, context: Context) -> None:
        site = Site(context.cwd, "claude-mem", "project", None)
        # JSON can spell half of a surrogate pair, which no encoding can.
        if b"?" in (utf8 := text.encode(errors="replace")) and utf8.count(b"?") > text.count("?"):
            text = utf8.decode()
        super().__init__(
            text, Location(f"{context.cwd}{os.sep}{name}", "record", "claude-mem", site), context
        )
        self.shown_path = name


def judge(engine: Engine, fields: dict[str, Any]) -> Verdict:
    verdict = Verdict([], [])
    for name, value in fields.items():
        before, after = (
            Record(text, f"claude-mem/{name}", engine.context) for text in ("", "\n".join(as_lines(value)))
        )
        one = engine.judge_write(Write(before, after, "edit"))
        verdict.findings += one.findings
        verdict.crashes += one.crashes
    return verdict


def public(value: Any) -> Any:
    """JSON without its `<private>` spans, which the worker would store as they are."""
    if isinstance(value, dict):
        return {public(key): public(item) for key, item in value.items()}
    if isinstance(value, list):
        return [public(item) for item in value]
    return without_private(value).strip() if isinstance(value, str) else value
