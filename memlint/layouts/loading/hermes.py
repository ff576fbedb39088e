"""Hermes: its persona, the first kind of project file that it finds, and its two memory files."""

from __future__ import annotations

import glob
import os

from memlint.layouts.loading.hermes_scan import hermes_refusals
from memlint.layouts.loading.model import Item, Loading

TITLE = "Hermes"
MARKS = (".hermes.md", "HERMES.md", ".hermes")


def at_start(loading: Loading) -> None:
    _read(loading.user(".hermes/SOUL.md"), loading)
    first = ""
    for kind in _kinds(loading):
        for path in kind:
            if first:
                loading.skip(path, f"{loading.name(first)} loads instead")
            else:
                _read(path, loading)
        first = first or next(filter(loading.item, kind), "")
    for name in ("MEMORY.md", "USER.md"):
        if item := loading.add(loading.user(f".hermes/memories/{name}")):
            _withhold_entries(item)


def later(loading: Loading) -> None:
    for path in loading.below("AGENTS.md", "CLAUDE.md", ".cursorrules"):
        loading.add(path, "on demand", f"once a file in {loading.name(os.path.dirname(path))}/ is touched")


def _kinds(loading: Loading) -> list[list[str]]:
    own = [os.path.join(folder, name) for folder in reversed(loading.git_folders) for name in MARKS[:2]]
    others = [
        os.path.join(loading.start, name) for name in ("AGENTS.md", "agents.md", "CLAUDE.md", "claude.md")
    ]
    cursors = sorted(glob.glob(os.path.join(glob.escape(loading.start), ".cursor", "rules", "*.mdc")))
    return [*([path] for path in (*own, *others)), [os.path.join(loading.start, ".cursorrules"), *cursors]]


def _read(path: str, loading: Loading) -> None:
    if not (item := loading.add(path)):
        return
    if refused := hermes_refusals(item.document):
        item.drop(f"the scan for attacks matches line {refused[0].line}")
    else:
        item.apply(loading.caps(item))


def _withhold_entries(item: Item) -> None:
    if refused := hermes_refusals(item.document, is_memory=True):
        item.note = "the scan for attacks withholds the entry at line " + ", ".join(
            str(at.line) for at in refused
        )
