"""Decides which of a project's rows can go, and what the worker's import would make of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from memlint.claude_mem.noise import Sieve
from memlint.claude_mem.rows import (
    ID_PREFIXES,
    OBSERVATIONS,
    TEXT_FIELDS,
    Row,
    details_of,
    fingerprint,
    texts_of,
)

COPY = "copy"
#: The import leaves these out, besides the id and what the worker derives.
_NOT_IMPORTED = ("metadata", "merged_into_project", "generated_by_model")


class Surplus:
    def __init__(self, table: str, row: Row, reason: str, original: int | None) -> None:
        self.table = table
        self.row = row
        #: `COPY`, or a kind of noise.
        self.reason = reason
        #: The row that stays in its place.
        self.original = original
        self.can_be_imported = True

    @property
    def name(self) -> str:
        return f"{ID_PREFIXES[self.table]}{self.row['id']}"

    @property
    def lost_fields(self) -> list[str]:
        """What the row would lack after an import."""
        return [name for name in _NOT_IMPORTED if self.row.get(name)]


def find_surplus(table: str, rows: Iterable[Row], sessions: Mapping[str, Row]) -> tuple[list[Surplus], int]:
    """The rows that can go, and how many stay though their text is a copy or noise.

    The lowest id always stays, so a second run, even at the same time, never picks what a first one kept.
    """
    sieve, surplus, spared = Sieve(), [], 0
    originals: dict[bytes | None, dict[tuple[object, ...], int]] = {}
    for row in sorted(rows, key=lambda row: row["id"]):
        texts = texts_of(row, TEXT_FIELDS[table])
        noise = sieve.noise_in(table, row, texts)
        if noise and not noise.says_more:
            found = Surplus(table, row, noise.kind, noise.original)
        else:
            # A search can be narrowed to one platform, so each keeps a copy.
            platform = sessions.get(row.get("memory_session_id", ""), {}).get("platform_source")
            alike = originals.setdefault(fingerprint(table, row, texts), {})
            first = alike.setdefault((platform, details_of(table, row, texts)), row["id"])
            if first == row["id"]:
                spared += bool(noise) or len(alike) > 1
                continue
            found = Surplus(table, row, COPY, first)
        # The worker deletes no row that was synced from another device.
        if row.get("origin_device_id"):
            spared += 1
        else:
            surplus.append(found)
    return surplus, spared


def import_key(table: str, row: Row) -> tuple[object, ...]:
    """The import skips a row if the database has one with the same key. No title equals no other."""
    session = row.get("memory_session_id")
    if table != OBSERVATIONS:
        return table, session
    return (
        table,
        session,
        row["id"] if row.get("title") is None else row["title"],
        row.get("created_at_epoch"),
    )


def foresee_import(surplus: Iterable[Surplus], staying: Iterable[tuple[object, ...]]) -> None:
    """Marks the rows that an import in this order would skip. `staying` are the keys of all other rows."""
    taken = set(staying)
    for one in surplus:
        key = import_key(one.table, one.row)
        one.can_be_imported = key not in taken
        taken.add(key)
