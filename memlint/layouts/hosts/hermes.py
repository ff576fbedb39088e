"""Hermes: its two memory files load whole, but it refuses to add to one that is over its cap."""

from __future__ import annotations

import os
from collections.abc import Iterator

from memlint.documents import Document
from memlint.layouts.model import Context, Location
from memlint.layouts.settings import limit, setting, user_setting
from memlint.layouts.usage import Usage, Weight, by_size

HOST = "Hermes"
SEPARATOR = "\n§\n"
_CAPS = {"MEMORY.md": ("memory_char_limit", 2200), "USER.md": ("user_char_limit", 1375)}
#: The cap on a project file grows with the model's context window, from this floor.
_LEAST_PROJECT_CAP = 20_000


def usages(location: Location, document: Document, context: Context) -> Iterator[Usage]:
    store, name = location.store, os.path.basename(location.path)
    if name in _CAPS:
        key, default = _CAPS[name]
        beside = setting(os.path.join(os.path.dirname(store.root), "config.yaml"), "memory", key)
        cap = limit(
            beside or (store.folder and user_setting(context, ".hermes/config.yaml", "memory", key)), default
        )
        weight: Weight = "certain" if store.folder or location.pinned else "likely"
        usage = by_size(HOST, document.text.rstrip(), cap, "characters", "writes", weight)
        usage.used = len(SEPARATOR.join(filter(None, map(str.strip, document.text.split(SEPARATOR)))))
        usage.lines = usage.lines if usage.excess else None
        yield usage
    elif location.kind == "instructions":
        chosen = user_setting(context, ".hermes/config.yaml", "context_file_max_chars")
        cap = limit(chosen, _LEAST_PROJECT_CAP)
        kept = (cap * 7 // 10, cap * 2 // 10)
        yield by_size(
            HOST,
            document.text.rstrip(),
            cap,
            "characters",
            "middle",
            "certain" if chosen == cap else "likely",
            kept=kept,
        )
