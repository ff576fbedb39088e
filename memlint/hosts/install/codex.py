"""Codex: hooks in `hooks.json`, servers in `config.toml`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Table

from memlint.documents import Document, append_edit, apply_edits
from memlint.hosts.install.editing import dig, edit_json, with_text
from memlint.hosts.install.hook_file import CONVERSATION_EVENTS, hooks_in, set_hooks
from memlint.hosts.install.wiring import (
    HAS_A_PERSONA,
    PASSED_VARIABLES,
    PERSONA_SERVER,
    SERVER,
    FileEdit,
    Found,
    Wiring,
    servers_in,
)
from memlint.layouts.roots import user_folder
from memlint.reading import text_or_nothing

#: Codex rewrites its config, so a table of ours is known by this comment on its header line.
_MARK = "# managed by memlint install"
_MATCHERS = {"PreToolUse": "apply_patch", "PostToolUse": "apply_patch|Bash", **CONVERSATION_EVENTS}


class Codex:
    has_shared_files = True

    def edits(self, wiring: Wiring) -> Iterator[FileEdit]:
        own = user_folder(".codex", wiring.context)
        folder = own if wiring.is_global else os.path.join(wiring.project, ".codex")
        yield os.path.join(folder, "hooks.json"), partial(edit_json, partial(set_hooks, _MATCHERS, wiring))
        server = None if wiring.remove else wiring.server_command()
        yield os.path.join(folder, "config.toml"), partial(_with_server, SERVER, server)
        # A persona's command is a path of this machine, so it goes into the user's file for a project too.
        if wiring.persona or (wiring.remove and wiring.is_global):
            persona = None if wiring.remove else wiring.persona
            yield os.path.join(own, "config.toml"), partial(_with_server, PERSONA_SERVER, persona)

    def skills_folder(self, wiring: Wiring) -> str:
        return os.path.join(wiring.context.home if wiring.is_global else wiring.project, ".agents", "skills")

    def notes(self, wiring: Wiring) -> Iterator[str]:
        trust = "" if wiring.is_global else "trust this project, "
        yield f"Start Codex, {trust}type /hooks and approve memlint's hooks. Until then, it skips them."

    def wired(self, wiring: Wiring) -> Iterator[Found]:
        folders = {os.path.join(wiring.project, ".codex"): False, user_folder(".codex", wiring.context): True}
        for folder, is_users in folders.items():
            yield from hooks_in(os.path.join(folder, "hooks.json"), _MATCHERS, is_users)
            config = os.path.join(folder, "config.toml")
            yield from servers_in(dig(parse_toml(text_or_nothing(config)), "mcp_servers"), config, is_users)


def parse_toml(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(Document(text).text)
    except TOMLKitError as error:
        raise ValueError(f"it is not valid TOML: {error}") from None


def _with_server(name: str, command: list[str] | None, text: str) -> str:
    """What the user added to the table stays. Without a command, the table goes."""
    header, config = f"[mcp_servers.{name}] {_MARK}\n", parse_toml(text)
    table, document = dig(config, "mcp_servers", name), Document(text)
    fields: dict[str, object] = {"command": command[0], "args": command[1:]} if command else {}
    fields |= {"env_vars": list(PASSED_VARIABLES)} if name == SERVER else {}
    if header in document.text:
        if command:
            table.update({key: value for key, value in fields.items() if table.get(key) != value})
            return with_text(text, config.as_string())
        _empty(table)
        return with_text(text, re.sub(rf"(?m)^[ \t]*\[mcp_servers\.{name}[.\]].*\n?", "", config.as_string()))
    if command and table is None:
        parse_toml(text := apply_edits(document, [append_edit(document, header + tomlkit.dumps(fields))]))
    elif command and name == PERSONA_SERVER:
        raise ValueError(HAS_A_PERSONA)
    return text


def _empty(table: Any) -> None:
    """Deleting a table would also delete the comments above the next one."""
    for key, value in list(table.items()):
        _empty(value) if isinstance(value, Table) else table.pop(key)
