"""Codex: one file of the user's, then one from each folder from the git root down, within one budget."""

from __future__ import annotations

import os

from memlint.layouts.hosts import codex_fallback_names, host_setting
from memlint.layouts.hosts.codex import CHAIN_BYTES
from memlint.layouts.loading.model import Loading
from memlint.layouts.roots import nearest
from memlint.layouts.settings import limit, names, user_setting
from memlint.layouts.usage import by_size

TITLE = "Codex"
MARKS = ("AGENTS.md", "AGENTS.override.md", ".codex")

_NAMES = ("AGENTS.override.md", "AGENTS.md")
_CONFIG = ".codex/config.toml"


def at_start(loading: Loading) -> None:
    context = loading.context
    override, usual = (loading.user(f".codex/{name}") for name in _NAMES)
    if loading.add(override):
        loading.skip(usual, f"{_NAMES[0]} replaces it")
    else:
        loading.add(usual)
    markers = user_setting(context, _CONFIG, "project_root_markers")
    root = nearest(loading.start, [".git"] if markers is None else names(markers), context)
    budget, used = (
        limit(host_setting(loading.project, context, _CONFIG, "project_doc_max_bytes"), CHAIN_BYTES),
        0,
    )
    for folder in loading.folders_from(root):
        if (path := _choose(folder, loading)) and (item := loading.add(path)):
            item.apply([by_size(TITLE, item.text, budget, "bytes", "tail", "certain", shared=used)])
            used += item.size
    if user_setting(context, _CONFIG, "features", "memories") is True:
        if item := loading.add(os.path.join(_memories(loading), "memory_summary.md")):
            item.apply(loading.caps(item))


def later(loading: Loading) -> None:
    for path in loading.below(*_NAMES):
        loading.skip(path, "Codex loads it only when it starts in or below that folder")
    if user_setting(loading.context, _CONFIG, "features", "memories") is True:
        loading.offer(_memories(loading), "when the agent searches its memory")


def _choose(folder: str, loading: Loading) -> str | None:
    """The folder's first candidate. Even an empty one replaces the others."""
    candidates = (*_NAMES, *codex_fallback_names(loading.project, loading.context))
    paths = [path for name in candidates if loading.has(path := os.path.join(folder, name))]
    for path in paths[1:]:
        loading.skip(path, f"{os.path.basename(paths[0])} replaces it")
    return paths[0] if paths else None


def _memories(loading: Loading) -> str:
    is_second = user_setting(loading.context, _CONFIG, "memories", "version") == "v2"
    return loading.user(".codex/memories_v2" if is_second else ".codex/memories")
