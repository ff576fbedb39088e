"""Makes text safe to show: no secret, and no character that a terminal would obey or hide."""

from __future__ import annotations

from memlint.credentials import REDACTED, redact
from memlint.engine.files import Store

_PIECE = 8
_JOINERS = "\u200c\u200d"


class Mask:
    """Hides these stores' secrets in what a rule says, even where it cut one short or changed its case."""

    def __init__(self, *stores: Store) -> None:
        self._pieces: dict[int, set[str]] = {}
        files = {file for store in stores for file in (*store.files, *store.instructions)}
        values = {file.text[s.start : s.end] for file in files for s in file.secrets if not s.weak}
        for value, is_wordy in ((_fold(value), _is_wordy(value)) for value in values):
            size = min(len(value), _PIECE)
            pieces = {value[start : start + size] for start in range(len(value) - size + 1)}
            # Plain words within a longer secret, as in "password2024", also stand in ordinary messages.
            plain = {piece for piece in pieces if piece.replace(" ", "").isalpha()}
            self._pieces.setdefault(size, set()).update(pieces - plain if is_wordy else pieces)
            if is_wordy and len(value) <= 64:
                self._pieces.setdefault(len(value), set()).add(value)

    def apply(self, text: str) -> str:
        if not self._pieces:
            return text
        folded = _fold(text)
        spans = sorted(
            (start, start + size)
            for size, pieces in self._pieces.items()
            # With few secrets, a search for each piece is quicker than a look at each place.
            if len(pieces) > len(text) or any(map(folded.__contains__, pieces))
            for start in range(len(text) - size + 1)
            if folded[start : start + size] in pieces and not _is_inside_a_word(folded, start, size)
        )
        shown: list[str] = []
        position = 0
        for start, end in spans:
            if start > position or not shown:
                shown += [text[position:start], REDACTED]
            position = max(position, end)
        return "".join([*shown, text[position:]])

    def clean(self, text: str) -> str:
        return printable(self.apply(redact(text)))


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


def _is_inside_a_word(text: str, start: int, size: int) -> bool:
    """Masking "once" in "concepts" would give the password away."""
    before, piece, after = (
        text[max(0, start - 1) : start],
        text[start : start + size],
        text[start + size :][:1],
    )
    return (
        size < _PIECE
        and piece.isalpha()
        and any(near.isascii() and near.isalpha() for near in before + after)
    )


def _fold(text: str) -> str:
    folded = text.lower()
    return folded if len(folded) == len(text) else text


def _is_wordy(value: str) -> bool:
    """A password that a person chose, or a key block with its header, as opposed to a random token."""
    from memlint.credentials.values import is_random

    return len(value) < 20 or " " in value or not is_random(value, 5)
