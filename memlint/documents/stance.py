"""How a clause stands to what it names: as the past, a denial, or a plan. Only its words can tell.

All such words of the drift rules are here, in English, Chinese and Japanese.
"""

from __future__ import annotations

import re

from memlint.documents.commands import is_shell
from memlint.documents.document import Document
from memlint.documents.entries import Entry
from memlint.documents.spans import Span, covering, last_from
from memlint.patterns import holds

_GONE = (
    r"\b(?:gone|no longer|(?:remov|delet|dropp|renam|retir)ed|removal)\b"
    r"|已删|删除了|删掉|移除|改名|重命名|不再|削除(?:済|し|さ)|廃止"
)
#: Before a name, these put it on its way out.
_OUTGOING = r"\b(?:replac|supersed|deprecat)(?:es|ed|ing)\b|\b(?:legacy|former(?:ly)?)\b|取代|替代|旧版?的"
_OVERRULED = r"\b(?:superseded|obsolete)\b|已被?(?:推翻|废弃|作废)"
_PAST = (
    r"\b(?:was|were|since|(?:add|replac|upgrad|updat|migrat|verifi|test|fix|bump|mov)ed)\b"
    rf"|\[x\]|→|->|已经?(?:升级|迁移|废弃)|(?:升级|迁移)[到至了自]|移行(?:済|し)|{_GONE}"
)
_STYLE = r"(?:snake|camel|pascal|kebab)[_ -]?case"
_DENIAL = rf"\b(?:do not|don['’]t|never|avoid|instead of)\b|\bnot? [`\"']+\x00|不要|禁止|{_STYLE}"
_EXAMPLE = r"\b(?:e\.g|example|such as)\b|[例比（(，]如[^果何需有]"
_DOUBT = (
    r"\b(?:not?|instead|unlike|if|unless|until|from|old|legacy|deprecated|will|add|create"
    r"|todo|plan|planned|upgrade|migrate)\b|n['’]t\b|\[ \]|❌"
    rf"|{_EXAMPLE}|不|没|无|勿|创建|新建|如果|计划|旧|ない|ません|場合|予定"
)
_PROPOSAL = (
    r"recomm?end|optional|\bplan(?:s|ned)\b|proposed|future|example|推荐|建议|可选|计划|示例|推奨|任意|予定"
)
_CHANGE = r"(?:`|[Cc]ommits? )[0-9a-f]{7,12}\b|\b(?:PR|[Ii]ssue) ?#\d+"
#: A day that is part of a path, a version or a model's name is none.
_EVENT = rf"{_CHANGE}|(?:^|[^\w/`@=\"'-])20\d\d-\d\d-\d\d\b"
_WHY = r"\*\*Why[:*]"
_CLAUSE_END = r"(?<!e\.g)[.;]\s|[。；]"
#: One of these shows a text to be in a language that the lists above cover.
_KNOWN_LANGUAGE = r"(?i)\b(?:the|and|with)\b|\p{Han}"
_SETTINGS = ("text", "env", "dotenv", "ini", "properties", "toml", "yaml", "yml")
_REACH = 100
_DATE_WIDTH = len("- [2026-01-01]")
_SHORT_LESSON = 1200


def is_record(span: Span) -> bool:
    """Its clause tells what happened, and stays true when the project moves on."""
    return holds(f"(?i){_PAST}", _own_words(span)) or is_in_a_story(span)


def is_in_a_story(span: Span) -> bool:
    """It stands in an agent's account of its work, where a record cannot be told from what holds now.

    That is an entry that names a day or a change, besides its own date. In a topic, it is also a lesson's
    reason, a section whose heading names one, and all of a journal or a case report.
    """
    document, block = span.document, statement(span)
    if _is_saved_as_a_fact(block):
        return False
    own_date = _DATE_WIDTH if isinstance(block, Entry) and block.date else 0
    start, end = max(block.start + own_date, span.start - 5 * _REACH), min(block.end, span.end + 5 * _REACH)
    if holds(_EVENT, document.text[start:end]):
        return True
    return document.kind == "topic" and (
        holds(f"^{_WHY}", block.raw[:_REACH])
        or holds(_EVENT, _title(span))
        or document.derived(_is_a_journal)
        or document.derived(_is_a_case_report)
    )


