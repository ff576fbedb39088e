"""From a query to its terms: what to look for in place of each word, and how much each word tells."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from math import log
from string import ascii_lowercase
from typing import NamedTuple

from memlint.engine.inputs import MemoryFile
from memlint.memory.search.passages import plain
from memlint.similarity.full_text import UNSPACED, FullText, phrase

#: What makes a question or a sentence of some words, and says nothing of its subject.
_GRAMMAR = frozenset(
    "a about an and any are as at be been by can could did do does for from had has have how i if in into is"
    " it its me my of on or our s should so t that the their them there these they this to us was we were"
    " what when where whether which who whom why will with would you your".split()
)
_CHINESE_GRAMMAR = (
    "为什么|什么时候|怎么样|怎么办|有没有|是不是|能不能|要不要|什么|怎么|怎样|如何|多少|是否|哪[个些里儿种]?|我们|应该"
    "|可以|[的了吗呢吧啊是在和与或把被我你谁啥]"
)
_MOST_WORDS = 32
#: A word that so many passages hold needs no help from words like it.
_PLENTY = 500
_LONGEST_WORD = 30


class Probe(NamedTuple):
    """A query of FTS5, the words that a hit stands for, and how surely."""

    query: str
    words: tuple[int, ...]
    strength: float


class Terms:
    """`total` is the number of passages in the index."""

    def __init__(self, query: str, index: FullText[MemoryFile], total: int) -> None:
        self._index, self._total = index, total
        #: For each word or Chinese character. A rare one weighs more, and one that memory lacks most.
        self.weights: list[float] = []
        #: How much of a word each is.
        self.sizes: list[float] = []
        self.probes: list[Probe] = []
        #: How many passages each probe finds.
        self.counts: dict[str, int] = {}
        self.words = _words(plain(query))
        places = []
        for word in self.words:
            places.append(len(self.weights))
            (self._add_characters if re.match(f"[{UNSPACED}]", word) else self._add_word)(word)
        for place, first, second in zip(places, self.words, self.words[1:], strict=False):
            if (joined := first + second).isascii():
                self._probe(phrase(joined), (place, place + 1), 0.9)

    def _add_word(self, word: str) -> None:
        own = (len(self.weights),)
        found = self._probe(phrase(word), own, 1)
        if word.isascii() and word.isalpha() and 3 < len(word) <= _LONGEST_WORD and found < _PLENTY:
            # "backup" may stand as "backed up", and "auth" as "authentication".
            halves = [f"{word[:cut]} {word[cut:]}" for cut in range(2, len(word) - 1) if len(word) > 4]
            others = self._probe(" OR ".join(filter(None, [f'"{word}" *', self._known(halves)])), own, 0.6)
            found = found or others or self._probe(self._known(_typos(word)), own, 0.7)
            # "config" for "configuration". It is too weak to find a passage by itself.
            self._probe(self._known(word[:cut] for cut in range(3, len(word) - 2)), own, 0.35)
        self.weights.append(self._rarity(found))
        self.sizes.append(1)

    def _add_characters(self, run: str) -> None:
        """Nothing says where a Chinese word ends, so each pair of neighbours may be one."""
        first, last = len(self.weights), len(run) - 1
        pairs = [self._probe(phrase(run[at : at + 2]), (first + at, first + at + 1), 1) for at in range(last)]
        for at, character in enumerate(run):
            found = max(pairs[max(0, at - 1) : at + 1], default=0)
            alone = self._probe(phrase(character), (first + at,), 0.3 if last else 1)
            # A known character in no known pair is mostly what is left of the sentence around the words.
            self.weights.append(
                self._rarity(found or alone) * (0.35 if last and alone and not found else 0.5)
            )
            self.sizes.append(0.5)

    def _probe(self, query: str, words: tuple[int, ...], strength: float) -> int:
        if query and query not in self.counts:
            self.counts[query] = self._index.count(f"body : ({query})")
        if found := self.counts.get(query, 0):
            self.probes.append(Probe(query, words, strength))
        return found

    def _known(self, texts: Iterable[str]) -> str:
        """A query for any of those that stand in memory."""
        phrases = (f'"{text}"' for text in dict.fromkeys(texts))
        return " OR ".join(one for one in phrases if self._index.first(one, 1))

    def _rarity(self, found: int) -> float:
        return log(1 + (self._total + 10) / max(found, 1))


def _words(query: str) -> list[str]:
    def split(text: str) -> list[str]:
        return list(dict.fromkeys(re.findall(rf"[{UNSPACED}]+|[^\W_{UNSPACED}]+", text)))

    telling = [word for word in split(re.sub(_CHINESE_GRAMMAR, " ", query)) if word not in _GRAMMAR]
    return [word[: 2 * _LONGEST_WORD] for word in (telling or split(query))[:_MOST_WORDS]]


def _typos(word: str) -> Iterator[str]:
    """One slip away. Short words are all close to each other, so fewer slips count there."""
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        if at or len(word) > 6:
            yield from (head + letter + tail for letter in ascii_lowercase)
            if len(word) > 4:
                yield from (head + letter + tail[1:] for letter in ("", *ascii_lowercase))
