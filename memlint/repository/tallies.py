"""Counts the things that code registers one by one, such as tools, routes and commands."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from memlint.patterns import compile_pattern, matching
from memlint.repository.source import Source, is_test

if TYPE_CHECKING:
    from memlint.repository.facts import Commit
    from memlint.repository.repository import Repository

#: A line that opens with `@app.route`, `#[tool` or `server.registerTool(`.
_MARKER = r"(?m)^[ \t]*((?:@|#\[)(?:\w+\.)?{0}\b|\w+\.(?:register_?|add_?)?(?i:{0})\()"


class Tally(NamedTuple):
    """`total` lines of `paths` open with `marker`."""

    noun: str
    marker: str
    total: int
    paths: list[str]


class Tallies:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._source = repo.derived(Source)

    def of(self, nouns: Iterable[str]) -> list[Tally]:
        """Today's, for nouns in the singular. Tests do not count."""
        if not (asked := sorted(set(nouns))):
            return []
        holders = self._repo.cached(("tallies", self._source.stamp, *asked), lambda: self._holders(asked))
        return [
            Tally(noun, marker, count, paths)
            for noun, paths in zip(asked, holders, strict=True)
            for marker, count in _count(noun, map(self._source.text, paths)).items()
        ]

    def count_at(self, tally: Tally, commit: Commit) -> int:
        return _count(tally.noun, (self._repo.read(path, commit) or "" for path in tally.paths))[tally.marker]

    def _holders(self, nouns: list[str]) -> list[list[str]]:
        patterns, paths = (*map(_MARKER.format, nouns),), defaultdict(list)
        for path in self._source.paths:
            for pattern in () if is_test(path) else matching(patterns, self._source.content(path)):
                paths[pattern].append(path)
        return [paths[pattern] for pattern in patterns]


def _count(noun: str, texts: Iterable[str]) -> Counter[str]:
    pattern = compile_pattern(_MARKER.format(noun))
    return Counter(marker.decode() for text in texts for marker in pattern.findall(text.encode()))
