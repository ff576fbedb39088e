"""From a word to what it stands for, in English and Chinese."""

from __future__ import annotations

from functools import cache

from memlint.facts import lexicon

_SUFFIXES = (
    ("ies", "y"),
    ("ied", "y"),
    ("sses", "ss"),
    ("ing", ""),
    ("ed", ""),
    ("ly", ""),
    ("es", ""),
    ("s", ""),
)
_LONGEST_WORD = 30
_MOST_REMEMBERED = 200_000
_FILLER = frozenset(lexicon.FILLER.split())
_UNCOUNTED = (
    _FILLER
    | frozenset(lexicon.NEGATIONS.split())
    | {"don", "doesn", "isn", "aren", "won", "shouldn", "mustn"}
)
_UNCOUNTED_CHARACTERS = frozenset(
    [*map(chr, range(0x100)), *"，。；：、（）「」“”‘’！？—…→", *lexicon.FILLER_ZH, *lexicon.NEGATIONS_ZH]
)
_TO_WORDS = bytes(ord(chr(byte).lower()) if byte < 128 and chr(byte).isalnum() else 32 for byte in range(256))


def stem(word: str) -> str:
    """Rough, but the same for `cache`, `caches`, `cached` and `caching`."""
    if not word.isascii() or not word.isalpha() or len(word) > _LONGEST_WORD:
        return word
    for suffix, replacement in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3 - (
            suffix in ("ed", "es") and word[0] == "u"
        ):
            if suffix != "s" or word[-2] not in "su":
                word = word[: -len(suffix)] + replacement
            break
    if len(word) > 3 and word[-1] == word[-2]:
        return word[:-1]
    return word.removesuffix("e") if len(word) > 2 else word


def meaning(word: str) -> str:
    """The stem of the word that stands for this one."""
    root = stem(word)
    return _synonyms().get(root, root)


@cache
def _synonyms() -> dict[str, str]:
    groups = (group.split("/") for group in f"{lexicon.SYNONYMS} {lexicon.SYNONYMS_ZH}".split())
    numbers = (pair.split(":") for pair in lexicon.NUMBERS.split())
    return {stem(word): stem(group[0]) for group in groups for word in group} | {
        stem(a): b for a, b in numbers
    }


@cache
def opposites() -> dict[str, str]:
    return {
        meaning(word): meaning(other)
        for word, other in (pair.split(":") for pair in lexicon.OPPOSITES.split())
    }


class _Keys(dict[bytes, str]):
    def __missing__(self, spelled: bytes) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        word = spelled.decode()
        key = "" if word in _UNCOUNTED else meaning(word)
        # All numbers look alike here, so that statements that differ in one still meet.
        key = self[spelled] = "0" if key[:1].isdigit() else opposites().get(key, key)
        return key


_key_of = _Keys().__getitem__


def keywords(fact: str) -> set[str]:
    """A quick, coarse view of a statement, to find those worth comparing: stems and Chinese characters."""
    keys = set(map(_key_of, fact.encode().translate(_TO_WORDS).split()))
    keys.discard("")
    if not fact.isascii():
        keys.update(set(fact) - _UNCOUNTED_CHARACTERS)
    return keys
