"""A pattern for a plain scan of text, which matches wherever the index would find one of some phrases."""

from __future__ import annotations

import re
from collections.abc import Collection

from memlint.similarity.full_text import phrase, stems_of

#: Characters that reach the index as they are, or not at all: ASCII, unspaced scripts, punctuation, emoji.
#: Text with any other, such as `é` or a full-width letter, may hold a word in another spelling.
UNCHANGED = (
    "\x00-\x7f\u00b7\u00d7\u2000-\u206f\u2190-\u23ff\u2500-\u27bf\u2b00-\u2bff\u3000-\u3004\u3008-\u301f"
    "\u3041-\u3096\u30a1-\u30fc\u3400-\u9fff\uac00-\ud7af\ufe0f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff5e"
    "\U0001f300-\U0001faff"
)
_GAP = r"[^\nA-Za-z0-9\x{3400}-\x{9fff}]"
#: RE2 refuses a pattern of any length.
_MOST_PHRASES = 1500


def pattern_for(texts: Collection[str], literal: str = "") -> str:
    """It may match elsewhere too. `literal` is sought letter by letter."""
    if len(texts) > _MOST_PHRASES:
        return "."
    phrases = [phrase(text)[1:-1].split() for text in texts]
    stems = stems_of({word for words in phrases for word in words})
    ways = {_phrase([_beginning(stems.get(word, "")) for word in words]) for words in phrases if words}
    if literal:
        ways.add(_any_case(max(re.findall(r"[^\W_]+", literal) or literal.split(), key=len)))
    return "|".join(["[^" + re.sub("[^-]", lambda one: escaped(one[0]), UNCHANGED) + "]", *sorted(ways)])


def _beginning(stem: str) -> str:
    """With which every form begins. Porter's rules may have put the last letter there: `happi`, `hope`."""
    return stem[:-1] if len(stem) > 1 and stem[-1] in "eil" else stem


def _phrase(beginnings: list[str]) -> str:
    """The next word follows a gap, or is the next hump of a name."""
    pattern = _any_case(beginnings[0])
    for word in beginnings[1:]:
        if word.isascii():
            hump = f"(?:{_GAP}+{_any_case(word[:1])}|{word[:1].upper()})"
            pattern += f"[A-Za-z]*{hump}{_any_case(word[1:])}"
        else:
            pattern += f"[A-Za-z]*{_GAP}*{_any_case(word)}"
    return pattern


def _any_case(text: str) -> str:
    return f"(?i:{escaped(text)})"


def escaped(text: str) -> str:
    return "".join(rf"\x{{{ord(character):x}}}" for character in text)
