"""Decides whether a file tool's call touches memory at all. Most do not, and this loads little."""

from __future__ import annotations

import os

from memlint.hosts.hook.watch import STAMPS
from memlint.layouts.locate import locate
from memlint.layouts.roots import project_root
from memlint.places import project_config_path, user_config_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.hosts.hook.event import Event
    from memlint.hosts.hook.reply import Reply


def judge(event: Event, reply: Reply) -> None:
    known = event.notes.read(STAMPS) or ()
    if any(locate(path, event.context, known) or _config_may_name(path, event) for path in event.paths()):
        from memlint.hosts.hook.verdict import judge_writes

        judge_writes(event, reply)


def _config_may_name(path: str, event: Event) -> bool:
    """Without parsing the config: only `paths` makes memory of other files, and only of text or by name."""
    context, name = event.context, os.path.basename(path)
    starts = {context.cwd, os.path.dirname(path)}
    configs = {project_config_path(start, project_root(start, context)) for start in starts}
    for config in (*configs, user_config_path(context)):
        if config and os.path.isfile(config):
            with open(config, "rb") as file:
                text = file.read(1 << 20)
            if b"paths" in text.lower() and (
                name.lower().endswith((".md", ".mdc", ".markdown", ".txt")) or os.fsencode(name) in text
            ):
                return True
    return False
