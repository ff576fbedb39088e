"""Follows an item's imports."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from memlint.layouts.loading.mentions import Syntax, imports_in, looks_like_a_file
from memlint.layouts.loading.model import Item, Loading

_HOPS = {"claude-code": 4, "gemini": 5}


def follow(loading: Loading, item: Item, syntax: Syntax, refusal: Callable[[str], str]) -> Iterator[Item]:
    """Adds what the item imports, depth first. `refusal` says why the host will not import a path."""
    for one in imports_in(item.document, syntax, loading.context.home):
        too_deep = f"imports go only {_HOPS[syntax]} deep" * (item.depth >= _HOPS[syntax])
        if not one.exists:
            if looks_like_a_file(one) and not os.path.isdir(one.path):
                loading.skip(one.path, "no such file", item)
        elif loading.context.tracked and not loading.has(one.path):
            continue
        elif why := one.problem or too_deep or refusal(one.path):
            loading.skip(one.path, why, item).is_too_deep = why == too_deep
        elif added := loading.add(one.path, item.when, importer=item):
            yield added
            yield from follow(loading, added, syntax, refusal)
