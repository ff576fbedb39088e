"""What an agent is told when it starts."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache

from memlint.engine.inputs import MemoryFile
from memlint.hosts.guidance import FOR_START
from memlint.hosts.hook.event import CLAUDE_CODE, CODEX, DSH, Event
from memlint.hosts.hook.reply import MAX_BYTES, Reply
from memlint.hosts.hook.sessions import session_for
from memlint.layouts.roots import git_root, user_instructions
from memlint.memory.brief import brief, indexes
from memlint.memory.notes import keeps_notes
from memlint.memory.scopes import Scopes, scope_of
from memlint.reading import text_or_nothing
from memlint.reports.excerpt import start_excerpt
from memlint.state import count


def introduce(event: Event, reply: Reply) -> None:
    # A conversation that is resumed has had the guidance.
    reply.context += [FOR_START] * (event.fields.get("source") != "resume")
    scopes = Scopes(session_for(event, reply))
    mask = cache(scopes.session.mask)
    for index in indexes(scopes):
        if not _is_led_to(index, event):
            excerpt = start_excerpt(index)
            title = f"The {scope_of(index.location.store)} memory index, {scopes.shown(index.path)}:"
            reply.context.append(f"{title}\n\n{excerpt.text(mask())}\n{excerpt.notice}")


def brief_subagent(event: Event, reply: Reply) -> None:
    scopes = Scopes(session_for(event, reply))
    text = brief(scopes)
    if len(text.encode()) > MAX_BYTES:
        text = brief(scopes, MAX_BYTES // 2 - 500, "bytes")
    if text:
        reply.context.append(text)
        count(event.context.environ, event.context.home, scopes.project or event.context.cwd, "subagent")


def _is_led_to(index: MemoryFile, event: Event) -> bool:
    """This host loads the index itself, or an instruction file that names it."""
    project = index.location.store.project
    if keeps_notes(index.location.store):
        return event.host == CLAUDE_CODE
    # In a worktree, the path that such a file gives leads nowhere.
    if project and git_root(event.context.cwd, event.context) != git_root(project, event.context):
        return False
    for text in _instructions(project, event) if project else _user_instructions(event):
        if project and ".dsh/memory/MEMORY.md" in text.replace("~/.dsh", ""):
            return True
        if not project and ("~/.dsh/memory" in text or index.location.store.root in text):
            return True
    return False


def _instructions(project: str, event: Event) -> Iterator[str]:
    claude = "".join(
        text_or_nothing(os.path.join(project, name))
        for name in ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
    )
    override = text_or_nothing(os.path.join(project, "AGENTS.override.md")) if event.host == CODEX else ""
    if event.host != CODEX:
        yield claude
    # Claude Code reads AGENTS.md only where it has no file of its own, or that file imports it.
    if event.host != CLAUDE_CODE or not claude or "@AGENTS.md" in claude:
        yield override or text_or_nothing(os.path.join(project, "AGENTS.md"))


def _user_instructions(event: Event) -> Iterator[str]:
    paths = dict(zip((CLAUDE_CODE, CODEX, DSH), user_instructions(event.context), strict=True))
    yield text_or_nothing(paths.get(event.host, ""))
