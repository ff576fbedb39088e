"""DeepSeek Harness: rows in the user's `cordis.patch.yml`, and a plugin that forwards events."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import yaml

from memlint.hosts.install.editing import dig, with_section
from memlint.hosts.install.wiring import (
    HAS_A_PERSONA,
    HOOK_TIMEOUT_SECONDS,
    PASSED_VARIABLES,
    PERSONA_SERVER,
    SERVER,
    FileEdit,
    Found,
    Wiring,
    servers_in,
)
from memlint.layouts.roots import dsh_home
from memlint.reading import text_or_nothing
from memlint.render import render

_PATCH = "cordis.patch.yml"
_PLUGIN = "memlint.mjs"
_MCP_CLIENT = "@deepseek-ai/dsh-mcp-client"


class Dsh:
    has_shared_files = False

    def edits(self, wiring: Wiring) -> Iterator[FileEdit]:
        home = dsh_home(wiring.context)
        plugin = "" if wiring.remove else render("dsh-plugin.mjs.j2", timeout_seconds=HOOK_TIMEOUT_SECONDS)
        edits: list[FileEdit] = [
            (os.path.join(home, _PLUGIN), lambda _: plugin),
            (os.path.join(home, _PATCH), partial(_with_rows, wiring)),
        ]
        # The patch never names a plugin that is not there.
        yield from reversed(edits) if wiring.remove else edits

    def skills_folder(self, wiring: Wiring) -> str:
        return os.path.join(
            dsh_home(wiring.context) if wiring.is_global else os.path.join(wiring.project, ".dsh"), "skills"
        )

    def notes(self, wiring: Wiring) -> Iterator[str]:
        yield "Restart DSH. It has no settings for one project, so the hooks and tools work in all of them."

    def wired(self, wiring: Wiring) -> Iterator[Found]:
        path = os.path.join(dsh_home(wiring.context), _PATCH)
        for row in _rows(text_or_nothing(path)):
            if dig(row, "id") == "memlint-hooks":
                plugin = str(dig(row, "name"))
                yield Found(
                    "hook",
                    dig(row, "config", "argv") if os.path.isfile(plugin) else [plugin],
                    path,
                    is_users=True,
                )
            yield from servers_in(
                {str(dig(row, "config", "serverName")): dig(row, "config")}, path, is_users=True
            )


def _rows(text: str) -> list[Any]:
    """The base loader takes any tag, such as `!!js`, and runs none."""
    try:
        patches = yaml.load(text, yaml.BaseLoader) or []
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise ValueError(f"it is not valid YAML{f', at line {mark.line + 1}' if mark else ''}") from None
    if not isinstance(patches, list):
        raise ValueError("it is not a list of patches")
    return [row for patch in patches for row in dig(patch, "insert") or ()]


def _with_rows(wiring: Wiring, text: str) -> str:
    _rows(text)
    environ = wiring.context.environ
    passed = {name: environ[name] for name in PASSED_VARIABLES if environ.get(name)}
    hooks = {
        "id": "memlint-hooks",
        "name": os.path.join(dsh_home(wiring.context), _PLUGIN),
        "config": {"argv": [wiring.program, "hook"]},
    }
    sections = {SERVER: [_server(SERVER, [wiring.program, "mcp"], passed), hooks]}
    if wiring.persona or wiring.remove:
        sections["persona"] = [] if wiring.remove else [_server(PERSONA_SERVER, wiring.persona, {})]
    if not wiring.remove:
        text = re.sub(r"(?m)^\[ *\][ \t]*\r?$\n?", "", text)
    indent = first[1] if (first := re.search(r"(?m)^( *)- ", text)) else ""
    for name, rows in sections.items():
        lines = "".join(f"{indent}    - {json.dumps(row, ensure_ascii=False)}\n" for row in rows)
        text = with_section(text, name, None if wiring.remove else f"{indent}- insert:\n{lines}")
    if wiring.remove and text.strip() and yaml.load(text, yaml.BaseLoader) is None:
        # DSH takes comments alone for no list.
        text = text.removesuffix("\n") + "\n[]\n"
    ids = [dig(row, "id") for row in _rows(text)]
    servers = [dig(row, "config", "serverName") for row in _rows(text)]
    if wiring.persona and servers.count(PERSONA_SERVER) > 1:
        raise ValueError(HAS_A_PERSONA)
    if ids.count("memlint-hooks") > 1 or ids.count("memlint-mcp") > 1:
        raise ValueError("it has memlint rows of your own; remove them first")
    return text


def _server(name: str, command: list[str], variables: dict[str, str]) -> dict[str, Any]:
    config = {"serverName": name, "transport": "stdio", "command": command[0], "args": command[1:]}
    return {
        "id": f"{name}-mcp",
        "name": _MCP_CLIENT,
        "config": config | ({"env": variables} if variables else {}),
    }
