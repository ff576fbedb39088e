import re
from collections.abc import Iterator

from memlint import Example, Finding, MemoryFile, Rule
from memlint.documents import Span
from memlint.documents.inline import is_quoted
from memlint.documents.spans import covering
from memlint.engine.comparing import lasting
from memlint.facts.statements import is_live
from memlint.patterns import holds

_COUNT = r"(?:\d+|an?|one|two|three|four|five|six|seven|eight|nine|ten|a few|a couple(?: of)?|several)"
_DAY_NAME = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_RELATIVE = (
    r"(?i)\b(?:yesterday|tomorrow|tonight|today|the other day"
    r"|(?:last|next|this|this coming) (?:week(?:end)?|month"
    rf"|quarter|year|sprint|night|morning|afternoon|evening|summer|winter|autumn|{_DAY_NAME})"
    rf"|{_COUNT} (?:hour|day|week|month|year)s? (?:ago|from now)|in {_COUNT} (?:day|week|month)s?)\b"
    r"|[昨明今前后][天]|[昨明今][晚早日年]|去年|[上下本这]个?(?:周|星期|礼拜|月|季度)|下个迭代"
    r"|[\d一两二三四五几半] ?个?(?:天|周|星期|月|年)之?[前后]|[前过][两几]天|刚才"
)
_CALENDAR_DATE = (
    r"(?i)\d{4}[-/.年] ?\d|\d ?月 ?\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d"
)
#: The word counts from whenever it is read, as in a standing instruction, or is part of another word.
_STANDING_BEFORE = r"(?i)(?:\b(?:the|each|every|per|its|their)\s+|[/_.${<-])$"
_STANDING_AFTER = r"^(?:(?i:['’]s (?:date|log|note|memory|file|daily|entr))|[/(}>_-]|\.\w)"
_OTHER_WORD = (
    r"[线以之如加马一][上下]|[版成样基脚文副日]本|[说证表声聪透注指标写发]明|[目当提此之]前|[然最之背先]后|[如至]今"
    r"|[过失]去|[超经]过"
)
_STANDING_AFTER_ZH = r"^(?:[期边围长然报]|头条|的?(?:日志|日期|记录|笔记|数据|文件))"
_STANDING = (
    r"(?i)\b(?:if|when(?:ever)?|always|each|every|e\.g|such as|default|would"
    r"|daily|monthly|weekly|cron|supported)\b"
    r"|\.md\b|如果|每[次天日周月]|例如|比如|默认"
)
#: "Today" mostly means "as things stand". It is a date when something happened or is due.
_DATED_TODAY = (
    r"(?i)(?:\b(?:earlier|later|due|by|until|starting|from|as of) "
    r"|^\W*(?:(?:we|i|user) )?(?:[a-z]{3,}ed|met|found|broke|ran|set|made)\b[^.;:,]{0,60}"
    r"|\b(?:was|were|will|went|[a-z]{3,}ed (?:the|a|to|on))\b[^.;:,]{0,40})today\b"
    r"|^\W*today,? (?:we|i|the user)\b"
)
#: "In two weeks" is as often a length of time. It is a date when said of one event that is to come.
_IS_TO_COME = (
    r"(?i)\b(?:will|due|ends|starts|begins|launches|leaves|returns|back|revisit|again|deadline|planned|scheduled"
    r"|(?:freeze|launch|release|demo|audit|review|cutover|migration) is|goes live)\b"
    r"|再|将|计划|预计|上线|发布|截止|到期|开始|交付|回来"
)


class RelativeDate(Rule):
    """A word such as "yesterday" or "下周" stands in lasting memory.

    Whoever reads it later cannot tell which day was meant. Daily logs are exempt, and so are quotations,
    entries that also give the date, and standing instructions such as "read yesterday's log".
    """

    id = "relative-date"
    marks = ("time",)
    local = True
    parallel = True
    passes = (
        "- Shipped on 2026-03-02",
        "- At the start, read yesterday's log",
        Example("- Shipped yesterday", ".dsh/memory/2026-03-03.md"),
    )
    fails = ("- Shipped yesterday", "- 下周切换到新的支付网关")

    def applies_to(self, file: MemoryFile) -> bool:
        return file.kind not in ("persona", "record") and bool(lasting([file]))

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        for hit in file.find(_RELATIVE):
            entry = file.entry_at(hit.start)
            if entry and (entry.generated or not is_live(entry)):
                continue
            block = entry or covering(file.rows, hit.start)
            if not block or not _is_a_date(file, hit):
                continue
            start = entry.body + 12 * bool(entry.date) if entry else block.start
            sentence = _sentence(file, hit, start, block.end)
            if _is_unanchored(hit.raw.lower(), sentence) and not is_quoted(file, hit):
                message = f'"{hit.raw}" will mean another day when this is read'
                yield Finding(hit, message, "Write the date.", key=f"{hit.raw} {sentence}".lower())


def _is_a_date(file: MemoryFile, hit: Span) -> bool:
    before, after = file.text[max(0, hit.start - 10) : hit.start], file.text[hit.end : hit.end + 12]
    if not hit.raw.isascii():
        is_an_age = hit.raw.endswith(("前", "后")) and after.startswith(("的", "自动"))
        return not (
            is_an_age or holds(_OTHER_WORD, before[-1:] + hit.raw) or holds(_STANDING_AFTER_ZH, after)
        )
    is_a_name = hit.raw.istitle() and before[-2:-1].isalpha() and before.endswith(" ")
    return not (is_a_name or holds(_STANDING_BEFORE, before) or holds(_STANDING_AFTER, after))


def _is_unanchored(words: str, sentence: str) -> bool:
    if holds(_CALENDAR_DATE, sentence) or holds(_STANDING, sentence):
        return False
    if words.startswith("in ") or words.endswith("后"):
        return holds(_IS_TO_COME, sentence)
    return words != "today" or holds(_DATED_TODAY, sentence)


def _sentence(file: MemoryFile, hit: Span, start: int, end: int) -> str:
    before = re.split(r"[.;] |[。；]", file.text[max(start, hit.start - 200) : hit.start])[-1]
    after = re.split(r"[.;] |[。；]|[(（](?:source|来源)", file.text[hit.end : min(end, hit.end + 200)])[0]
    return " ".join(f"{before}{hit.raw}{after}".split())
