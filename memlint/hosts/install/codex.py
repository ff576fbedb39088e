"""Codex: hooks in `hooks.json`, servers in `config.toml`."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from memlint.documents import Document, Edit, append_edit, apply_edits
from memlint.hosts.install.editing import dig, edit_json, put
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

#: The lines up to the next table, without the comments and blank lines above that.
_TABLE_BODY = r"((?:(?:[ \t]*(?:#.*)?\n)*+(?![ \t]*\[\[?[\w\"'].*\][ \t]*(?:#.*)?(?:\n|$)).+\n?)*)"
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
            yield from hooks_in(os.path.join(folder, "hooks.json"), _MATCHERS, is_users)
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
        header, expected = f"[mcp_servers.{name}] # managed by memlint install\n", parse_toml(text)
        old, document = dig(expected, "mcp_servers", name), Document(text)
        if header not in document.text and (old is not None or not command):
            if command and name == PERSONA_SERVER:
                raise ValueError(HAS_A_PERSONA)
            continue
        fields: dict[str, object] = {"command": command[0], "args": command[1:]} if command else {}
        fields |= {"env_vars": list(PASSED_VARIABLES)} if command and name == SERVER else {}
        put(expected, ("mcp_servers", name), (old or {}) | fields if command else None)
        if dig(expected, "mcp_servers", name) != old:
            text = apply_edits(
                document, _setting(document, header, fields) if command else _removal(document, name)
            )
        if _without_empty(parse_toml(text)) != _without_empty(expected):
            raise ValueError(f"change its table mcp_servers.{name} by hand")
    return text


def _setting(document: Document, header: str, fields: Mapping[str, object]) -> list[Edit]:
    """What the user added to the table stays."""
    lines = "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    if not (table := re.search(re.escape(header) + _TABLE_BODY, document.text)):
        return [append_edit(document, header + lines)]
    kept = re.sub(rf"(?m)^(?:{'|'.join(fields)}) *= *(?:\[\n[^\]]*)?.*\n?", "", table[1])
    return [Edit(*table.span(1), lines + kept)]


def _removal(document: Document, name: str) -> list[Edit]:
    tables = re.finditer(rf"(?m)^[ \t]*\[mcp_servers\.{name}[.\]].*\n?{_TABLE_BODY}", document.text)
    return [Edit(*table.span(), "") for table in tables]


def _without_empty(config: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in config.items() if value != {}}


HOST = Codex()
