import re
from collections.abc import Callable, Iterator

from memlint import Example, Finding, MemoryFile, Rule, Store, Write
from memlint.credentials import REDACTED
from memlint.documents import Entry, Span
from memlint.documents.entries import fingerprint
from memlint.documents.spans import covering
from memlint.engine.rule import FILE_KINDS
from memlint.patterns import compile_pattern, holds

_EDIT_INSTEAD = "Edit the lines that should change, or append, instead of writing the whole file."

_REST = r"(?:rest|remainder|remaining|existing|previous|prior|earlier|other|original|old|everything)"
_TEXT = r"(?:contents?|entries|text|lines|sections?|notes|memor(?:y|ies)|items|file|document|index|log|else)"
_KEPT = (
    r"(?:unchanged|untouched|omitted|elided|truncated|preserved|kept|retained|snipped|as[ -]is|as before"
    r"|as above|(?:the )?same|(?:go(?:es)? )?here|above|below|follows?|not shown)"
)
_FILLER = (
    r"(?:(?:the|of|this|all|and|is|are|for|brevity|remains?|stays?|keep|left|more|[\d,]+|\S+\.md)\b[ ,]*)*"
)
_WORDS = rf"{_FILLER}(?:(?:{_REST}|{_TEXT}|{_KEPT})\b[ ,:]*{_FILLER})+"
_WORDS_ZH = (
    r"(?:其余|其他|其它|剩余|余下|以上|以下|上述|原有|已有|现有|之前|前面|后面|原文|此处|中间|的|内容|部分|条目|记忆|记录"
    r"|章节|均|都|已|保持|不变|原样|保留|省略|略|同上|同前|如前|未改动|未修改|不动|若干|\d+|[行条，, ])+"
)
_STAND_IN = rf"(?i){_WORDS}|{_WORDS_ZH}"
_SAYS_KEPT = rf"(?i)\b(?:{_KEPT}|keep)\b|不变|原样|保留|略|同上|同前|如前|未改动|未修改|不动"
_DECORATION = " \t-*_>#/<![]()（）【】.。…:："
_LONGEST_STAND_IN = 100
_CUT_NOTICE = (
    r"(?i)[\[(<（…][^\n]{0,80}(?:\btruncated\b|\bcut (?:off|at|after)\b|已截断)"
    r"|only part of it was loaded"
)
# A line that keeps this share of its words was reworded, not dropped.
_SURVIVING_SHARE = 0.6
_SURVIVING_SHARE_IN_LOG = 0.8
_CONFLICT = r"(?ms)^<{7} .*?^>{7} [^\n]*"
_LEAST_LOSS = 4


class DataLoss(Rule):
    """A write of a whole file would lose what the file holds.

    Agents that mean to add one line often write the whole file from what they remember of it. This rule
    refuses a write that drops entries of a daily log, that has "rest unchanged" in place of text, or that
    puts back a read that was cut or redacted. Dropping most of any other file draws a warning. Edits of a
    part of a file are not judged, so an edit is the way to remove something on purpose.
    """

    id = "data-loss"
    severity = "error"
    marks = ("integrity",)
    kinds = FILE_KINDS
    passes = (
        Example(
            "- Fixed the login bug\n- Shipped 2.1\n",
            ".dsh/memory/2026-09-01.md",
            before="- Fixed the login bug\n",
        ),
    )
    fails = (
        Example("- Shipped 2.1\n", ".dsh/memory/2026-09-01.md", before="- Fixed the login bug\n"),
        Example("(rest of the file unchanged)\n- Use pnpm\n", before="- Releases go out from main\n"),
        Example("……其余内容保持不变……\n- 使用 pnpm\n", before="- 发布走 main 分支\n"),
    )

    def check(self, file: MemoryFile, store: Store, write: Write) -> Iterator[Finding]:
        before = write.before
        if write.mode != "replace" or file.text.startswith(before.text.rstrip()):
            return
        if masked := _masked_secret(write):
            hint = f"memlint showed {REDACTED} in place of a secret. To remove the secret, edit that line."
            yield Finding(masked, "this writes back a redacted read", hint)
        elif lost := _lost(write):
            yield from self._explain(lost, write, store)

    def _explain(self, lost: list[Span], write: Write, store: Store) -> Iterator[Finding]:
        before, after = write.before, write.after
        noun = "entry" if len(lost) == 1 else "entries"
        loss = f"{len(lost):,} {noun}, from line {lost[0].line} on: {before.quote(lost[0])}"
        if stand_in := _new_line(write, _is_stand_in):
            yield Finding(stand_in, f"a placeholder stands in place of {loss}", _EDIT_INSTEAD)
        elif notice := _new_line(write, _is_cut_notice):
            yield Finding(notice, f"this writes back a read that was cut, and loses {loss}", _EDIT_INSTEAD)
        elif after.kind == "log":
            yield Finding(after.line_span(1), f"this write drops from a daily log {loss}", _EDIT_INSTEAD)
        elif _is_most(lost, before) and _is_most(_not_moved(lost, store), before):
            message = f"this write drops most of the file: {loss}"
            yield Finding(after.line_span(1), message, _EDIT_INSTEAD, severity="warning")


