"""Notices whether memory has changed, from sizes and times alone. It runs after every shell command."""

from __future__ import annotations

import os

from memlint.state import note_own_write, stamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.hosts.hook.event import Event
    from memlint.hosts.hook.reply import Reply

STAMPS = "stamps"
#: A new file with such a name may be memory in a folder that nothing watches yet.
_NAMES = ("AGENTS.", "CLAUDE.", "GEMINI.md", "MEMORY.md", "SOUL.md", "IDENTITY.md")
_WRITES = (">", "tee ", "cp ", "mv ", "ln ", "write")


def after_shell(event: Event, reply: Reply) -> None:
    stamps, command = event.notes.read(STAMPS), event.command
    may_add_a_file = any(name in command for name in _NAMES) and any(word in command for word in _WRITES)
    if (
        not isinstance(stamps, dict)
        or may_add_a_file
        or any(stamp(path) != old for path, old in stamps.items())
    ):
        from memlint.hosts.hook.guard import report_changes

        report_changes(event, reply)


def after_write(event: Event, reply: Reply) -> None:
    """A file tool's write was judged beforehand, so the next shell command is not blamed for it."""
    for path in event.paths():
        if path.lower().endswith((".md", ".mdc", ".tsv", ".txt", "rules")) and os.path.exists(path):
            note_own_write(event.context.environ, path)
