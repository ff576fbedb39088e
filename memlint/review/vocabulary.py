"""Words as prose and code share them, and the review's word lists."""

from __future__ import annotations

import re

from memlint.similarity import words

#: An empty box, a mark of waiting, or a word for work that is not done.
OPEN = (
    r"(?i)\[ \]|[⏳🚧🔄❌⚠]|(?a:\b(?:todo|wip|pending|planned|next steps?|in progress|not yet"
    r"|blocke[dr]s?|bugs?|issues|current(?:ly)?|needs?|missing|deferred|future|remaining|uncommitted"
    r"|(?:status|critical|warning)(?=\W*(?::|\n|$)))\b)"
    r"|待办|待定|待修|尚未|未完成|未修复|未提交|进行中|计划|下一步|已知问题|阻塞|当前|目前"
)
#: The one status that git itself can refute.
UNCOMMITTED = r"(?i)uncommitted|not (?:yet )?committed|未提交"
#: One addition to the code makes such a statement false, and touches nothing that it cites.
EXCLUSIVE = r"(?i)(?a:\b(?:no|not|only|n/a)\b)|没有|仅|只有|唯一|不支持"
#: A rule of conduct is seldom made false by the code.
ADVICE = (
    r"(?i)(?a:\b(?:must|should|always|never|don't|do not|prefer|avoid|your?|when|if|before)\b)"
    r"|必须|应该|不要|禁止|避免|优先|如果"
)
#: A number of things, which the repository can confirm, unlike a timing.
COUNT = r"(?<![A-Za-z\d_.#:/-])\d[\d,]*\+?(?: (?!ms|seconds|minutes|hours|days)[A-Za-z]+s\b| ?[个条项种行])"

_PART = r"[A-Z]{3,}(?![a-z])|[A-Z][a-z]{2,}|[a-z]{3,}"
#: Chinese has no spaces, so each two neighbouring characters count as a word.
_PAIR = r"(?=([\u3400-\u9fff]{2}))"
_NUMBER = r"(?a)(?<![\w#])\d+(?:[.,]\d+)*"
_NO_QUANTITY = r"^\W*\d+[.)] |\d{4}-\d\d-\d\d|\]\([^()]*\)|(?a:\b(?=\d*[a-f])[\da-f]{7,40}\b)"


def spellings(text: str) -> dict[str, str]:
    """Each stem with one of its spellings: `flushTokens` holds "flush" and "token"."""
    parts = sorted(set(re.findall(_PART, text)))
    return {stem: part for part in parts for stem in words(part) if stem.isalpha()}


def terms(text: str) -> frozenset[str]:
    return frozenset([*spellings(text), *(() if text.isascii() else re.findall(_PAIR, text))])


def numbers(text: str) -> list[str]:
    """Without dates, issue numbers, commit ids and the numbering of a list."""
    return [*dict.fromkeys(re.findall(_NUMBER, re.sub(_NO_QUANTITY, " ", text)))]
