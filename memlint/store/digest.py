"""The end of a conversation, kept in today's log: one block, with a section for each conversation."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from memlint.credentials import redact
from memlint.documents.generated import block_content
from memlint.engine.files import MemoryFile, Write
from memlint.errors import MemlintError
from memlint.git import git
from memlint.layouts.model import Context
from memlint.render import render
from memlint.state import Conversation
from memlint.store import forms
from memlint.store.copying import as_line, block_change, failing_lines
from memlint.store.stores import Stores, today
from memlint.writer import Change, transact

BLOCK = "dsh-memory-digest"
_KEPT = {"user": 3, "assistant": 2}
_ROLES = {"user": "user", "human": "user", "assistant": "assistant", "ai": "assistant", "model": "assistant"}
_MESSAGE_CHARACTERS = 500
#: What hosts and plugins put into a conversation in the user's name.
_INJECTED = r"(?s)<(system-reminder|environment_context|user_instructions|task-notification|command-name|local-command-stdout)>.*?(?:</\1>|$)"
_SECTION = r"(?m)^### (?:Conversation|会话) (\S+)$"

Message = dict[str, str]


class Digest:
    """`status` is "written", "unchanged", "empty", "no store" or "not ignored"."""

    def __init__(self, status: str, path: str | None = None, notice: str = "") -> None:
        self.status = status
        self.path = path
        #: How to turn digests on. It is given once for a project.
        self.notice = notice

    def as_json(self) -> dict[str, Any]:
        return dict(vars(self))

    def __str__(self) -> str:
        reasons = {"empty": "there are no messages", "no store": "this project has no .dsh/memory"}
        reason = reasons.get(self.status)
        return f"no digest: {reason or self.status}" if reason or self.status == "not ignored" else f"{self.status}: {self.path}"


def recent(messages: Iterable[object]) -> list[Message]:
    """The messages that a digest keeps, in order, each as one redacted line."""
    room, kept = dict(_KEPT), []
    for message in reversed(list(messages)):
        role, text = _role_and_text(message)
        if room.get(role) and (line := as_line(re.sub(_INJECTED, "", text), _MESSAGE_CHARACTERS)):
            room[role] -= 1
            kept.append({"role": role, "text": line})
    return kept[::-1]


def digest(stores: Stores, messages: Sequence[object], conversation: str | None) -> Digest:
    kept = recent(messages)
    site = stores.site("project") if stores.project else None
    if not site or not os.path.isdir(site.root):
        return Digest("no store")
    if not kept:
        return Digest("empty")
    name = f"{today()}.md"
    location = stores.location(site, name)
    shown = stores.shown(location.path)
    if not _stays_out_of_commits(os.path.realpath(location.path), stores.context):
        return Digest("not ignored", shown, _notice(stores, site.root))
    for number, rule in failing_lines(stores.engine, location, [f"- {message['text']}" for message in kept]).items():
        kept[number]["text"] = f"[left out: it fails the {rule} rule]"
    label = _label(conversation or _role_and_text(messages[0])[1], is_id=bool(conversation))
    changes = transact(site.root, lambda: [_change(stores, stores.load(site, name), label, kept)])
    return Digest("written" if changes else "unchanged", shown)


def _change(stores: Stores, log: MemoryFile, label: str, messages: list[Message]) -> Change:
    block = block_content(log, BLOCK)
    old = block.raw if block else ""
    section = render("digest.md.j2", conversation=label, messages=messages, chinese=_is_chinese(log, old))
    starts = [(match.start(), match[1]) for match in re.finditer(_SECTION, old)]
    own = next((place for place, (_, name) in enumerate(starts) if name == label), None)
    start = len(old) if own is None else starts[own][0]
    end = starts[own + 1][0] if own is not None and own + 1 < len(starts) else len(old)
    change = block_change(log, BLOCK, old[:start] + section + old[end:])
    engine = stores.engine
    after = engine.draft(log.location, change.new)
    if any(usage.excess and usage.weight == "certain" for usage in after.usages) or after.problem:
        if errors := engine.judge_write(Write(log, after, "edit")).errors:
            raise MemlintError(f"no digest was written: {errors[0].path}: {errors[0].message}")
    return change


def _is_chinese(log: MemoryFile, block: str) -> bool:
    """By the log's own text, so that what people say cannot turn it."""
    return "### 会话" in block or ("### Conversation" not in block and forms.is_chinese(log))


def _role_and_text(message: object) -> tuple[str, str]:
    if not isinstance(message, Mapping) or not isinstance(message.get("role"), str):
        raise MemlintError("each message is an object with a role and a text")
    content = message.get("text", message.get("content"))
    if isinstance(content, list):
        blocks = (block.get("text") if isinstance(block, Mapping) else block for block in content)
        content = "\n".join(block for block in blocks if isinstance(block, str))
    if not isinstance(content, str | None):
        raise MemlintError("a message's text must be text")
    source = message.get("source")
    is_injected = message.get("injected") or message.get("isMeta") or (isinstance(source, Mapping) and source.get("kind") != "user")
    role = _ROLES.get(message["role"].strip().lower(), "")
    return "" if is_injected and role == "user" else role, content or ""


def _label(name: str, is_id: bool) -> str:
    if is_id and re.fullmatch(r"[A-Za-z0-9_-]{1,64}", name) and redact(name) == name:
        return name
    from hashlib import sha256

    # A short digest of a message with a password in it could be reversed by trial.
    return sha256((name if is_id else redact(name[:5000])).encode(errors="replace")).hexdigest()[:12]


def _stays_out_of_commits(path: str, context: Context) -> bool:
    folder = above = os.path.dirname(path)
    while not os.path.lexists(os.path.join(above, ".git")):
        if above == os.path.dirname(above):
            return True
        above = os.path.dirname(above)
    # A tracked file is not ignored, whatever the patterns say.
    return git(folder, context.environ, "check-ignore", "--quiet", "--", os.path.basename(path)) is not None


def _notice(stores: Stores, root: str) -> str:
    context = stores.context
    try:
        is_first = Conversation(context.environ, context.home, "notices").claim("digest", root)
    except OSError:
        is_first = True
    ignore = stores.shown(os.path.join(root, ".gitignore"))
    how = f"To turn them on, add the line {forms.IGNORED_LOGS} to {ignore} (`memlint init` does), and untrack today's log."
    return f"digests are off, because git does not ignore the daily log and it would hold conversation. {how}" * is_first
