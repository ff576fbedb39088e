"""What an agent is told when it starts."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache

from memlint.engine.files import MemoryFile
from memlint.hosts.guidance import FOR_START
from memlint.hosts.hook.engines import engine_for
from memlint.hosts.hook.event import CLAUDE_CODE, CODEX, DSH, Event
from memlint.hosts.hook.reply import MAX_BYTES, Reply
from memlint.layouts.roots import user_instructions
from memlint.reading import text_or_nothing
from memlint.state import count
from memlint.store.brief import Excerpt, brief, indexes
from memlint.store.stores import Stores

#: With the guidance, both fit a reply and leave room for claude-mem's context.
_INDEX_BYTES = {"project": 4500, "global": 2500}


def introduce(event: Event, reply: Reply) -> None:
    reply.context.append(FOR_START)
    stores = Stores(engine_for(event, reply))
    mask = cache(stores.engine.mask)
    for index in indexes(stores):
        if not _is_led_to(index, event):
            excerpt = Excerpt(
                index, stores.shown(index.path), mask(), _INDEX_BYTES[index.location.site.scope], "bytes"
            )
            rest = f"\n[truncated: {excerpt.left_out:,} more in the file]" * bool(excerpt.left_out)
            reply.context.append(f"The {excerpt.scope} memory index, {excerpt.path}:\n\n{excerpt.text}{rest}")


def brief_subagent(event: Event, reply: Reply) -> None:
    stores = Stores(engine_for(event, reply))
    text = brief(stores)
    if len(text.encode()) > MAX_BYTES:
        text = brief(stores, MAX_BYTES // 2 - 500, "bytes")
    if text:
        reply.context.append(text)
        count(event.context.environ, event.context.home, stores.project or event.context.cwd, "subagent")


def _is_led_to(index: MemoryFile, event: Event) -> bool:
    """An instruction file that this host loads names the index."""
    project = index.location.site.project
    for text in _instructions(project, event) if project else _user_instructions(event):
        if project and ".dsh/memory/MEMORY.md" in text.replace("~/.dsh", ""):
            return True
        if not project and ("~/.dsh/memory" in text or index.location.site.root in text):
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
    yield text_or_nothing(paths[event.host])
