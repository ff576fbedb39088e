"""Whether `file:line` still points at the code that its writer saw."""

from __future__ import annotations

from typing import NamedTuple

from memlint.repository.facts import Commit
from memlint.repository.placing import Placed
from memlint.repository.repository import Repository

# A reader who lands this close still sees the code.
_NEAR = 10
# A shorter line, such as a closing brace, could be anywhere.
_DISTINCT = 12


class LineDrift(NamedTuple):
    """`path` has `length` lines. The code that the line had at `seen` is now at `moved_to`, if anywhere."""

    path: str
    length: int
    seen: Commit | None = None
    moved_to: int | None = None


def line_drift(placed: Placed, repo: Repository, history: bool = True) -> LineDrift | None:
    reference = placed.reference
    if not reference.lines or not reference.has_extension:
        return None
    files = [path for path in placed.places if path in repo.files] or repo.ending_in(placed.name)
    written = repo.written(reference) if history and files else None
    if len(files) != 1 or (text := repo.read(files[0])) is None:
        return None
    path, (first, last), now = files[0], reference.lines, _lines(text)
    then = _lines(repo.read(path, written.commit) or "") if written else []
    # A file that never was so long, under a bare name, is likely another of that name: a library's.
    if first > len(now) and (first <= len(then) or "/" in placed.name):
        return LineDrift(path, len(now), written and written.commit, _new_place(then, first, last, now))
    if written and (moved_to := _new_place(then, first, last, now)):
        if not first - _NEAR <= moved_to <= last + _NEAR:
            return LineDrift(path, len(now), written.commit, moved_to)
    return None


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.removesuffix("\n").split("\n")] if text else []


def _new_place(then: list[str], first: int, last: int, now: list[str]) -> int | None:
    """Where the old lines now start, by the first of them that occurs once in both versions."""
    for offset, line in enumerate(then[max(first, 1) - 1 : min(last + 2, first + _NEAR)]):
        if len(line) >= _DISTINCT and then.count(line) == now.count(line) == 1:
            return max(1, now.index(line) + 1 - offset)
    return None
