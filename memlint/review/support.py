"""Whether today's code bears out what a claim says of it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from memlint.plurals import counted
from memlint.repository import Commit
from memlint.review.citations import Citations
from memlint.review.claims import Claim
from memlint.review.reasons import Reason, Signal, listed
from memlint.review.vocabulary import COUNT, EXCLUSIVE, numbers, spellings, terms

#: The part of a claim's words that its files may lack.
_MOST_UNSUPPORTED = 0.4


class Support:
    def __init__(self, citations: Citations) -> None:
        self._citations, self._code, self._repo = citations, citations.code, citations.repo

    def reasons(self, claim: Claim) -> Iterator[Reason]:
        if files := self._citations.files(claim):
            yield from self._absent_words(claim, files)
            if apart := [name for name in claim.names if self._is_apart(name, claim, files)]:
                evidence = partial(self._elsewhere, apart)
                yield Reason("apart", f"{listed(apart)}: not in {' or '.join(files)}", evidence)
        if claim.gives_line:
            yield Reason("line", "it gives a line number", partial(self._cited_lines, claim))
        elif stated := numbers(claim.text):
            kind: Signal = "count" if re.search(COUNT, claim.text) else "number"
            yield Reason(kind, f"it gives a {kind}: {listed(stated)}", partial(self._sizes, claim))
        if word := re.search(EXCLUSIVE, claim.text):
            yield Reason("exclusive", f'"{word[0]}": an addition anywhere can make it false')

    def cited_code(self, claim: Claim) -> list[str]:
        """Where its names are defined, and the line of each named file that is nearest in wording."""
        places = [(place.path, place.line) for place in self._citations.definitions(claim).values()][:2]
        for path in self._citations.named_files(claim)[:2]:
            line = self._code.today(path).closest(claim.terms - terms(path))
            places += [(path, line or 1)] * all(path != other for other, _ in places)
        quoted = [text for path, line in places for text in self._code.quote(self._code.today(path), line)]
        return quoted or self._elsewhere(claim.names)

    def _is_apart(self, name: str, claim: Claim, files: list[str]) -> bool:
        """In prose, "TypeScript" and "GitHub" are spelled like classes, but the code does not define them."""
        if name in " ".join(files) or not set(files).isdisjoint(self._code.holders.get(name, ())):
            return False
        is_a_brand = name[0].isupper() and name.isalpha() and f"`{name}" not in claim.text
        return not is_a_brand or name in self._citations.definitions(claim)

    def _absent_words(self, claim: Claim, files: list[str]) -> Iterator[Reason]:
        spelled, in_paths = spellings(claim.text), terms(" ".join(files))
        absent = {
            term
            for term in spelled.keys() - in_paths
            if not any(term in self._code.today(path).terms for path in files)
        }
        if not absent:
            return
        yield from islice(self._lost_words(claim, files, {term: spelled[term] for term in absent}), 1)
        if len(absent) >= _MOST_UNSUPPORTED * len(spelled):
            words = listed(spelled[term] for term in sorted(absent))
            yield Reason("unsupported", f"much of its wording is not in the code that it cites: {words}")

    def _lost_words(self, claim: Claim, files: list[str], absent: dict[str, str]) -> Iterator[Reason]:
        for path in files:
            for commit in self._past(claim, path):
                if lost := absent.keys() & self._code.change(path, commit).lost_terms:
                    words = listed(absent[term] for term in sorted(lost))
                    text = f"{path} no longer has {words}, as it did at {commit}"
                    yield Reason("lost", text, partial(self._old_line, path, commit, lost))

    def _past(self, claim: Claim, path: str) -> list[Commit]:
        """Memory is often copied from older notes, so earlier versions count as well as its writer's."""
        earlier = self._repo.changes(path)[1:]
        return [*filter(None, [claim.written]), *earlier[len(earlier) // 2 :][:1], *earlier[-1:]]

    def _old_line(self, path: str, commit: Commit, lost: set[str]) -> list[str]:
        change = self._code.change(path, commit)
        return self._code.quote(change.old, change.old.closest(lost, change.removed), "-")

    def _elsewhere(self, names: list[str]) -> list[str]:
        lines = []
        for name in [name for name in names if name in self._code.holders][:2]:
            first, *others = self._code.holders[name]
            version = self._code.today(first)
            more = f" (and in {counted(len(others), 'more file')})" if others else ""
            lines += [text + more for text in self._code.quote(version, version.closest({name.lower()}))]
        return lines

    def _cited_lines(self, claim: Claim) -> list[str]:
        return [
            text
            for placed in claim.paths
            if (path := self._citations.file_of(placed)) and (lines := placed.reference.lines)
            for text in self._code.quote(self._code.today(path), lines[0])
        ]

    def _sizes(self, claim: Claim) -> list[str]:
        """What a count may be counting."""
        sizes = [
            f"{path} has {counted(self._code.today(path).line_count, 'line')}"
            for path in self._citations.named_files(claim)
        ]
        for placed in claim.paths[:2]:
            for folder in placed.places:
                if folder in self._repo.paths and folder not in self._repo.files:
                    count = sum(path.startswith(f"{folder}/") for path in self._repo.files)
                    sizes.append(f"{folder}/ holds {counted(count, 'file')}")
        return ["; ".join(sizes[:3])] if sizes else []
