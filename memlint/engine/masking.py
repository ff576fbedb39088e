"""Makes text safe to show: no secret, and no character that a terminal would obey or hide."""

from __future__ import annotations

from collections.abc import Iterable

from memlint.credentials import Mask
from memlint.engine.files import MemoryFile, Store

_JOINERS = "\u200c\u200d"


def mask_of(files: Iterable[MemoryFile]) -> Mask:
    return Mask((file.text, file.secrets) for file in files)


def store_mask(store: Store) -> Mask:
    """Of this store alone, so that a baseline's digests are the same on every machine."""
    return mask_of([*store.files, *store.instructions])


def project_mask(*stores: Store) -> Mask:
    """Of these stores, drafts included, and of the rest of their projects' memory."""
    own = [file for store in stores for file in (*store.files, *store.instructions)]
    return mask_of([*own, *(file for rest in {store.project for store in stores} for file in rest())])


def printable(text: str) -> str:
    """One line, with control and invisible characters spelled out as `<U+200B>`."""
    if text.isprintable():
        return text
    return "".join(_shown(text, index) for index in range(len(text)))


def printable_lines(text: str) -> str:
    """As `printable`, but line ends and tabs stay."""
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in text.split("\n"))


def _shown(text: str, index: int) -> str:
    character = text[index]
    if character.isprintable() or character in "\u00a0\u3000":
        return character
    if character in "\t\n":
        return " "
    # Emoji and several scripts need their joiners.
    if character in _JOINERS and not any(near.isascii() for near in text[max(0, index - 1) : index + 2]):
        return character
    return f"<U+{ord(character):04X}>"
