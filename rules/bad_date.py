import re
import time
from collections.abc import Iterator

from memlint import Finding, MemoryFile, Rule
from memlint.documents import Entry
from memlint.documents.spans import covering
from memlint.engine.rule import FILE_KINDS

_OPENING_DAY = r"(20\d\d)[-/年](\d\d?)[-/月](\d\d?)(?![\d./-])"
_DAYS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
# Somewhere on Earth it is already tomorrow.
_SLACK_SECONDS = 24 * 60 * 60


class BadDate(Rule):
    """An entry's date is impossible, or lies in the future.

    Agents guess the date when nobody tells them, and a wrong one makes an old fact look like the newest. Only
    the date that opens an entry or a heading is judged. A future date is a plan, except in
    `[date] fact (source: …)`, where the date is the day of writing.
    """

    id = "bad-date"
    marks = ("time",)
    kinds = FILE_KINDS
    local = True
    passes = ("- [2024-02-29] The certificate expires on 2099-01-01", "## Roadmap\n- 2099-01-01: version 2")
    fails = ("- [2026-02-30] Use pnpm", "- [2099年1月1日] 使用 pnpm（来源：用户）")

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        latest = ""
        for span in (*file.headings, *file.entries):
            # Such a date needs no brackets or colon to be impossible.
            day = (
                re.match(_OPENING_DAY, span.text) if "20" in file.text[span.start : span.start + 12] else None
            )
            if (
                day
                and not (isinstance(span, Entry) and span.date)
                and not covering(file.generated, span.start)
            ):
                if not _exists(date := "{}-{:0>2}-{:0>2}".format(*day.groups())):
                    yield Finding(span, f"{date} is no date", "Correct it.", key=date)
        for entry in file.entries:
            if not entry.date or entry.generated:
                continue
            latest = latest or time.strftime("%Y-%m-%d", time.localtime(time.time() + _SLACK_SECONDS))
            is_stamp = entry.text.lstrip("*").startswith(("[", "【"))
            # Without brackets, 2026.14.1 is a version.
            if not _exists(entry.date) and (is_stamp or not entry.text.lstrip("*").startswith(".", 4)):
                yield Finding(entry, f"{entry.date} is no date", "Correct it.", key=entry.date)
            elif entry.date > latest and is_stamp and entry.source and _exists(entry.date):
                hint = "Give the day on which the entry was written, and put a planned day into its text."
                yield Finding(entry, f"{entry.date} is in the future", hint, key=entry.date)


def _exists(date: str) -> bool:
    year, month, day = map(int, date.split("-"))
    is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    return 1 <= month <= 12 and 1 <= day <= _DAYS[month - 1] + (month == 2 and is_leap)
