"""DeepSeek Harness: the user's file, then up to four from each folder from the git root down."""

from __future__ import annotations

import os

from memlint.layouts.hosts.dsh import CHAIN_BYTES, CHAIN_NAMES, FILE_BYTES
from memlint.layouts.loading.model import Loading
from memlint.layouts.roots import dsh_home, dsh_owner, dsh_root
from memlint.layouts.usage import by_size

TITLE = "DSH"
MARKS = (".dsh", "AGENTS.local.md")


def at_start(loading: Loading) -> None:
    loading.add(os.path.join(dsh_home(loading.context), "AGENTS.md"))
    for folder in loading.git_folders:
        _read_folder(folder, loading)
    items = loading.at("start")
    excess = sum(item.size for item in items) - CHAIN_BYTES
    while excess > 0 and len(items) > 1:
        excess -= items[0].size
        items.pop(0).drop(f"later files push it out: the cap is {CHAIN_BYTES:,} bytes for all")
    for item in items:
        item.apply([by_size(TITLE, item.text, CHAIN_BYTES, "bytes", "tail", "certain")])


def later(loading: Loading) -> None:
    for path in loading.below(*CHAIN_NAMES):
        loading.add(path, "on demand", f"once a file in {loading.name(os.path.dirname(path))}/ is touched")
    for owner in dict.fromkeys([dsh_owner(loading.context), None]):
        loading.offer(dsh_root(owner, loading.context), "through memlint's hook and tools")


def _read_folder(folder: str, loading: Loading) -> None:
    first_with: dict[str, str] = {}
    for name in CHAIN_NAMES:
        if not (item := loading.add(os.path.join(folder, name))):
            continue
        if item.size > FILE_BYTES:
            item.drop(f"the cap is {FILE_BYTES:,} bytes")
        elif (first := first_with.setdefault(item.text.strip(), name)) != name:
            item.drop(f"it is the same as {first}")
