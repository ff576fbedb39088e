"""Makes text safe to show: no secret, and no character that a terminal would obey or hide."""

from functools import lru_cache

from memlint.credentials import Mask, redact

# Many findings share one hint.
_redacted = lru_cache(maxsize=256)(redact)
_JOINERS = "\u200c\u200d"


def harmless(text: str) -> str:
    """One line, without the secrets that it gives away itself."""
    return printable(redact(text))


def shown(text: str, mask: Mask) -> str:
    """What a rule says, without any piece of a secret."""
    return printable(mask.apply(_redacted(text)))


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