def _masked_secret(write: Write) -> Span | None:
    before, after = write.before, write.after
    if after.text.count(REDACTED) <= before.text.count(REDACTED):
        return None
    kept = {after.text[secret.start : secret.end] for secret in after.secrets}
    if all(before.text[secret.start : secret.end] in kept for secret in before.secrets):
        return None
    return _new_line(write, lambda line: REDACTED in line)


def _lost(write: Write) -> list[Span]:
    """The distinct entries, table rows and code blocks of which little survives."""
    before, after = write.before, write.after
    kept = {_identity(unit) for unit in _units(after)}
    gone = {identity: unit for unit in reversed(_units(before)) if (identity := _identity(unit)) not in kept}
    if not gone:
        return []
    old_lines = set(before.lines)
    new_words = _words("\n".join(line for line in after.lines if line not in old_lines))
    return [
        unit
        for unit in reversed(gone.values())
        if not _survives(
            _words(unit.fact if isinstance(unit, Entry) else unit.raw), new_words, after.kind == "log"
        )
        if not before.secrets_within(unit.start, unit.end) and not _is_stand_in(unit.raw)
    ]


def _survives(words: set[str], new_words: set[str], in_log: bool) -> bool:
    """A log's entries resemble each other, and often differ in a number alone."""
    if in_log and any(word.isdigit() for word in words - new_words):
        return False
    return len(words & new_words) >= (_SURVIVING_SHARE_IN_LOG if in_log else _SURVIVING_SHARE) * len(words)


def _units(file: MemoryFile) -> list[Span]:
    """Either side of a git conflict may go."""
    conflicts = [*file.find(_CONFLICT)] if "<<<<<<<" in file.text else []
    units: list[Span] = [*(entry for entry in file.entries if not entry.generated), *file.rows, *file.fences]
    settled = (
        unit for unit in units if not (covering(conflicts, unit.start) or covering(conflicts, unit.end - 1))
    )
    return sorted(settled, key=lambda unit: unit.start)


def _identity(unit: Span) -> str:
    return unit.fingerprint if isinstance(unit, Entry) else fingerprint(" ".join(unit.raw.split()))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+|[^\W_]", text.casefold()))


def _is_most(lost: list[Span], before: MemoryFile) -> bool:
    return len(lost) >= _LEAST_LOSS and 2 * len(lost) > len({_identity(unit) for unit in _units(before)})


def _not_moved(lost: list[Span], store: Store) -> list[Span]:
    elsewhere = {_identity(unit) for file in store.others for unit in _units(file)}
    return [unit for unit in lost if _identity(unit) not in elsewhere]


def _new_line(write: Write, is_it: Callable[[str], bool]) -> Span | None:
    old_lines = set(write.before.lines)
    numbers = (
        number for number, line in enumerate(write.after.lines, 1) if line not in old_lines and is_it(line)
    )
    return next(map(write.after.line_span, numbers), None)


def _is_stand_in(line: str) -> bool:
    """A line of nothing but words such as "rest of the file unchanged", or of dots alone."""
    if len(line) > _LONGEST_STAND_IN:
        return False
    words = re.sub(r"[.…()\[\]]+|\s+", " ", line.strip(_DECORATION))
    has_dots = "..." in line or "…" in line
    if not words:
        return has_dots
    is_aside = has_dots or line.lstrip(" \t-*_").startswith(("[", "(", "（", "<"))
    is_heading = line.startswith("#") and not is_aside
    return not is_heading and bool(
        compile_pattern(_STAND_IN).fullmatch(" ".join(words.split()))
        and (is_aside or re.search(_SAYS_KEPT, words))
    )


def _is_cut_notice(line: str) -> bool:
    return len(line) < 600 and holds(_CUT_NOTICE, line)
