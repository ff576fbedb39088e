"""The caps that apply to a file. Each host's module is imported only for a file that it may read."""

from __future__ import annotations

import os
from importlib import import_module

from memlint.documents import Document
from memlint.layouts.model import Context, Location
from memlint.layouts.usage import Usage

_WITH_CAPS = frozenset(["dsh", "claude-code", "codex", "openclaw", "hermes", "serena", "windsurf"])
_READ_BY_SEVERAL = {
    "AGENTS.md": ("codex", "dsh"),
    "CLAUDE.md": ("claude-code", "dsh"),
    "CLAUDE.local.md": ("claude-code", "dsh"),
}


def usages(location: Location, document: Document, context: Context) -> list[Usage]:
    hosts: tuple[str, ...] = (location.layout,)
    if location.site.is_instructions and not location.pinned:
        hosts = _READ_BY_SEVERAL.get(os.path.basename(location.path), hosts)
    elif location.layout == "generic" and location.kind == "index" and not location.pinned:
        hosts = ("claude-code",)
    return [
        usage
        for host in hosts
        if host in _WITH_CAPS
        for usage in import_module(f"memlint.layouts.hosts.{host.replace('-', '_')}").usages(
            location, document, context
        )
    ]
