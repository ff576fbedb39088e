"""A secret's place in a text."""

from __future__ import annotations


class Secret:
    """`kind` is a name for messages. `weak` marks a well-known default password of a local service."""

    __slots__ = ("end", "kind", "start", "weak")

    def __init__(self, start: int, end: int, kind: str, weak: bool = False) -> None:
        self.start = start
        self.end = end
        self.kind = kind
        self.weak = weak

    def __repr__(self) -> str:
        return f"<Secret {self.kind} {self.start}:{self.end}>"


def line_before(text: str, offset: int, reach: int) -> str:
    """What stands before `offset` on its line, up to `reach` characters."""
    return text[max(0, offset - reach) : offset].rpartition("\n")[2]


def line_after(text: str, offset: int, reach: int) -> str:
    return text[offset : offset + reach].partition("\n")[0]
