"""DeepSeek Harness: the memory plugin's budgets in lines, and the host's budget for instruction files."""

from __future__ import annotations

import os
from collections.abc import Iterator

from memlint.documents import Document
from memlint.layouts.hosts import folders_down_to, is_in_use
from memlint.layouts.model import Context, Location
from memlint.layouts.roots import dsh_home
from memlint.layouts.usage import Usage, by_lines, by_size, size
from memlint.reading import text_or_nothing

HOST = "DSH"
_INDEX_LINES = {"project": 200, "global": 120}
_FILE_LINES = 4000
_ADVISED_INDEX_CHARACTERS = 4000
_ADVISED_USER_FILE = (150, 8192)
CHAIN_NAMES = ("AGENTS.md", "CLAUDE.md", "AGENTS.local.md", "CLAUDE.local.md")
CHAIN_BYTES = 65_536
FILE_BYTES = 1024 * 1024


def usages(location: Location, document: Document, context: Context) -> Iterator[Usage]:
    store = location.store
    if location.kind == "index":
        yield by_lines(HOST, document, _INDEX_LINES[store.scope], "writes", "certain")
        yield by_size(HOST, document.text, _ADVISED_INDEX_CHARACTERS, "characters", "nothing", "advice")
    elif not store.is_instructions:
        if location.kind in ("topic", "log"):
            yield by_lines(HOST, document, _FILE_LINES, "writes", "certain")
    elif location.path == os.path.join(dsh_home(context), "AGENTS.md"):
        yield by_lines(HOST, document, _ADVISED_USER_FILE[0], "nothing", "advice")
        yield by_size(HOST, document.raw, _ADVISED_USER_FILE[1], "bytes", "nothing", "advice")
    elif store.scope == "project" and os.path.basename(location.path) in CHAIN_NAMES:
        if is_in_use("dsh", ".dsh", location, context):
            yield _in_chain(location, document)


def _in_chain(location: Location, document: Document) -> Usage:
    """Over the budget, the files before this one are dropped whole. Only then does it lose its tail."""
    own = size(document.raw, "bytes")
    if own > CHAIN_BYTES:
        return by_size(
            HOST, document.raw, CHAIN_BYTES, "bytes", "file" if own > FILE_BYTES else "tail", "certain"
        )
    chain = [os.path.join(folder, name) for folder in folders_down_to(location) for name in CHAIN_NAMES]
    # Identical siblings load once.
    earlier = {(os.path.dirname(path), text_or_nothing(path)) for path in chain[: chain.index(location.path)]}
    earlier.discard((os.path.dirname(location.path), document.raw))
    shared = sum(weight for _, text in earlier if (weight := size(text, "bytes")) <= FILE_BYTES)
    return by_size(HOST, document.raw, CHAIN_BYTES, "bytes", "earlier files", "certain", shared=shared)
