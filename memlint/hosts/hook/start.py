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
from memlint.layouts.roots import user_instructions
from memlint.memory.brief import Excerpt, brief, indexes
from memlint.memory.scopes import Scopes
from memlint.reading import text_or_nothing
from memlint.state import count

#: With the guidance, both fit a reply and leave room for claude-mem's context.
_INDEX_BYTES = {"project": 4500, "global": 2500}


def introduce(event: Event, reply: Reply) -> None:
    reply.context.append(FOR_START)
    scopes = Scopes(session_for(event, reply))
    mask = cache(scopes.session.mask)
    for index in indexes(scopes):
        if not _is_led_to(index, event):
            excerpt = Excerpt(
                index, scopes.shown(index.path), mask(), _INDEX_BYTES[index.location.store.scope], "bytes"
            )
            rest = f"\n[truncated: {excerpt.left_out:,} more in the file]" * bool(excerpt.left_out)
            reply.context.append(f"The {excerpt.scope} memory index, {excerpt.path}:\n\n{excerpt.text}{rest}")


def brief_subagent(event: Event, reply: Reply) -> None:
    scopes = Scopes(session_for(event, reply))
    text = brief(scopes)
    if len(text.encode()) > MAX_BYTES:
        text = brief(scopes, MAX_BYTES // 2 - 500, "bytes")
    if text:
        reply.context.append(text)
        count(event.context.environ, event.context.home, scopes.project or event.context.cwd, "subagent")


def _is_led_to(index: MemoryFile, event: Event) -> bool:
    """An instruction file that this host loads names the index."""
    project = index.location.store.project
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
