"""Finds the stores and the wired hosts, and tests each hook and server by really calling it."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterator

from memlint.claude_mem.client import Client
from memlint.credentials import redact
from memlint.engine.masking import printable
from memlint.engine.session import Session
from memlint.errors import MemlintError, describe
from memlint.hosts import MCP_IS_MISSING, has_mcp
from memlint.hosts.handshake import PATIENCE_SECONDS, tools_of
from memlint.hosts.hook import PING, PONG
from memlint.hosts.install import HOSTS
from memlint.hosts.install.wiring import Found, Wiring, is_portable
from memlint.hosts.tools import TOOLS
from memlint.layouts.model import Context, relative_to
from memlint.layouts.settings import user_setting
from memlint.reports.style import counted

PERSONA_TOOLS = (
    "init",
    "event",
    "tick",
    "satisfy",
    "snapshot",
    "autostep",
    "intervene",
    "status",
    "generate_soul",
)


class Observation:
    """`status` is "ok", "failed", or "note" for what is neither."""

    def __init__(self, subject: str, status: str, detail: str) -> None:
        self.subject = subject
        self.status = status
        self.detail = printable(redact(detail))


def examine(context: Context) -> Iterator[Observation]:
    try:
        session = Session(context.replace(include_global=True))
        yield from _stores(session)
        yield from _claude_mem(session)
    except MemlintError as error:
        yield Observation("config", "failed", str(error))
    wiring = Wiring(context)
    for name, host in HOSTS.items():
        try:
            yield from _host(name, list(host.wired(wiring)), context)
        except (ValueError, MemlintError) as error:
            yield Observation(name, "failed", f"one of its config files cannot be read: {error}")


def _stores(session: Session) -> Iterator[Observation]:
    stores, context = session.stores(), session.context
    for store in stores:
        place = store.location
        kind = "instruction files" if place.is_instructions else place.layout
        yield Observation(
            "store",
            "ok",
            f"{relative_to(place.root, context.cwd)} ({kind}, {counted(len(store.checked), 'file')})",
        )
    if not stores:
        yield Observation("store", "note", "none found; `memlint init` creates one")


def _claude_mem(session: Session) -> Iterator[Observation]:
    client = Client(session)
    if client.settings.enabled:
        try:
            client.worker.get("/api/readiness", dict)
            yield Observation("claude-mem", "ok", "the worker is ready")
        except MemlintError as error:
            yield Observation("claude-mem", "failed", str(error))


def _host(name: str, wired: list[Found], context: Context) -> Iterator[Observation]:
    roles = {found.role for found in wired}
    if not roles & {"hook", "tools"}:
        yield Observation(name, "note", f"not wired; `memlint install {name}` does that")
    for role in {"hook", "tools"} - roles if roles & {"hook", "tools"} else ():
        yield Observation(f"{name} {role}", "failed", f"missing; run `memlint install {name}` again")
    for found in wired:
        status, detail = _test(found, context)
        yield Observation(
            f"{name} {found.role}", status, f"{detail} ({relative_to(found.path, context.cwd)})"
        )
    if name == "codex" and (hooks := [found.path for found in wired if found.role == "hook"]):
        approved = user_setting(context, ".codex/config.toml", "hooks", "state") or {}
        if not all(any(os.path.realpath(path) in key or path in key for key in approved) for path in hooks):
            yield Observation(
                "codex hook", "note", "not approved yet, so Codex skips it; type /hooks in Codex"
            )


def _test(found: Found, context: Context) -> tuple[str, str]:
    if not found.is_users and not is_portable(found.command):
        return "note", "not run, because the command is the repository's own"
    if found.problem:
        return "failed", found.problem
    try:
        if found.role == "hook":
            return _ping(found.command, context)
        names = tools_of(list(found.command), context)
    except (MemlintError, OSError, subprocess.TimeoutExpired) as error:
        reason = (
            "it did not answer in time" if isinstance(error, subprocess.TimeoutExpired) else describe(error)
        )
        return "failed", MCP_IS_MISSING if found.role == "tools" and not has_mcp() else reason
    # Stemem may put its own name before each tool's.
    missing = [
        tool
        for tool in (TOOLS if found.role == "tools" else PERSONA_TOOLS)
        if not any(name == tool or name.endswith(f"_{tool}") for name in names)
    ]
    return (
        ("failed", f"it lacks the tools {', '.join(missing)}")
        if missing
        else ("ok", f"answers with {counted(len(names), 'tool')}")
    )


def _ping(command: str | list[str], context: Context) -> tuple[str, str]:
    event = json.dumps({"hook_event_name": PING, "cwd": context.cwd}).encode()
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        input=event,
        capture_output=True,
        cwd=context.cwd,
        env=context.environ,
        timeout=PATIENCE_SECONDS,
    )
    if done.returncode == 0 and json.dumps({"systemMessage": PONG}).encode() in done.stdout:
        return "ok", "answers"
    reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return "failed", f"it does not answer: {reason or f'exit code {done.returncode}'}"
