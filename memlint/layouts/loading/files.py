"""Which host reads one file, and how."""

from __future__ import annotations

import os

from memlint.documents import Document
from memlint.layouts.catalogue import AGENT_MEMORY, AUTO_MEMORY, INDEX, RIGHT_CASE
from memlint.layouts.hosts import is_in_use
from memlint.layouts.loading.hosts import what_loads
from memlint.layouts.loading.mentions import Import, imports_in
from memlint.layouts.loading.model import Item
from memlint.layouts.model import Context, Location


def imports_of(document: Document, location: Location, context: Context) -> list[Import]:
    """An instruction file's imports, as its host reads them. None where that host follows none."""
    if location.kind != "instructions" or "@" not in document.text:
        return []
    if location.layout in ("gemini", "qwen"):
        return imports_in(document, "gemini", context.home)
    found = imports_in(document, "claude-code", context.home)
    if location.layout in ("claude-code", "codebuddy") or not found:
        return found
    item = _item_in("claude-code", location, context) if location.layout in ("codex", "dsh") else None
    # That Claude Code would fall back on an AGENTS.md is no evidence that anyone uses it.
    return found if item and (item.importer or os.path.basename(item.path) != "AGENTS.md") else []


def is_read_by(host: str, location: Location, context: Context) -> bool:
    """There is evidence that the host is in use, and it would read this instruction or persona file."""
    if location.kind not in ("instructions", "persona"):
        return False
    if host == location.layout == "hermes":
        return True
    is_its_own = f"{os.sep}.{host}{os.sep}" in location.path
    if not is_its_own and not is_in_use(host, f".{host}", location, context):
        return False
    return _item_in(host, location, context) is not None


def right_name(location: Location) -> str | None:
    """The name that its host looks for, where the file has that in another letter case."""
    folder, name = os.path.split(location.path)
    right = RIGHT_CASE.get(name.lower()) if location.kind == "instructions" else None
    if location.kind == "index" and location.store.folder in (AUTO_MEMORY, *AGENT_MEMORY):
        right = INDEX if folder == location.store.root else None
    is_meant = location.kind == "index" or folder in (
        location.store.root,
        os.path.join(location.store.root, ".claude"),
    )
    is_wrong = (
        right not in (None, name) and is_meant and os.path.isdir(folder) and right not in os.listdir(folder)
    )
    return right if is_wrong else None


def _item_in(host: str, location: Location, context: Context) -> Item | None:
    """The file's item, if a session that starts in its folder reads it."""
    item = what_loads(host, context.replace(cwd=os.path.dirname(location.path))).item(location.path)
    return item if item and item.document.text else None
