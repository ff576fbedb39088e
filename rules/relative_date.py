import re
from collections.abc import Iterator

from memlint import Example, Finding, MemoryFile, Rule
from memlint.documents import Span
from memlint.documents.inline import is_quoted
from memlint.engine.comparing import lasting
from memlint.facts.statements import is_live

_COUNT = r"(?:\d+|an?|one|two|three|four|five|six|ten|a few|a couple of|several)"
_RELATIVE = (
    r"(?i)\b(?:yesterday|tomorrow|tonight|today|(?:last|next|this) (?:week(?:end)?|month|quarter|year|sprint|night"
    r"|morning|afternoon|evening|(?:mon|tues|wednes|thurs|fri|satur|sun)day)"
    rf"|{_COUNT} (?:hour|day|week|month|year)s? (?:ago|from now)|the other day)\b"
    r"|[昨明今前后][天]|[昨明今][晚早日年]|去年|[上下本这]个?(?:周|星期|礼拜|月|季度)|[\d一两二三四五几] ?个?(?:天|周|星期|月)前|刚才"
)
_CALENDAR_DATE = (
    r"(?i)\d{4}[-/.年] ?\d|\d ?月 ?\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? \d"
)
#: The word counts from whenever it is read, as in a standing instruction, or is part of another word.
_STANDING_BEFORE = r"(?i)(?:\b(?:the|each|every|per|its|their)\s+|[/_.${<-])$"
_STANDING_AFTER = r"(?i)['’]s (?:date|log|note|memory|file|daily|entr)|[/(}>_-]|\.\w"
_OTHER_WORD = r"[线以之如加马][上下]|[版成样基脚文副日]本|[说证表声聪透注指标写发]明|[目当提此之]前|[然最之背先]后|[如至]今|[过失]去"
_STANDING_AFTER_ZH = r"[期边围长然]|的?(?:日志|日期|记录|笔记|数据|文件)"
_STANDING = r"(?i)\b(?:if|when(?:ever)?|always|each|every|e\.g|such as|default)\b|\.md\b|如果|每次|每天|例如|比如|默认"
#: "Today" mostly means "as things stand". It is a date when something happened or is due.
_DATED_TODAY = (
    r"(?i)(?:\b(?:earlier|later|due|by|until|starting|from) |^\W*(?:(?:we|i|user) )?(?:[a-z]{3,}ed|met|found|broke|ran|set|made)\b[^.;:,]{0,60}"
    r"|\b(?:was|were|will)\b[^.;:,]{0,40})today\b|^\W*today,? (?:we|i|the user)\b"
)


class RelativeDate(Rule):
    """A word such as "yesterday" or "下周" stands in lasting memory.

    Whoever reads it later cannot tell which day was meant. Daily logs are exempt, and so are quotations,
    entries that also give the date, and standing instructions such as "read yesterday's log".
    """

    id = "relative-date"
    marks = ("time",)
    local = True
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
            if (
                not entry
                or entry.generated
                or not is_live(entry)
                or is_quoted(file, hit)
                or not _is_a_date(file, hit)
            ):
                continue
            sentence = _sentence(file, hit, entry.body if not entry.date else entry.body + 12, entry.end)
            if re.search(_CALENDAR_DATE, sentence) or re.search(_STANDING, sentence):
                continue
            if hit.raw.lower() != "today" or re.search(_DATED_TODAY, sentence):
                key = f"{hit.raw.lower()} {entry.fingerprint[:200]}"
                yield Finding(
                    hit, f'"{hit.raw}" will mean another day when this is read', "Write the date.", key=key
                )


def _is_a_date(file: MemoryFile, hit: Span) -> bool:
    before, after = file.text[max(0, hit.start - 10) : hit.start], file.text[hit.end : hit.end + 12]
    if hit.raw.endswith("前") and after.startswith("的"):
        return False
    if hit.raw.isascii():
        return not re.search(_STANDING_BEFORE, before) and not re.match(_STANDING_AFTER, after)
    return not re.search(_OTHER_WORD, before[-1:] + hit.raw) and not re.match(_STANDING_AFTER_ZH, after)


def _sentence(file: MemoryFile, hit: Span, start: int, end: int) -> str:
    before = re.split(r"[.;] |[。；]", file.text[max(start, hit.start - 200) : hit.start])[-1]
    after = re.split(r"[.;] |[。；]|[(（](?:source|来源)", file.text[hit.end : min(end, hit.end + 200)])[0]
    return " ".join(f"{before}{hit.raw}{after}".split())
