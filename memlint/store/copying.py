"""Text that memlint copies into a store from elsewhere: from a conversation, a log or a database."""

from __future__ import annotations

import os

from memlint.documents import Document, apply_edits
from memlint.documents.generated import with_block
from memlint.engine.engine import Engine
from memlint.engine.files import MemoryFile, Store
from memlint.engine.publish import publish_crashes
from memlint.engine.run import Run
from memlint.errors import MemlintError
from memlint.layouts.model import Location
from memlint.store import forms
from memlint.store.stores import mode_for
from memlint.writer import Change

#: Well below the 4,000 lines of a file, so that a full archive draws no warning.
ARCHIVE_LINES = 3500


def failing_lines(
    engine: Engine, location: Location, lines: list[str], are_redacted: bool = False
) -> dict[int, str]:
    """Which of these list items an error rule refuses: the rule, by the line's place in the list."""
    file = MemoryFile("\n".join(lines), location, engine.context)
    if are_redacted:
        file.secrets = []
    rules = [
        rule
        for rule in engine.plan.rules_for(location.path, writing=True)
        if rule.per_file and not rule.writes_only and "size" not in rule.rule.marks
        if "security" in rule.rule.marks
        or (rule.level or rule.rule.severity) == "error"
        or rule.rule.severity == "error"
    ]
    run = Run()
    results = [
        result
        for result in run.over(Store(location.site, [file]), lambda _: rules)
        if result.severity == "error"
    ]
    if run.crashes:
        raise MemlintError(str(publish_crashes(run)[0]))
    return {result.finding.span.line - 1: result.rule.id for result in results}


def block_change(file: MemoryFile, name: str, content: str, kind: str | None = None) -> Change:
    """Puts `content` into the file's generated block. Where that changes nothing, nor does `modified`."""
    base = (
        file
        if file.text and not file.text.isspace()
        else Document(file.raw + forms.opening(file, kind), file.path)
    )
    new = with_block(base, name, content)
    if new != file.raw and (touch := forms.touched(base)):
        new = apply_edits(Document(new), touch)
    return Change(file.path, file.raw if os.path.exists(file.path) else None, new, mode_for(file.location))
