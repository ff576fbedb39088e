"""Which code each claim is about."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from memlint.credentials import Mask
from memlint.documents import Span, covering, references
from memlint.documents.names import is_compound
from memlint.repository import Repository
from memlint.repository.definitions import Definition, definition
from memlint.repository.placing import Placed, place_paths
from memlint.review.claims import Claim
from memlint.review.code import Code

#: A name in more files than this is too common to say which of them is meant.
_MOST_HOLDERS = 25
_MOST_FILES = 4
_MOST_NAMES = 50
#: Unless it is called, such a name means the branch.
_TRUNKS = ("main", "master")


class Citations:
    def __init__(self, claims: Sequence[Claim], repo: Repository, mask: Mask) -> None:
        self.repo = repo
        for _, group in groupby(claims, lambda claim: claim.file):
            _attach_references(list(group), repo)
        names = {name for claim in claims for name in claim.names}
        self.code = Code(repo, mask, names)
        self._by_stem: defaultdict[str, list[str]] = defaultdict(list)
        for path in sorted(self.code.paths):
            if is_compound(stem := posixpath.basename(path).partition(".")[0]):
                self._by_stem[stem].append(path)
        self.files, self._definition = cache(self._files), cache(self._find_definition)
        self.defined = cache(lambda name, version: definition(name, version.text, version.path))

    def file_of(self, placed: Placed) -> str | None:
        """The one file of code that a path means."""
        paths = [path for path in placed.places if path in self.code.paths] or self.repo.ending_in(
            placed.name
        )
        return paths[0] if paths and paths[0] in self.code.paths and len(paths) <= 2 else None

    def named_files(self, claim: Claim) -> list[str]:
        """Those that it names, with or without their suffix."""
        stems = (paths[0] for name in claim.names if len(paths := self._by_stem.get(name, [])) in (1, 2))
        return [*dict.fromkeys([*filter(None, map(self.file_of, claim.paths)), *stems])]

    def definitions(self, claim: Claim) -> dict[str, Definition]:
        named = tuple(filter(None, map(self.file_of, claim.paths[:_MOST_FILES])))
        return {name: place for name in claim.names if (place := self._definition(name, named))}

    def _files(self, claim: Claim) -> list[str]:
        """The first few of those that it names, and of those that define its names."""
        defining = (place.path for place in self.definitions(claim).values())
        return [*dict.fromkeys([*self.named_files(claim), *defining])][:_MOST_FILES]

    def _find_definition(self, name: str, named: tuple[str, ...]) -> Definition | None:
        holders = self.code.holders.get(name, [])
        likely = [path for path in (*named, *self._by_stem.get(name, [])) if path in holders]
        paths = likely + holders * (len(holders) <= _MOST_HOLDERS)
        best = None
        for path in paths:
            place = self.defined(name, self.code.today(path))
            if place and (path in likely or not place.incidental):
                return place
            best = best or place
        return best


def _attach_references(claims: list[Claim], repo: Repository) -> None:
    """For the claims of one file."""
    file, by_span = claims[0].file, {claim.span: claim for claim in claims}
    spans = list(by_span)

    def holder(span: Span) -> Claim | None:
        found = covering(spans, span.start)
        return by_span[found] if found and not file.secrets_within(span.start, span.end) else None

    for placed in place_paths(references(file).paths, repo):
        if claim := holder(placed.reference):
            claim.paths.append(placed)
    for command in references(file).commands:
        if claim := holder(command):
            claim.tasks += repo.manifests.lookups(command)
    for name in references(file).names:
        if (claim := holder(name)) and len(claim.names) < _MOST_NAMES and name.raw not in claim.names:
            is_a_branch = name.raw in _TRUNKS and f"{name.raw}(" not in claim.text
            # The text is redacted, so a name that it lacks is a secret.
            claim.names += [name.raw] * (name.raw in claim.text and not is_a_branch)
