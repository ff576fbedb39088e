"""From text to the words that carry its meaning. In Chinese, each character counts as a word."""

from __future__ import annotations

import re
from collections.abc import Set
from functools import lru_cache

from memlint.documents import Document

#: Two statements say the same only if each shares this part of its keywords with the other.
LEAST_SHARED = 0.5
#: Stands for any negation. The word "not" would not do, since it is also the stem of "note".
NOT = "¬"

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
#: A path, a version or an address is one word.
_NAME = r"{0}++(?:(?:[-./:@'’]|://){0}++)*+"
#: In Japanese, a run of katakana is a word, and hiragana are grammar, of which only the negation counts.
_WORD = _NAME.format(rf"[^\W{_IDEOGRAPHS}]") + r"|[\u30a1-\u30fa\u30fc]+|ない|ません|[\u3400-\u9fff✅❌⏳]"
#: What `_WORD` comes to in ASCII text. It is quicker to compile and to match.
_ASCII_WORD = _NAME.format("[A-Za-z0-9_]")
_FILLER = frozenset(
    "a an the this that it its is are be been do does to of for in on at by with from into as and or so then"
    " we our you your they will should must can always also please all any each every has have get gets when"
    " 的 了 是 为 在 于 都 也 就 要 需 须 必 应 该 可 以 会 请 把 将 被 和 与 及 或"
    " 并 时 里 中 个 之 每 次".split()
)
_NEGATIONS = frozenset("not no never cannot 不 别 勿 没 未 无 禁 ない ません".split())
#: What is left of a word is always its beginning, so a plain search of a text finds every form of it.
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|ied|ing|ed|es|ly|e|y|(?<!s)s)$")
_LONGEST_ENDING = 3
_MOST_ANSWERS = 20


def spelled_words(text: str) -> list[str]:
    return re.findall(_ASCII_WORD if text.isascii() else _WORD, text.replace("禁止", "禁"))


@lru_cache(maxsize=200_000)
def stem(spelled: str) -> str:
    """The same for `cache`, `Caches` and `cached`. It is `NOT` for a negation, and empty for filler."""
    word = spelled.lower()
    if word in _NEGATIONS or word.endswith(("n't", "n’t")):
        return NOT
    if word in _FILLER:
        return ""
    if not word.isalpha():
        return word
    if ending := _ENDING.search(word, len(word) - _LONGEST_ENDING):
        word = word[: ending.start()]
    is_doubled = len(word) > 3 and word[-1] == word[-2] and word[-1] not in "sl"
    return word[:-1] if is_doubled else word


def words(text: str) -> list[str]:
    """The stems in order, without filler."""
    return [*filter(None, map(stem, spelled_words(text)))]


def keywords(text: str) -> frozenset[str]:
    return frozenset(words(text)) - {NOT}


def weight(keys: Set[str]) -> float:
    """How many words these make. A Chinese word has about two characters."""
    return sum(0.5 if len(key) == 1 else 1 for key in keys)


def spare_words(wanted: Set[str]) -> float:
    """How many a like statement may lack. One may always be missing: the value in which the two differ."""
    return max(1, (1 - LEAST_SHARED) * len(wanted))


def may_hold(document: Document, wanted: Set[str]) -> bool:
    """Whether the text has enough of these keywords to hold a statement like theirs. Nothing is parsed."""
    answers, key = document.derived(_answers), frozenset(wanted)
    if key not in answers:
        if len(answers) > _MOST_ANSWERS:
            answers.clear()
        text, spare = document.derived(_in_lower_case), spare_words(key)
        present = [word for word in key if word in text]
        least = len(key) - spare
        answers[key] = len(present) >= least and any(
            sum(map(stretch.__contains__, present)) >= least for stretch in _stretches(text)
        )
    return answers[key]


def _stretches(text: str) -> list[str]:
    """No statement reaches past a blank line or into the next bullet, but for a section of Hermes."""
    return [text] if "§" in text else text.replace("\n- ", "\n\n").split("\n\n")


def _answers(document: Document) -> dict[frozenset[str], bool]:
    """Several rules ask the same about one write."""
    return {}


def _in_lower_case(document: Document) -> str:
    return document.text.lower()
