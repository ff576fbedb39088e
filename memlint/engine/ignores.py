"""Inline suppressions: `<!-- memlint: ignore[rule] reason -->` and `ignore-file[rule]`."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator

from memlint.documents import Block, Document
from memlint.documents.spans import covering

_DIRECTIVE = r"(?is)<!--\s*memlint\s*:\s*(?:(ignore(?:-file)?)\s*\[([^\]]*)\])?"
#: detect-secrets' comment, which many repositories already use.
_PRAGMA = r"pragma: ?(?:allow|white)list[ -](nextline[ -])?secret"


class Ignore:
    """One suppression comment. `rules` is empty where it is malformed or names none."""

    def __init__(self, comment: Block, rules: list[str], lines: range | None) -> None:
        self.comment = comment
        self.rules = rules
        #: The lines that it covers, or None for the whole file.
        self.lines = lines
        #: The rules of which it has silenced a finding.
        self.used: set[str] = set()


class Ignores:
    """A file's suppressions, with the ids of the rules that exist (`known`) and that ran on it (`ran`)."""

    def __init__(self, file: Document, known: Collection[str] = (), ran: Collection[str] = ()) -> None:
        self.known = known
        self.ran = ran
        self._all = list(_parse(file))
        self._allowlisted = {
            file.line_of(hit.start()) + bool(hit[1]) for hit in re.finditer(_PRAGMA, file.text)
        }
        self._file_wide: dict[str, Ignore] = {}
        self._by_rule: dict[str, list[tuple[range, Ignore]]] = {}
        for ignore in self._all:
            for rule_id in ignore.rules:
                if ignore.lines is None:
                    self._file_wide.setdefault(rule_id, ignore)
                else:
                    self._by_rule.setdefault(rule_id, []).append((ignore.lines, ignore))

    def __iter__(self) -> Iterator[Ignore]:
        return iter(self._all)

    def silence(self, rule_id: str, line: int) -> bool:
        """Whether a finding is suppressed. The comment that does it is marked as used."""
        near = self._by_rule.get(rule_id, [])
        index = bisect_right(near, line, key=lambda pair: pair[0].start)
        ignore = near[index - 1][1] if index and line in near[index - 1][0] else self._file_wide.get(rule_id)
        if ignore:
            ignore.used.add(rule_id)
        return ignore is not None or (rule_id == "credential" and line in self._allowlisted)


def has_ignores(file: Document) -> bool:
    return "pragma:" in file.text or ("<!--" in file.text and "memlint" in file.text.lower())


def _parse(file: Document) -> Iterator[Ignore]:
    for comment in file.comments:
        if match := re.match(_DIRECTIVE, comment.raw):
            rules = (match[2] or "").lower().replace(",", " ").split()
            whole_file = (match[1] or "").lower() == "ignore-file"
            yield Ignore(comment, rules, None if whole_file else _covered_lines(file, comment))


def _covered_lines(file: Document, comment: Block) -> range:
    """The entry or line that the comment stands in or, where it has a line to itself, the next block."""
    offset = comment.start
    if _stands_alone(file, comment):
        offset = _next_content(file, comment.end)
    block = file.entry_at(offset) or covering(file.verbatim, offset) or file.span(offset, offset)
    return range(min(block.line, comment.line), block.end_line + 1)


def _stands_alone(file: Document, comment: Block) -> bool:
    line = file.line_span(comment.line, comment.end_line)
    return line.end - line.start < len(comment.raw) + 80 and line.raw.strip() == comment.raw


def _next_content(file: Document, offset: int) -> int:
    # A few suppressions may be stacked above one entry.
    for _ in range(8):
        match = re.compile(r"\S").search(file.text, offset)
        comment = covering(file.comments, match.start()) if match else None
        if not comment:
            return match.start() if match else offset
        offset = comment.end
    return offset
