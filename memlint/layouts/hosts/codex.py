"""Codex: one budget of bytes for the AGENTS.md files from the git root down, and one for the summary."""

from __future__ import annotations

import os
from collections.abc import Iterator

from memlint.documents import Document
from memlint.layouts.hosts import codex_fallback_names, folders_down_to, host_setting, is_in_use
from memlint.layouts.model import Context, Location
from memlint.layouts.settings import limit
from memlint.layouts.usage import Usage, Weight, by_size

HOST = "Codex"
CHAIN_BYTES = 32_768
_SUMMARY_BYTES = 10_000


def usages(location: Location, document: Document, context: Context) -> Iterator[Usage]:
    store, name = location.store, os.path.basename(location.path)
    if name == "memory_summary.md":
        halves = (_SUMMARY_BYTES // 2, _SUMMARY_BYTES // 2)
        yield by_size(HOST, document.raw, _SUMMARY_BYTES, "bytes", "middle", "certain", kept=halves)
    if location.kind != "instructions" or store.scope == "global":
        return
    candidates = ["AGENTS.override.md", "AGENTS.md", *codex_fallback_names(store.project, context)]
    *above, own = folders_down_to(location)
    if name in candidates and _chosen(own, candidates[: candidates.index(name)]):
        return
    shared = sum(os.path.getsize(path) for folder in above if (path := _chosen(folder, candidates)))
    budget = limit(
        host_setting(store.project, context, ".codex/config.toml", "project_doc_max_bytes"), CHAIN_BYTES
    )
    weight: Weight = "certain" if is_in_use("codex", ".codex", location, context) else "likely"
    yield by_size(HOST, document.raw, budget, "bytes", "tail", weight, shared=shared)


def _chosen(folder: str, names: list[str]) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(folder, name) for name in names)), None)
