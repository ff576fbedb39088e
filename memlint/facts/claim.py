"""A close reading of one statement: its words in order, and whether it affirms or denies."""

from __future__ import annotations

import re
from functools import cache, cached_property, lru_cache

from memlint.facts import lexicon
from memlint.facts.notices import retired_words
from memlint.facts.words import meaning, meanings, opposites

_FILLER = frozenset(f"{lexicon.FILLER} {lexicon.FILLER_ZH}".split())
_NEGATIONS = frozenset(f"{lexicon.NEGATIONS} {lexicon.NEGATIONS_ZH} {lexicon.PROHIBITIONS_ZH}".split())
_REJECTIONS = frozenset(lexicon.REJECTIONS.split())
_LIGHT_VERBS = meanings("use 用 run 跑 prefer 喜欢 allow 允许 longer")
# Letters from U+2E80 on are set without spaces. `re` takes milliseconds to compile a range of them.
_LETTERS = r"[0-9A-Za-z_\u00c0-\u05ff]+"
_PIECE = rf"https?://[!-~]*[\w/]|{_LETTERS}(?:[./:@+-]{_LETTERS})*[%+#]*|[^\W\x00-\u05ff]+|[:：=,，;；]"
_FIGURE_WITH_UNIT = r"(\d)(ms|[smhd]|[kmgKMG][bB])\b"
_EVENT = (
    r"(?i)^(?:\[[ x]\]|[✅✔☑❌⬜]|\W*(?:[a-z]{3,}ed|add|fix|create|update|remove"
    r"|implement|see|read|ran|wrote|made|found|met|got)\b"
    r"(?! (?:is|are|\w+ (?:is|are))\b))|\b(?:was|were|took|(?:reached|peaked at|scored) \d+"
    r"|(?:passed|failed)(?! \w+ (?:is|are)\b))\b"
    r"|\bthat day\b|了|当[天日晚]|^\W*(?:已|新增|修复|完成|添加|实现)"
)
_CONTRACTIONS = r"(?i)\b(?:can['’]t|won['’]t|no longer)|n['’]t\b"
_PHRASES = {"pull request": "pr", "turned on": "enabled", "turned off": "disabled", "is on.": "is enabled"}
_PHRASES |= {f"s/{unit}": f"s per {unit}" for unit in ("second", "minute", "hour")}


class Word:
    __slots__ = ("is_exact", "is_number", "meaning", "position", "spelled")

    def __init__(self, spelled: str, position: int, is_exact: bool) -> None:
        self.spelled = spelled
        self.meaning = meaning(spelled)
        #: Its place among `Claim.pieces`.
        self.position = position
        self.is_number = self.meaning.removeprefix("v")[:1].isdigit()
        #: A number, a name or a piece of code, which no other word can stand for.
        self.is_exact = is_exact or self.is_number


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
        #: It turns one choice down for another.
        self.rejects = False
        #: Each "one", which is a filler more often than a number.
        self.ones: list[Word] = []
        self._is_denying = False
        self._is_chinese = not fact.isascii() and any("\u4e00" <= character <= "\u9fff" for character in fact)
        text = re.sub(_FIGURE_WITH_UNIT, r"\1 \2", fact)
        if "'" in text or "’" in text or "longer" in text:
            text = re.sub(_CONTRACTIONS, " not", text)
        if self._is_chinese:
            text = re.sub(r"每?个?(?:周|星期|礼拜)(?=[一二三四五六日])", "周", text)
        for phrase, word in _PHRASES.items():
            text = text.replace(phrase, word)
        for is_code, part in enumerate(text.split("`")):
            for piece in re.findall(_PIECE, part):
                self._add_piece(piece, bool(is_code % 2))
        self.meanings = {word.meaning for word in self.words}

    @cached_property
    def retires(self) -> Claim | None:
        """The rule of which this says that it no longer holds."""
        words = retired_words(self.fact)
        return Claim(words) if words else None

    @property
    def tells_an_event(self) -> bool:
        return re.search(_EVENT, self.fact) is not None

    @property
    def small_words(self) -> frozenset[str]:
        return _FILLER.intersection(self.pieces) - {"the", "的"}

    def frame(self, slot: list[Word]) -> tuple[list[str], list[str]]:
        """What stands before and after these words."""
        return self.pieces[: slot[0].position], self.pieces[slot[-1].position + 1 :]

    def _add_piece(self, piece: str, is_code: bool) -> None:
        if piece[0] >= "\u2e80" and piece not in "：，；":
            for word in _segments(piece):
                self._add(word, False)
        elif (
            piece.replace("-", "").isalpha()
            and piece.islower()
            and "-" in piece
            and not (is_code or self._is_chinese)
        ):
            for word in piece.split("-"):
                self._add(word, False)
        else:
            is_name = bool(self.pieces) and not piece.islower() and self.pieces[-1] not in ":："
            is_term = not piece.isalpha() or (self._is_chinese and piece.isascii())
            self._add(piece.lower(), is_code or is_name or is_term)

    def _add(self, spelled: str, is_exact: bool) -> None:
        self.pieces.append(spelled)
        if spelled in _NEGATIONS:
            self.negations += 1
            self._is_denying = True
        elif spelled in _REJECTIONS:
            self.rejects = self._is_denying = True
        elif spelled in ("one", "一"):
            self.ones.append(Word("1", len(self.pieces) - 1, True))
        elif spelled not in _FILLER and spelled not in ":：=,，;；":
            word = Word(spelled, len(self.pieces) - 1, is_exact)
            if word.meaning in opposites():
                word.meaning = opposites()[word.meaning]
                self.negations += 1
            self.words.append(word)
            if self._is_denying and word.meaning not in _LIGHT_VERBS:
                self.denied.add(word.meaning)
                self._is_denying = False


def in_one_group(groups: str, one: str, another: str) -> bool:
    index = _groups(groups)
    return one in index and another in index and not index[one].isdisjoint(index[another])


@lru_cache(maxsize=4096)
def names_a_variant(title: str) -> bool:
    """A heading such as "Staging" or "Windows", under which the same setting may well differ."""
    return not _groups(lexicon.CONTRASTS).keys().isdisjoint(Claim(title[:200]).meanings)


@cache
def _groups(groups: str) -> dict[str, set[int]]:
    index: dict[str, set[int]] = {}
    for number, group in enumerate(groups.split()):
        for word in group.split("/"):
            index.setdefault(meaning(word), set()).add(number)
    return index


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
    return frozenset(
        word
        for word in re.split("[ /:]", " ".join(lexicon.WITH_CHINESE))
        if len(word) > 1 and not word.isascii()
    )
