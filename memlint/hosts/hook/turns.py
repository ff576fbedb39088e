"""Gathers a conversation's last messages, and writes their digest when a turn ends."""

from __future__ import annotations

import os

from memlint.hosts.hook.event import text_of
from memlint.layouts.dsh_store import dsh_project, dsh_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.credentials import Mask
    from memlint.hosts.hook.event import Event
    from memlint.hosts.hook.reply import Reply
    from memlint.store.messages import Message

_MESSAGES = "messages"


def remember_prompt(event: Event, reply: Reply) -> None:
    if _project_with_store(event):
        _remember(event, reply, [{"role": "user", "text": text_of(event.fields, "prompt")}])


def write_digest(event: Event, reply: Reply) -> None:
    if not (project := _project_with_store(event)):
        return
    from memlint.hosts.hook.engines import engine_for
    from memlint.state import count
    from memlint.store.digest import digest
    from memlint.store.stores import Stores

    kept, mask = _remember(event, reply, messages_of(event))
    result = digest(Stores(engine_for(event, reply)), kept, event.session or None, mask)
    if result.notice:
        reply.faults.append(result.notice)
    if result.status == "written":
        count(event.context.environ, event.context.home, project, "digest")


def messages_of(event: Event) -> list[dict[str, str]]:
    """DSH sends the whole turn. The others send its last message."""
    given = event.fields.get("messages")
    if not isinstance(given, list):
        return [{"role": "assistant", "text": text_of(event.fields, "last_assistant_message")}]
    return [
        {key: text_of(message, key) for key in ("role", "text")}
        for message in given
        if isinstance(message, dict)
    ]


def _remember(event: Event, reply: Reply, messages: list[Message]) -> tuple[list[Message], Mask]:
    from memlint.hosts.hook.engines import engine_for
    from memlint.hosts.hook.overheard import conversation_mask
    from memlint.store.messages import recent

    mask = conversation_mask(event, engine_for(event, reply), [message["text"] for message in messages])
    kept = recent([*(event.notes.read(_MESSAGES) or []), *messages], mask)
    event.notes.write(_MESSAGES, kept)
    return kept, mask


def _project_with_store(event: Event) -> str | None:
    project = dsh_project(event.context)
    return project if project and os.path.isdir(dsh_root(project, event.context)) else None