def _is_a_case_report(document: Document) -> bool:
    """Claude Code saves a lesson as a rule, "Why" and "How to apply". A long one retells what happened."""
    return len(document.text) - document.body_start > _SHORT_LESSON and holds(f"(?m)^{_WHY}", document.text)


def _is_a_journal(document: Document) -> bool:
    """It tells of more than one day or change."""
    hits = document.find(_EVENT, code=True)
    events = {
        hit.raw[-10:]
        for hit in hits
        if hit.start >= document.body_start and not _is_saved_as_a_fact(statement(hit))
    }
    return len(events) > 1


def _is_saved_as_a_fact(block: Span) -> bool:
    return isinstance(block, Entry) and bool(block.date and block.annotations.source)


def tells_of_removal(span: Span) -> bool:
    """Its clause or its heading says that something is gone, or the words just before it that it is going."""
    is_outgoing = holds(f"(?i)(?:{_OUTGOING})[^,，:：()（）|]{{0,20}}$", _without_code(_clause(span)[0]))
    is_overruled = holds(f"(?i){_OVERRULED}", _title(span))
    return is_outgoing or is_overruled or holds(f"(?i){_GONE}", f"{_title(span)}\n{_own_words(span)}")


def is_in_a_proposal(span: Span) -> bool:
    """Its heading is that of plans, options or examples."""
    return holds(f"(?i){_PROPOSAL}", _title(span))


def is_proposed(span: Span) -> bool:
    """Its heading, or the rest of its line, calls it recommended, optional or planned."""
    line = span.document.line_span(span.line)
    remark = span.document.text[span.end : min(line.end, span.end + _REACH)]
    return holds(f"(?i){_PROPOSAL}", f"{_title(span)}\n{remark}")


def is_plain(span: Span) -> bool:
    """Its words show that it is simply stated: no record, no denial and no plan."""
    is_known = span.document.derived(_is_in_a_known_language)
    return is_known and not (is_record(span) or is_hedged(span) or tells_of_removal(span))


def _is_in_a_known_language(document: Document) -> bool:
    return holds(_KNOWN_LANGUAGE, document.text)


def is_denied(span: Span) -> bool:
    """The words before it make it something to avoid, or a sample of a naming style. It need not exist."""
    return holds(f"(?i){_DENIAL}", f"{_clause(span)[0]}\0{span.raw}")


def is_hedged(span: Span) -> bool:
    """Its clause denies it, or makes it a plan, a condition or an example."""
    return holds(f"(?i){_DENIAL}|{_DOUBT}", _own_words(span))


def is_example(span: Span) -> bool:
    """The words before it make it a sample. It shows a form, whether or not the project has it."""
    if block := covering(span.document.fences, span.start):
        lead_in = span.document.text[max(0, block.start - 30) : block.start]
        return holds(rf"(?i)[,，] ?(?:for )?(?:{_EXAMPLE})\W*$", lead_in)
    before = _clause(span)[0]
    return holds(f"(?i){_EXAMPLE}", f"{_without_code(before)} ") or holds(f"(?i){_STYLE}", before)


def is_sample_code(span: Span) -> bool:
    """It stands in a block of source code or JSON, rather than of commands or settings."""
    block = covering(span.document.fences, span.start)
    return block is not None and not is_shell(block) and block.name.lower() not in _SETTINGS


def statement(span: Span) -> Span:
    """The entry that holds a span, or its line."""
    return span.document.entry_at(span.start) or span.document.line_span(span.line)


def _title(span: Span) -> str:
    heading = last_from(span.document.headings, span.start)
    return heading.text[:_REACH] if heading else ""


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
    return _without_code(around)


def _without_code(text: str) -> str:
    return re.sub(r"`[^`\n]*`|\S*[/.]example\S*|\bexample[/.]\S*", "", text)
