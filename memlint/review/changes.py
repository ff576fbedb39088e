"""What has happened, after some commit, to the code that a claim cites."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import partial

from memlint.plurals import counted
from memlint.repository import Commit
from memlint.repository.definitions import Definition
from memlint.repository.manifests.model import Task
from memlint.review.citations import Citations
from memlint.review.claims import Claim
from memlint.review.reasons import Reason, listed
from memlint.review.versions import Change
from memlint.review.vocabulary import terms


class Changes:
    """`bases` gives each claim the commit to compare with."""

    def __init__(self, citations: Citations, bases: Mapping[Claim, Commit]) -> None:
        self._citations, self._code, self._repo, self._bases = (
            citations,
            citations.code,
            citations.repo,
            bases,
        )
        asked = {(name, base) for claim, base in bases.items() for name in claim.names}
        missing = self._repo.symbols.missing(name for name, _ in asked)
        self._lost = self._repo.symbols.lost(question for question in asked if question[0] in missing)

    def reasons(self, claim: Claim) -> Iterator[Reason]:
        if base := self._bases.get(claim):
            yield from self._gone(claim, base)
            for name, place in self._citations.definitions(claim).items():
                yield from self._definition(claim, name, place, base)
            for path in self._citations.named_files(claim):
                yield from self._file(claim, path, base)
            for task in filter(None, (lookup.at(base) for lookup in claim.tasks)):
                yield from self._task(claim, task, base)

    def _gone(self, claim: Claim, base: Commit) -> Iterator[Reason]:
        for name in claim.names:
            if lost := self._lost.get((name, base)):
                successor = f"; perhaps it is now `{lost.successor}`" if lost.successor else ""
                known = successor if lost.path in self._code.paths else ""
                yield Reason("gone", f"`{name}` has left {lost.path}{_in(lost.commit)}{known}")
        for placed in claim.paths:
            if self._repo.paths.ending_in(placed.name) or any(map(self._repo.exists, placed.places)):
                continue
            for path in [*placed.places, *self._repo.gone(placed.name)]:
                if self._repo.had(path, base) and (removal := self._repo.removal(path)):
                    what = f"moved to {removal.successor}" if removal.successor else "was removed"
                    yield Reason("gone", f"{path} {what}{_in(removal.commit)}")
                    break

    def _definition(self, claim: Claim, name: str, place: Definition, base: Commit) -> Iterator[Reason]:
        if not (change := self._code.change(place.path, base)):
            return
        before = self._citations.defined(name, change.old)
        old, new = change.old.block(before.line) if before else {}, change.new.block(place.line)
        if not before:
            yield Reason("file", f"`{name}` came into {place.path} after {base}")
        elif [*old.values()] != [*new.values()]:
            evidence = partial(self._difference, claim, change, _not_in(old, new), _not_in(new, old))
            yield Reason("definition", f"the definition of {listed([name])} changed after {base}", evidence)

    def _task(self, claim: Claim, old: Task, base: Commit) -> Iterator[Reason]:
        if old.path not in self._code.paths or old in (tasks := self._repo.manifests.at(old.path).tasks):
            return
        subject = f"the {old.kind} {listed([old.name])}"
        if not any((task.kind, task.name) == (old.kind, old.name) for task in tasks):
            yield Reason("gone", f"{subject} has left {old.path}")
            return
        change = self._code.change(old.path, base)
        removed, added = (
            [number for number in numbers if f'"{old.name}"' in version.lines[number - 1]] or numbers
            for version, numbers in ((change.old, change.removed), (change.new, change.added))
        )
        yield Reason(
            "task",
            f"{subject} changed after {base}",
            partial(self._difference, claim, change, removed, added),
        )

    def _file(self, claim: Claim, path: str, base: Commit) -> Iterator[Reason]:
        if change := self._code.change(path, base):
            size = f"{counted(len(change.added), 'line')} added, {len(change.removed):,} removed"
            evidence = partial(self._difference, claim, change, change.removed, change.added)
            yield Reason("file", f"{path} changed after {base}: {size}", evidence)

    def _difference(self, claim: Claim, change: Change, removed: list[int], added: list[int]) -> list[str]:
        """The line that went which is nearest to the claim in wording, and the one that came in its place."""
        went = change.old.closest(claim.terms, removed) or next(iter(removed), None)
        successor = went and change.new.closest(terms(change.old.lines[went - 1]) | claim.terms, added)
        came = successor or change.new.closest(claim.terms, added) or next(iter(added), None)
        return [*self._code.quote(change.old, went, "-"), *self._code.quote(change.new, came, "+")]


def _not_in(lines: dict[int, str], others: dict[int, str]) -> list[int]:
    known = set(others.values())
    return [number for number, text in lines.items() if text not in known]


def _in(commit: Commit | None) -> str:
    return f" in {commit}" if commit else ""
