"""How a clause stands to what it names: as the past, a denial, or a plan. Only its words can tell.

All such words of the drift rules are here, in English, Chinese and Japanese.
"""

from __future__ import annotations

import re

from memlint.documents.spans import Span
from memlint.patterns import holds

_PAST = (
    r"\b(?:was|were|since|gone|no longer"
    r"|(?:add|remov|delet|dropp|renam|replac|upgrad|updat|migrat|verifi|test|fix|bump)ed)\b"
    r"|\[x\]|→|->|升级|迁移|删|移除|改名|重命名|废弃|不再|移行|削除|廃止"
)
_DENIAL = (
    r"\b(?:do not|don['’]t|never|avoid|instead of)\b|\bno `\x00|不要|禁止"
    r"|(?:snake|camel|pascal|kebab)[_ -]?case"
)
_DOUBT = (
    r"\b(?:not?|instead|unlike|if|unless|until|from|old|legacy|deprecated|will|add"
    r"|todo|plan|planned|upgrade|migrate|e\.g|example|such as)\b|n['’]t\b|\[ \]|❌"
    r"|不|没|无|勿|如果|例如|比如|计划|旧|ない|ません|場合|予定"
)
_CLAUSE_END = r"(?<!e\.g)[.;]\s|[。；]"
_REACH = 100


def is_record(span: Span) -> bool:
    """Its clause tells what happened, and stays true when the project moves on."""
    return holds(f"(?i){_PAST}", _own_words(span))


def is_denied(span: Span) -> bool:
    """The words before it make it something to avoid, or a sample of a naming style. It need not exist."""
    return holds(f"(?i){_DENIAL}", f"{_clause(span)[0]}\0{span.raw}")


def is_hedged(span: Span) -> bool:
    """Its clause denies it, or makes it a plan, a condition or an example."""
    return holds(f"(?i){_DENIAL}|{_DOUBT}", _own_words(span))


def statement(span: Span) -> Span:
    """The entry that holds a span, or its line."""
    return span.document.entry_at(span.start) or span.document.line_span(span.line)


def _clause(span: Span) -> tuple[str, str]:
    """What stands before and after it."""
    block, text = statement(span), span.document.text
    before = text[max(block.start, span.start - 2 * _REACH) : span.start]
    after = text[span.end : min(block.end, span.end + _REACH)]
    return re.split(_CLAUSE_END, before)[-1], re.split(_CLAUSE_END, after)[0]


def _own_words(span: Span) -> str:
    """Its clause without code spans. In a code block, the comment."""
    around = " ".join(_clause(span))
    if span.document.in_fence(span.start):
        around = around.partition("#")[2]
    return re.sub(r"`[^`\n]*`", "", around)
