"""Why a claim is worth checking."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

Signal = Literal[
    "finding", "gone", "definition", "task", "file", "lost", "unsupported", "apart", "line", "count",
    "number", "exclusive", "open", "commit", "committed", "age", "issue", "index", "subject",
]  # fmt: skip


class Reason(NamedTuple):
    """`evidence` is worked out only for the items that are shown."""

    signal: Signal
    text: str
    evidence: Callable[[], list[str]] = list


def listed(words: Iterable[str]) -> str:
    first = [*dict.fromkeys(words)]
    return ", ".join(f"`{word[:80]}`" for word in first[:4]) + ", …" * (len(first) > 4)
