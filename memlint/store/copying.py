"""Text that memlint copies into a store from elsewhere: from a conversation, a log or a database."""

from __future__ import annotations

import os
import re

from memlint.credentials import redact
from memlint.documents import Document, apply_edits
from memlint.documents.generated import inert, with_block
from memlint.documents.hidden import without_hidden
from memlint.engine.engine import Engine
from memlint.engine.files import MemoryFile, Store
from memlint.engine.publish import publish_crashes
from memlint.engine.run import Run
from memlint.errors import MemlintError
from memlint.layouts.model import Location
from memlint.store import forms
from memlint.store.stores import PRIVATE
from memlint.writer import Change

#: Well below the 4,000 lines of a file, so that a full archive draws no warning.
ARCHIVE_LINES = 3500
_PRIVATE_TAG = r"(?i)<(/?)private(?:\s[^<>]{0,200})?>"
# More than any secret is long, so what lies beyond cannot change how the part that is kept is redacted.
_REDACTION_MARGIN = 50_000


def without_private(text: str) -> str:
    """`<private>` spans go, nested ones too. One that never ends takes the rest of the text with it."""
    if "<" not in text:
        return text
    kept, depth, start = [], 0, 0
    for tag in re.finditer(_PRIVATE_TAG, text):
        if not depth:
            kept.append(text[start : tag.start()])
        depth, start = max(0, depth + (-1 if tag[1] else 1)), tag.end()
    return "".join([*kept, "" if depth else text[start:]])


def as_line(text: str, width: int) -> str:
    """One harmless, redacted line of at most `width` characters."""
    visible = without_hidden(without_private(text)[: width + _REDACTION_MARGIN])
    # Folding can bring a label and a value together, so the line is searched again.
    line = redact(inert(redact(visible)))
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def failing_lines(engine: Engine, location: Location, lines: list[str]) -> dict[int, str]:
    """Which of these list items an error rule refuses: the rule, by the line's place in the list."""
    file = MemoryFile("\n".join(lines), location, engine.context)
    rules = [
        rule
        for rule in engine.plan.rules_for(location.path, writing=True)
        if rule.per_file and not rule.writes_only and "size" not in rule.rule.marks
        if "security" in rule.rule.marks or (rule.level or rule.rule.severity) == "error" or rule.rule.severity == "error"
    ]
    run = Run()
    results = [result for result in run.over(Store(location.site, [file]), lambda _: rules) if result.severity == "error"]
    if run.crashes:
        raise MemlintError(str(publish_crashes(run)[0]))
    return {result.finding.span.line - 1: result.rule.id for result in results}


def block_change(file: MemoryFile, name: str, content: str, kind: str | None = None) -> Change:
    """Puts `content` into the file's generated block. Where that changes nothing, nor does `modified`."""
    base = file if file.text.strip() else Document(file.raw + forms.opening(file, kind), file.path)
    new = with_block(base, name, content)
    if new != file.raw:
        new = apply_edits(document := Document(new), forms.touched(document))
    return Change(file.path, file.raw if os.path.exists(file.path) else None, new, PRIVATE)
