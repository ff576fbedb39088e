"""The caps that apply to a file."""

from __future__ import annotations

import os

from memlint.documents import Document
from memlint.layouts.hosts import claude_code, codex, dsh, hermes, openclaw, serena, windsurf
from memlint.layouts.model import Context, Location
from memlint.layouts.usage import Usage

_USAGES = {
    "dsh": dsh.usages,
    "claude-code": claude_code.usages,
    "codex": codex.usages,
    "openclaw": openclaw.usages,
    "hermes": hermes.usages,
    "serena": serena.usages,
    "windsurf": windsurf.usages,
}
_READ_BY_SEVERAL = {
    "AGENTS.md": ("codex", "dsh"),
    "CLAUDE.md": ("claude-code", "dsh"),
    "CLAUDE.local.md": ("claude-code", "dsh"),
}


def usages(location: Location, document: Document, context: Context) -> list[Usage]:
    hosts: tuple[str, ...] = (location.layout,)
    if location.store.is_instructions and not location.pinned:
        hosts = _READ_BY_SEVERAL.get(os.path.basename(location.path), hosts)
    elif location.layout == "generic" and location.kind == "index" and not location.pinned:
        hosts = ("claude-code",)
    return [
        usage for host in hosts if host in _USAGES for usage in _USAGES[host](location, document, context)
    ]
