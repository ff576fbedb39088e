"""Answers hosts' hook events. Most concern no memory, so each step is imported only once it has work."""

from __future__ import annotations

import os
import sys

from memlint.errors import StateError, describe
from memlint.hosts.hook.event import Event, parse_event
from memlint.hosts.hook.reply import Reply
from memlint.places import user_config_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

#: The made-up event with which `memlint doctor` tests the wiring, and the answer to it.
PING, PONG = "MemlintPing", "ready"
_AFTER_A_TOOL = ("PostToolUse", "PostToolUseFailure")
#: For each event, a word without which the user's config cannot have turned its claude-mem step on.
_CLAUDE_MEM_WORDS = {
    "SessionStart": b"enabled",
    "UserPromptSubmit": b"enabled",
    "PostToolUse": b"ingest",
    "Stop": b"enabled",
}


def respond(data: bytes, environ: Mapping[str, str]) -> dict[str, object]:
    """A fault never blocks the agent and is never silent: the user sees one line, and the rest goes on."""
    reply = Reply()
    try:
        event = parse_event(data, environ)
        steps = list(_steps(event))
    except Exception as error:
        return _with_fault(reply, error).as_json("")
    if event.name == PING:
        return {"systemMessage": PONG}
    for step in steps:
        module, _, function = f"memlint.hosts.hook.{step}".rpartition(".")
        try:
            getattr(__import__(module, fromlist=[function]), function)(event, reply)
        except Exception as error:
            # With nowhere to note that it was said, it is said only at the start.
            if event.name == "SessionStart" or not isinstance(error, StateError):
                _with_fault(reply, error)
    return reply.as_json(event.name)


def _steps(event: Event) -> Iterator[str]:
    if event.name == "PreToolUse" and event.is_write:
        yield "before_write.judge"
    elif event.name == "PreToolUse" and event.is_shell:
        yield "watch.catch_up"
    elif event.name in _AFTER_A_TOOL:
        if event.is_shell:
            yield "watch.after_shell"
        elif event.is_write and not event.failed:
            yield "watch.after_write"
        if not event.failed:
            yield "hints.give"
    elif event.name == "SubagentStart" or (event.name == "SessionStart" and event.is_subagent):
        yield "start.brief_subagent"
    elif event.name == "SessionStart":
        yield from ("start.introduce", "guard.take_snapshot")
    elif event.name == "UserPromptSubmit" and not event.is_subagent:
        yield from ("turns.remember_prompt", "watch.catch_up")
    elif event.name == "Stop" and not event.is_subagent:
        yield "turns.write_digest"
    if event.name in _CLAUDE_MEM_WORDS and _user_config_says(event, _CLAUDE_MEM_WORDS[event.name]):
        yield "claude_mem.forward"


def _user_config_says(event: Event, word: bytes) -> bool:
    path = user_config_path(event.context)
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return word in file.read(1 << 20).lower()


def _with_fault(reply: Reply, error: Exception) -> Reply:
    try:
        from memlint.credentials import redact
        from memlint.engine.masking import printable

        line = printable(redact(describe(error)))[:500]
    except ImportError:
        line = f"the installation is broken ({type(error).__name__})"
    if line not in reply.faults:
        reply.faults.append(line)
        print(f"memlint: {line}".encode("ascii", "backslashreplace").decode(), file=sys.stderr)
    return reply
