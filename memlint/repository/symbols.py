"""Which names the code has, and when it lost one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache, partial
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

from memlint.repository.definitions import Definition, definition
from memlint.repository.facts import Commit
from memlint.repository.source import Source, is_test
from memlint.repository.successors import successor_in
from memlint.repository.syntax import mentions

if TYPE_CHECKING:
    from memlint.repository.repository import Repository

_MOST_MOVES = 10
_MOST_FILES = 5
_RECENT_COMMITS = 30
_STEPS_BACK = (1, 4, 16, 64, 256)

Question = tuple[str, Commit]


class LostName(NamedTuple):
    """`path` is the last file that defined it, and `commit` took it from there.

    `commit` is None where the removal is `uncommitted`, or where history does not show it.
    `incidental` is as for a `Definition`.
    """

    name: str
    incidental: bool
    path: str
    commit: Commit | None = None
    uncommitted: bool = False
    successor: str | None = None


class Symbols:
    """Ask for many names at once: each question reads all the code."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._source = repo.derived(Source)
        self._read = cache(repo.read)
        self._changes = cache(repo.changes)
        self._written_by = cache(self._source.written_by)

    def missing(self, names: Iterable[str]) -> set[str]:
        """Those that today's code holds in comments at most, and that no file or folder is called."""
        if not (asked := sorted(set(names))):
            return set()
        key = ("missing-names", self._source.stamp, *asked)
        return {asked[index] for index in self._repo.cached(key, lambda: self._find_missing(asked))}

    def in_product(self, texts: Collection[str]) -> set[str]:
        """Those that today's code holds outside its comments and tests."""
        if not (asked := sorted(texts)):
            return set()

        def find() -> list[bool]:
            holders = self._source.search(asked, [path for path in self._source.paths if not is_test(path)])
            held = {text for path, found in holders for text in found if self._is_in(text, path)}
            return [text in held for text in asked]

        return set(compress(asked, self._repo.cached(("in-product", self._source.stamp, *asked), find)))

    def definitions(self, names: Collection[str]) -> dict[str, list[Definition]]:
        """Where today's code defines each name, with the first such line of each file."""
        places = defaultdict(list)
        for path, found in self._source.search(names, self._source.paths):
            text = self._source.text(path)
            for name in found:
                if place := definition(name, text, path):
                    places[name].append(place)
        return dict(places)

    def lost(self, questions: Iterable[Question]) -> dict[Question, LostName]:
        """Of `missing` names, each with a commit, those that the code defined at that commit."""
        asked, head = sorted(set(questions)), self._repo.head
        if not asked or not head:
            return {}
        key = ("lost-names", head.id, self._source.stamp, *(f"{name} {commit.id}" for name, commit in asked))
        lost = {}
        for index, incidental, path, commit, uncommitted, place in self._repo.cached(
            key, partial(self._rows, asked)
        ):
            successor = self._source.text(path)[slice(*place)] if place else None
            commit = commit and Commit(*commit)
            lost[asked[index]] = LostName(asked[index][0], incidental, path, commit, uncommitted, successor)
        return lost

    def once_defined(self, names: Collection[str]) -> dict[str, LostName]:
        """Of `missing` names, those that the code defined at one of a few earlier commits."""
        commits = self._source.recent_commits(_STEPS_BACK[-1] + 1) if names else []
        earlier = {commits[min(step, len(commits) - 1)] for step in _STEPS_BACK if commits}
        lost = self.lost((name, commit) for name in names for commit in earlier)
        return {each.name: each for each in lost.values()}

    def recently_lost(self, names: Collection[str]) -> dict[str, LostName]:
        """Those that the last commits removed. Unless there is one, this reads only what they changed."""
        if not names:
            return {}
        last_seen, kept = dict[str, Commit](), set[str]()
        commits = self._source.recent_commits(_RECENT_COMMITS)
        for commit, holders in self._source.search_past(names, commits, {}).items():
            for name in holders.keys() - last_seen.keys() - kept:
                if any(self._is_in(name, path) for path in holders[name]):
                    kept.add(name)
                elif self._places(name, holders[name], commit):
                    last_seen[name] = commit
        lost = self.lost((name, last_seen[name]) for name in self.missing(last_seen))
        return {each.name: each for each in lost.values()}

    def _find_missing(self, names: list[str]) -> list[int]:
        self._repo.progress("searching the code")
        file_names = set(re.split("[/.]", "/".join(self._repo.files)))
        spellings = {name: _spellings(name) for name in names if name not in file_names}
        unseen = {spelling for each in spellings.values() for spelling in each}
        for path, found in self._source.search(unseen, self._source.paths):
            if found := found & unseen:
                text = self._source.text(path)
                unseen -= {name for name in found if any(mentions(name, text, path))}
                if not unseen:
                    break
        return [index for index, name in enumerate(names) if name in spellings and spellings[name] <= unseen]

    def _rows(self, asked: list[Question]) -> list[list[Any]]:
        """The answers as the cache may hold them: with the successor's place in its file, not its text."""
        rows, defined = [], self._defined_then(asked)
        for index, (name, commit) in enumerate(asked):
            if places := defined[name, commit]:
                incidental = all(incidental for _, incidental in places)
                ends = [self._follow(LostName(name, incidental, path)) for path, _ in places[:_MOST_FILES]]
                lost = max(ends, key=_lateness)
                if not self._is_out_of_sight(lost):
                    rows.append(
                        [index, incidental, lost.path, lost.commit, lost.uncommitted, self._successor(lost)]
                    )
        return rows

    def _is_in(self, name: str, path: str) -> bool:
        return any(mentions(name, self._read(path, None) or "", path))

    def _is_out_of_sight(self, lost: LostName) -> bool:
        """It is still there, in a file that is too large to search or that a sparse checkout leaves out."""
        if self._is_in(lost.name, lost.path):
            return True
        listed = lost.uncommitted and self._repo.git("ls-files", "-t", "--", f":(literal){lost.path}")
        return bool(listed and listed.startswith(b"S"))

    def _defined_then(self, asked: list[Question]) -> dict[Question, list[tuple[str, bool]]]:
        """The files that defined each name at its commit. That never changes, so it is cached by commit."""
        names_at = defaultdict(list)
        for name, commit in asked:
            names_at[commit].append(name)

        @cache
        def holders() -> dict[Commit, dict[str, list[str]]]:
            self._repo.progress("searching earlier code")
            return self._source.search_past({name for name, _ in asked}, names_at, self._source.edited)

        def find(commit: Commit) -> list[list[tuple[str, bool]]]:
            return [self._places(name, holders()[commit].get(name, []), commit) for name in names_at[commit]]

        defined: dict[Question, list[tuple[str, bool]]] = {}
        for commit, names in names_at.items():
            places = self._repo.cached(("defined-names", commit.id, *names), partial(find, commit))
            defined |= {(name, commit): each for name, each in zip(names, places, strict=True)}
        return defined

    def _places(self, name: str, paths: Iterable[str], commit: Commit) -> list[tuple[str, bool]]:
        """The best definition first: in the product rather than its tests, and seen outside its function."""
        found = [(path, place.incidental) for path in paths if (place := self._defined(name, path, commit))]
        return sorted(found, key=lambda each: (is_test(each[0]), each[1], each[0]))

    def _defined(self, name: str, path: str, commit: Commit | None) -> Definition | None:
        return definition(name, self._read(path, commit) or "", path)

    def _follow(self, lost: LostName) -> LostName:
        """Follow the definition from file to file, up to the change that left it in none."""
        for _ in range(_MOST_MOVES):
            if self._defined(lost.name, lost.path, self._repo.head):
                return lost._replace(uncommitted=True)
            if not (commit := self._removal(lost.name, lost.path)):
                break
            places = self._places(lost.name, self._written_by(commit), commit)
            if not places or is_test(places[0][0]) > is_test(lost.path):
                return lost._replace(commit=commit)
            lost = lost._replace(path=places[0][0])
        return lost

    def _removal(self, name: str, path: str) -> Commit | None:
        for commit in self._changes(path):
            if not self._defined(name, path, commit) and self._defined(name, path, _parent(commit)):
                is_unreadable = self._read(path, commit) is None and self._repo.had(path, commit)
                return None if is_unreadable else commit
        return None

    def _successor(self, lost: LostName) -> tuple[int, int] | None:
        """Where the likely successor stands in today's file."""
        if not lost.commit and not lost.uncommitted:
            return None
        before = self._read(lost.path, _parent(lost.commit) if lost.commit else self._repo.head)
        successor = successor_in(lost.name, lost.path, before or "", self._read(lost.path, lost.commit) or "")
        today = successor and next(mentions(successor, self._source.text(lost.path), lost.path), None)
        return (today.offset, today.offset + len(successor)) if successor and today else None


def _lateness(lost: LostName) -> tuple[bool, bool, int]:
    """What counts is the last definition to go from the product. Tests often lag behind it."""
    return not is_test(lost.path), lost.uncommitted, lost.commit.time if lost.commit else 0


def _parent(commit: Commit) -> Commit:
    return commit._replace(id=f"{commit.id}^")


def _spellings(name: str) -> set[str]:
    """Many parsers derive the flag `--dry-run` from a field `dry_run`, `dryRun` or "dry-run"."""
    if not name.startswith("--"):
        return {name}
    first, *rest = name[2:].split("-")
    return {name, name[2:], "_".join([first, *rest]), first + "".join(map(str.title, rest))}
