"""A close reading of one statement: its words in order, and whether it affirms or denies."""

from __future__ import annotations

import re
from functools import cache

from memlint.facts import lexicon
from memlint.facts.words import meaning, opposites

_FILLER = frozenset(f"{lexicon.FILLER} {lexicon.FILLER_ZH}".split())
_NEGATIONS = frozenset(f"{lexicon.NEGATIONS} {lexicon.NEGATIONS_ZH} {lexicon.PROHIBITIONS_ZH}".split())
_REJECTIONS = frozenset(lexicon.REJECTIONS.split())
_LIGHT_VERBS = frozenset(
    map(meaning, ("use", "用", "run", "跑", "prefer", "喜欢", "allow", "允许", "longer"))
)
_PIECE = (
    r"[^\W\u2e80-\ud7ff]+(?:[./:@+-][^\W\u2e80-\ud7ff]+)*[%+#]*|[\u2e80-\u2fff\u3040-\ud7ff]+|[:：=,，;；]"
)
_CONTRACTIONS = r"(?i)\b(?:can['’]t|won['’]t|no longer)|n['’]t\b"
_PHRASES = {"pull request": "pr", "turned on": "enabled", "turned off": "disabled", "is on.": "is enabled"}


class Word:
    __slots__ = ("is_exact", "meaning", "position", "spelled")

    def __init__(self, spelled: str, position: int, is_exact: bool) -> None:
        self.spelled = spelled
        self.meaning = meaning(spelled)
        #: Its place among `Claim.pieces`.
        self.position = position
        #: A number, a name or a piece of code, which no other word can stand for.
        self.is_exact = is_exact or self.is_number

    @property
    def is_number(self) -> bool:
        return self.meaning.removeprefix("v")[:1].isdigit()


class Claim:
    def __init__(self, fact: str) -> None:
        self.fact = fact
        #: Every word and separator, in lower case.
        self.pieces: list[str] = []
        #: The words that carry meaning.
        self.words: list[Word] = []
        self.negations = 0
        #: The first telling word after each negation.
        self.denied: set[str] = set()
        self._is_denying = False
        text = re.sub(
            _CONTRACTIONS, " not", re.sub(r"(?<![\w.])(\d+)(ms|[smhd]|[kmgKMG][bB])\b", r"\1 \2", fact)
        )
        for phrase, word in _PHRASES.items():
            text = text.replace(phrase, word)
        for is_code, part in enumerate(text.split("`")):
            for piece in re.findall(_PIECE, part):
                self._add_piece(piece, bool(is_code % 2))
        self.meanings = {word.meaning for word in self.words}

    def _add_piece(self, piece: str, is_code: bool) -> None:
        if piece[0] >= "\u2e80" and piece not in "：，；":
            for word in _segments(piece):
                self._add(word, False)
        elif piece.replace("-", "").isalpha() and piece.islower() and not is_code and "-" in piece:
            for word in piece.split("-"):
                self._add(word, False)
        else:
            is_name = bool(self.pieces) and not piece.islower() and self.pieces[-1] not in ":："
            self._add(
                piece.lower(),
                is_code or is_name or not piece.isalpha() or (piece.isascii() and _is_chinese(self.fact)),
            )

    def _add(self, spelled: str, is_exact: bool) -> None:
        self.pieces.append(spelled)
        if spelled in _NEGATIONS or spelled in _REJECTIONS:
            self.negations += 1
            self._is_denying = True
        elif spelled not in _FILLER and spelled not in ":：=,，;；":
            word = Word(spelled, len(self.pieces) - 1, is_exact)
            if word.meaning in opposites():
                word.meaning = opposites()[word.meaning]
                self.negations += 1
            self.words.append(word)
            if self._is_denying and word.meaning not in _LIGHT_VERBS:
                self.denied.add(word.meaning)
                self._is_denying = False


def _is_chinese(text: str) -> bool:
    return max(text) >= "\u4e00" and re.search("[\u4e00-\u9fff]", text) is not None


def _segments(run: str) -> list[str]:
    """The longest known word at each place, else one character."""
    known, words, start = _chinese_words(), [], 0
    while start < len(run):
        length = next((n for n in (4, 3, 2) if run[start : start + n] in known), 1)
        words.append(run[start : start + length])
        start += length
    return words


@cache
def _chinese_words() -> frozenset[str]:
    lists = (text for name, text in vars(lexicon).items() if name.isupper())
    return frozenset(
        word for word in re.split("[ /:]", " ".join(lists)) if len(word) > 1 and not word.isascii()
    )
