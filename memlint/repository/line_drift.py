"""Whether `file:line` still points at the code that its writer saw, and a stated length still holds."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from memlint.documents import PathReference, references, tells_of_removal
from memlint.repository.definitions import definition
from memlint.repository.facts import Commit
from memlint.repository.placing import Placed

if TYPE_CHECKING:
    from memlint.repository.repository import Repository

# A reader who lands this close still sees the code.
_NEAR = 10
# A shorter line, such as a closing brace, could be anywhere.
_DISTINCT = 12
_MOST_NAMES = 10


class LineDrift(NamedTuple):
    """`path` has `length` lines now. Memory gives `number`, a line or a length, as it was at `seen`."""

    placed: Placed
    kind: Literal["past the end", "moved", "gone", "length"]
    path: str
    number: int
    length: int
    seen: Commit | None = None
    moved_to: int | None = None


def drifted_lines(placed: Sequence[Placed], repo: Repository, history: bool = True) -> list[LineDrift]:
    """For the paths of one memory file."""
    # In a command, `a_spec.rb:7` shows how to pick a test.
    cited = [each for each in placed if each.reference.form != "command"]
    numbered = [each for each in cited if each.reference.lines or each.reference.length]
    in_full = {path for each in placed for path in each.places if path in repo.files} if numbered else set()
    meant = ((each, _files(each, in_full, repo)) for each in numbered)
    drifts = (_drift(each, files[0], repo, history) for each, files in meant if len(files) == 1)
    return [*filter(None, drifts)]


def _files(placed: Placed, in_full: set[str], repo: Repository) -> list[str]:
    """Of several files with a name, it means the one that the memory also names in full."""
    if placed.reference.form == "stem":
        found = [
            path for path in repo.paths.with_stem(placed.name) if path.rpartition("/")[2].count(".") == 1
        ]
    elif placed.reference.has_extension:
        found = [path for path in placed.places if path in repo.files] or repo.ending_in(placed.name)
    else:
        return []
    return [path for path in found if path in in_full] or found


def _drift(placed: Placed, path: str, repo: Repository, history: bool) -> LineDrift | None:
    reference, lines_of = placed.reference, repo.derived(_reader)
    if tells_of_removal(reference) or not (now := lines_of(path, None)):
        return None
    seen = written.commit if history and (written := repo.written(reference)) else None
    then = lines_of(path, seen) if seen else []
    if not reference.lines:
        said = reference.length or 0
        # That the number was once right shows that it is this file's length.
        has_changed = _differ(said, len(now), 0.25) and then and not _differ(said, len(then), 0.1)
        return LineDrift(placed, "length", path, said, len(now), seen) if has_changed else None
    first, last = reference.lines
    if _was_off(reference, path, then, (first, last)):
        then = []
    moved_to = _new_place(then, first, last, now)
    if moved_to and not first - _NEAR <= moved_to <= last + _NEAR:
        return LineDrift(placed, "moved", path, first, len(now), seen, moved_to)
    # Under a bare name, a file that never was so long is likely another of that name: a library's.
    if first > len(now) and (first <= len(then) or "/" in placed.name):
        return LineDrift(placed, "past the end", path, first, len(now))
    if len(now) + _NEAR < last <= len(then) and not moved_to:
        return LineDrift(placed, "past the end", path, last, len(now))
    around = {line for line in then[max(0, first - 4) : last + 3] if len(line) >= _DISTINCT}
    is_gone = first <= len(then) and len(around) > 2 and around.isdisjoint(now)
    return LineDrift(placed, "gone", path, first, len(now), seen) if is_gone else None


def _was_off(reference: PathReference, path: str, then: list[str], lines: tuple[int, int]) -> bool:
    """What the line names was defined further down even then, so the code at that number is not meant."""
    line, text = reference.document.line_span(reference.line), "\n".join(then)
    spans = references(reference.document).names
    start, end = (bisect_left(spans, at, key=lambda name: name.start) for at in (line.start, line.end))
    names = [span.raw for span in spans[start : min(end, start + _MOST_NAMES)]]
    near = "\n".join(then[max(0, lines[0] - _NEAR) : lines[1] + _NEAR])
    defined = [place.line for name in names if (place := definition(name, text, path))]
    return bool(defined) and min(defined) > lines[1] and not any(name in near for name in names)


def _differ(said: int, length: int, share: float) -> bool:
    return abs(said - length) > max(share * said, 100 * share)


def _reader(repo: Repository) -> Callable[[str, Commit | None], list[str]]:
    @lru_cache(maxsize=32)
    def lines_of(path: str, commit: Commit | None) -> list[str]:
        text = repo.read(path, commit)
        return [*map(str.strip, text.removesuffix("\n").split("\n"))] if text else []

    return lines_of


def _new_place(then: list[str], first: int, last: int, now: list[str]) -> int | None:
    """Where the old lines now start, by the first of them that occurs once in both versions."""
    for offset, line in enumerate(then[max(first, 1) - 1 : min(last + 2, first + _NEAR)]):
        if len(line) >= _DISTINCT and then.count(line) == now.count(line) == 1:
            return max(1, now.index(line) + 1 - offset)
    return None
