"""From a word to what it stands for, in English and Chinese."""

from __future__ import annotations

from binascii import crc32
from functools import cache, lru_cache

from memlint.facts import lexicon

#: By their last letter, each with what takes its place.
_SUFFIXES = {
    "s": (("ies", "y"), ("sses", "ss"), ("ss", "ss"), ("us", "us"), ("es", ""), ("s", "")),
    "d": (("ied", "y"), ("ed", "")),
    "g": (("ing", ""),),
    "y": (("ly", ""),),
}
_MOST_REMEMBERED = 200_000
_UNCOUNTED = f"{lexicon.FILLER} {lexicon.NEGATIONS} don doesn isn aren won shouldn mustn"
_UNCOUNTED_CHARACTERS = f"，。；：、（）「」“”‘’！？—–…→·{lexicon.FILLER_ZH}{lexicon.NEGATIONS_ZH}"
_ASCII = bytes(range(128))
_TO_WORDS = bytes(ord(chr(byte).lower()) if byte < 128 and chr(byte).isalnum() else 32 for byte in range(256))


def stem(word: str) -> str:
    """Rough, but the same for `cache`, `caches`, `cached` and `caching`."""
    if len(word) < 3 or not word.isalpha() or not word.isascii():
        return word
    for suffix, replacement in _SUFFIXES.get(word[-1], ()):
        if word.endswith(suffix) and (len(word) - len(suffix) >= 3 or word in ("used", "uses")):
            word = word[: -len(suffix)] + replacement
            break
    if len(word) > 3 and word[-1] == word[-2]:
        return word[:-1]
    return word.removesuffix("e") if len(word) > 2 else word


@lru_cache(maxsize=_MOST_REMEMBERED)
def meaning(word: str) -> str:
    """The stem of the word that stands for this one."""
    root = stem(word)
    return _synonyms().get(root, root)


def meanings(words: str) -> frozenset[str]:
    return frozenset(map(meaning, words.split()))


@cache
def _synonyms() -> dict[str, str]:
    numbers = (pair.split(":") for pair in lexicon.NUMBERS.split())
    synonyms = {stem(word): figure for word, figure in numbers}
    for group in f"{lexicon.SYNONYMS} {lexicon.SYNONYMS_ZH}".split():
        stems = [*map(stem, group.split("/"))]
        synonyms.update(dict.fromkeys(stems, stems[0]))
    return synonyms


@cache
def opposites() -> dict[str, str]:
    pairs = (pair.split(":") for pair in lexicon.OPPOSITES.split())
    return {meaning(word): meaning(other) for word, other in pairs}


class _Keys(dict[bytes | str, int]):
    """The keyword of an ASCII word or of another character. It is a number, since those compare fastest.

    Figures look alike here, and so do opposites, so that statements that differ in one still meet.
    """

    def __init__(self) -> None:
        self._alike = _synonyms() | opposites()
        self._alike = {root: self._alike.get(other, other) for root, other in self._alike.items()}
        self._start_afresh()

    def __missing__(self, spelled: bytes | str) -> int:
        if len(self) > _MOST_REMEMBERED:
            self._start_afresh()
        root = stem(spelled.decode()) if isinstance(spelled, bytes) else spelled
        word = self._alike.get(root, root)
        key = self[spelled] = crc32(b"0" if word[0].isdigit() else word.encode())
        return key

    def _start_afresh(self) -> None:
        self.clear()
        self.update(dict.fromkeys([*_UNCOUNTED.encode().split(), *_UNCOUNTED_CHARACTERS], 0))


_keys = cache(_Keys)


def keywords(utf8: bytes) -> set[int]:
    """A quick, coarse view of a text, to find what is worth comparing: stems and Chinese characters."""
    key_of = _keys().__getitem__
    keys = set(map(key_of, utf8.translate(_TO_WORDS).split()))
    if not utf8.isascii():
        keys.update(map(key_of, utf8.translate(None, _ASCII).decode()))
    keys.discard(0)
    return keys
