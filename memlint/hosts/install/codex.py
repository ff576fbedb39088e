"""Codex: hooks in `hooks.json`, servers in `config.toml`."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Iterator
from functools import partial
from typing import Any

from memlint.documents import Document, Edit, append_edit, apply_edits
from memlint.hosts.install.editing import dig, edit_json
from memlint.hosts.install.hook_file import CONVERSATION_EVENTS, hooks_in, set_hooks
from memlint.hosts.install.wiring import (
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

_MATCHERS = {"PreToolUse": "apply_patch", "PostToolUse": "apply_patch|Bash", **CONVERSATION_EVENTS}


class Codex:
    has_shared_files = True

    def edits(self, wiring: Wiring) -> Iterator[FileEdit]:
        own = user_folder(".codex", wiring.context)
        folder = own if wiring.is_global else os.path.join(wiring.project, ".codex")
        yield os.path.join(folder, "hooks.json"), partial(edit_json, partial(set_hooks, _MATCHERS, wiring))
        servers = {folder: {SERVER: None if wiring.remove else wiring.server_command()}}
        # A persona's command is a path of this machine, so it goes into the user's file for a project too.
        if wiring.persona or (wiring.remove and wiring.is_global):
            servers.setdefault(own, {})[PERSONA_SERVER] = None if wiring.remove else wiring.persona
        for place, wanted in servers.items():
            yield os.path.join(place, "config.toml"), partial(_with_servers, wanted)

    def skills_folder(self, wiring: Wiring) -> str:
        return os.path.join(wiring.context.home if wiring.is_global else wiring.project, ".agents", "skills")

    def notes(self, wiring: Wiring) -> Iterator[str]:
        trust = "" if wiring.is_global else "trust this project, "
        yield f"Start Codex, {trust}type /hooks and approve memlint's hooks. Until then, it skips them."

    def wired(self, wiring: Wiring) -> Iterator[Found]:
        folders = {os.path.join(wiring.project, ".codex"): False, user_folder(".codex", wiring.context): True}
        for folder, is_users in folders.items():
            yield from hooks_in(os.path.join(folder, "hooks.json"), is_users)
            config = os.path.join(folder, "config.toml")
            yield from servers_in(dig(parse_toml(text_or_nothing(config)), "mcp_servers"), config, is_users)


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"it is not valid TOML: {error}") from None


def _with_servers(servers: dict[str, list[str] | None], text: str) -> str:
    """Codex rewrites this file, so memlint's table is known by a comment on its header line."""
    for name, command in servers.items():
        document, header = Document(text), f"[mcp_servers.{name}] # managed by memlint install\n"
        ours = re.search(rf"(?m)^{re.escape(header)}((?:[\w-]+ *=.*\n?)*)", document.text)
        is_the_users = dig(parse_toml(text), "mcp_servers", name) is not None and not ours
        if is_the_users or not (ours or command):
            continue
        table = ""
        if command:
            fields = {
                "command": command[0],
                "args": command[1:],
                **({"env_vars": PASSED_VARIABLES} if name == SERVER else {}),
            }
            added = (
                [
                    line
                    for line in ours[1].splitlines(keepends=True)
                    if line.partition("=")[0].strip() not in fields
                ]
                if ours
                else []
            )
            table = "".join(
                [
                    header,
                    *(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items()),
                    *added,
                ]
            )
        text = apply_edits(document, [Edit(*ours.span(), table) if ours else append_edit(document, table)])
    parse_toml(text)
    return text


HOST = Codex()
