"""Claude Code: hooks in `settings.json`, servers in `.mcp.json` or `~/.claude.json`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from memlint.hosts.install.editing import dig, edit_json, json_object, put
from memlint.hosts.install.hook_file import CONVERSATION_EVENTS, hooks_in, set_hooks
from memlint.hosts.install.wiring import (
    HAS_A_PERSONA,
    PERSONA_SERVER,
    SERVER,
    FileEdit,
    Found,
    Wiring,
    is_our_server,
    servers_in,
)
from memlint.layouts.roots import user_folder
from memlint.reading import text_or_nothing

_MATCHERS = {
    "PreToolUse": "Write|Edit|MultiEdit",
    "PostToolUse": "Read|Write|Edit|MultiEdit|Bash|PowerShell",
    "PostToolUseFailure": "Bash|PowerShell",
    **CONVERSATION_EVENTS,
}


class ClaudeCode:
    has_shared_files = True

    def edits(self, wiring: Wiring) -> Iterator[FileEdit]:
        yield (
            os.path.join(_folder(wiring), "settings.json"),
            partial(edit_json, partial(set_hooks, _MATCHERS, wiring)),
        )
        if not wiring.is_global:
            yield os.path.join(wiring.project, ".mcp.json"), partial(edit_json, partial(_set_server, wiring))
        if (
            wiring.is_global
            or wiring.persona
            or (wiring.remove and PERSONA_SERVER in text_or_nothing(_users_file(wiring)))
        ):
            yield _users_file(wiring), partial(edit_json, partial(_set_users_servers, wiring))

    def skills_folder(self, wiring: Wiring) -> str:
        return os.path.join(_folder(wiring), "skills")

    def notes(self, wiring: Wiring) -> Iterator[str]:
        yield "Restart Claude Code" + (
            ", and approve the memlint server when it asks." if not wiring.is_global else "."
        )

    def wired(self, wiring: Wiring) -> Iterator[Found]:
        project, users = wiring.project, _users_file(wiring)
        yield from hooks_in(user_folder(".claude/settings.json", wiring.context), _MATCHERS, is_users=True)
        own = json_object(text_or_nothing(users))
        for fields in (own, dig(own, "projects", project)):
            yield from servers_in(dig(fields, "mcpServers"), users, is_users=True)
        if not wiring.is_global:
            for name in ("settings.json", "settings.local.json"):
                yield from hooks_in(os.path.join(project, ".claude", name), _MATCHERS, is_users=False)
            shared = os.path.join(project, ".mcp.json")
            yield from servers_in(
                dig(json_object(text_or_nothing(shared)), "mcpServers"), shared, is_users=False
            )


def _folder(wiring: Wiring) -> str:
    return (
        user_folder(".claude", wiring.context)
        if wiring.is_global
        else os.path.join(wiring.project, ".claude")
    )


def _users_file(wiring: Wiring) -> str:
    context = wiring.context
    return os.path.join(
        user_folder(".claude", context) if context.environ.get("CLAUDE_CONFIG_DIR") else context.home,
        ".claude.json",
    )


def _set_server(wiring: Wiring, fields: dict[str, Any]) -> None:
    """A server of this name that the user starts in another way stays, and is enough."""
    found = [one.command for one in servers_in(dig(fields, "mcpServers"), "", True) if one.role == "tools"]
    if all(map(is_our_server, found)):
        _put_server(fields, ("mcpServers", SERVER), None if wiring.remove else wiring.server_command())


def _set_users_servers(wiring: Wiring, fields: dict[str, Any]) -> None:
    """A persona's command is a path of this machine, so it goes into the user's file for a project too."""
    if wiring.is_global:
        _set_server(wiring, fields)
    keys = (*(() if wiring.is_global else ("projects", wiring.project)), "mcpServers", PERSONA_SERVER)
    is_ours = dig(fields, *keys, "env", "INSTALLED_BY") == SERVER
    if wiring.remove and is_ours:
        put(fields, keys, None)
    elif wiring.persona and not wiring.remove:
        if dig(fields, *keys) and not is_ours:
            raise ValueError(HAS_A_PERSONA)
        _put_server(fields, keys, wiring.persona)
        put(fields, (*keys, "env", "INSTALLED_BY"), SERVER)


def _put_server(fields: dict[str, Any], keys: tuple[str, ...], command: list[str] | None) -> None:
    """What the user added to the entry, such as `env`, stays."""
    old = dig(fields, *keys)
    put(
        fields,
        keys,
        command and {**(old if isinstance(old, dict) else {}), "command": command[0], "args": command[1:]},
    )
