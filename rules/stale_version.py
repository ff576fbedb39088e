import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from memlint import Example, Finding, Fix, MemoryFile, Related, Rule, Write
from memlint.documents import Edit, Span, is_claim
from memlint.repository import (
    Dependency,
    Mention,
    Repository,
    admits,
    is_hedged,
    is_record,
    is_sample,
    lowest,
    mentions,
    name_key,
    same,
    statement,
    version_of,
)

#: A bare number further than this from the real major version is more likely a count.
_MOST_MAJORS = 4
_NEXT = {"package.json": '{"dependencies": {"next": "^15.1.0", "react": "^18.3.1", "moment": "^2.30.0"}}'}


class StaleVersion(Rule):
    """Memory gives a package or runtime another version than the project does, or names a package it dropped.

    A version is right if a manifest's range admits it and no lock file is a major version ahead, so
    "React 18" agrees with `^18.3.1`. A minimum such as "Node 18+" is wrong only where the project requires a
    newer runtime. Memory in a package's folder is compared with that package first. A package counts as
    dropped if it left the manifest after the line was written, and no file but prose still names it.

    It reads the manifests of JavaScript, Python, Go, Rust, Ruby, Maven, Gradle, .NET, Dart and PHP, and files
    such as `.nvmrc` and `.tool-versions`. It is silent while one of them is broken. Writing in the current
    version is an unsafe fix.
    """

    id = "stale-version"
    marks = ("drift",)
    passes = (
        Example("- Built with Next.js 15 and React 18", "CLAUDE.md", files=_NEXT),
        Example("- We upgraded from Next.js 14", "CLAUDE.md", files=_NEXT),
    )
    fails = (
        Example("- Built with Next.js 14", "CLAUDE.md", files=_NEXT),
        Example("- 日期用 Moment 处理", "CLAUDE.md", files=_NEXT, history=[{"package.json": "{}"}]),
    )

    def applies_to(self, file: MemoryFile) -> bool:
        return file.location.store.project is not None and file.kind != "log" and super().applies_to(file)

    def check(self, file: MemoryFile, repo: Repository, write: Write | None = None) -> Iterator[Finding]:
        for mention in mentions(file):
            if not write or write.added_text(mention.number):
                yield from _other_version(file, repo, mention, use_history=not write)
        if not write:
            yield from _dropped(file, repo)


class _Current(NamedTuple):
    """The range or version that the project has, and where that stands."""

    dependency: Dependency
    text: str
    place: Related


def _other_version(
    file: MemoryFile, repo: Repository, mention: Mention, use_history: bool
) -> Iterator[Finding]:
    known = repo.manifests.dependencies
    name = next((each for each in mention.names if name_key(each.raw) in known), None)
    if name is None or not is_claim(name):
        return
    declared = _nearest(known[name_key(name.raw)], posixpath.dirname(repo.path_of(name)))
    refuting = _refuting(repo, declared, mention)
    if not refuting or not repo.manifests.is_readable("dependency"):
        return
    dependency, current, place = refuting
    version = version_of(current)
    if not version or is_record(name) or _also_gives(statement(name), version):
        return
    was_true = use_history and _was_true(repo, dependency, mention)
    if not was_true and not _is_plain(name, mention, version):
        return
    said = f"{file.quote(name)} {mention.number.raw}{'+' * mention.is_minimum}"
    newer = ".".join(map(str, version[: len(mention.version)]))
    edit = Edit(mention.number.start, mention.number.end, newer)
    yield Finding(
        file.span(name.start, mention.number.end),
        f"memory says {said}, but the project has {current}",
        f"Write {newer}, or leave the version to the manifest.",
        key=f"{name_key(name.raw)} {mention.number.raw}",
        evidence=f"{place.path}{f':{place.line}' if place.line else ''} has {dependency.name} {current}",
        related=[place],
        cause=f"{dependency.name} {current}",
        fix=Fix(f"Write {newer}", lambda: [(file, edit)]),
    )


def _nearest(declared: list[Dependency], folder: str) -> list[Dependency]:
    """Those below the memory's folder, if there are any."""
    return [each for each in declared if each.path.startswith(f"{folder}/") and lowest(each)] or declared


def _refuting(repo: Repository, declared: list[Dependency], mention: Mention) -> _Current | None:
    """What speaks against the mention, unless some declaration bears it out."""
    version = mention.version
    ranged = [each for each in declared if lowest(each)]
    if any(same(lowest(each), version) for each in ranged):
        return None
    own = [each for each in ranged or declared if not is_sample(each.path)]
    if mention.is_minimum:
        # A pinned runtime is what the developers use, and a newer library is still "or later".
        own = [each for each in own if lowest(each) and each.is_runtime and each.syntax != "pin"]
        own = own if all(lowest(each) > version for each in own) else []
    elif not ranged or any(admits(each, version) for each in ranged):
        return _locked_past(repo, own, version)
    if not own:
        return None
    return _Current(own[0], own[0].range, Related(own[0].path, repo.manifests.line_of(own[0])))


def _locked_past(repo: Repository, declared: list[Dependency], version: tuple[int, ...]) -> _Current | None:
    """Where the range is open, only the lock file shows that a later major version has come."""
    major = version[: 1 if version[0] else 2]
    unbounded = [each for each in declared if not lowest(each) or lowest(each) < major]
    locks = [(each, lock) for each in unbounded for lock in repo.manifests.locked(each)]
    if not locks or any(version_of(lock.version)[: len(major)] <= major for _, lock in locks):
        return None
    dependency, lock = locks[0]
    return _Current(dependency, lock.version, Related(lock.path, lock.line))


def _also_gives(block: Span, version: tuple[int, ...]) -> bool:
    """An entry that holds the current version as well tells of a change."""
    numbers = re.findall(r"(?<![\d.])\d{1,9}(?:\.\d{1,9})+", block.raw[:2000])
    return any(same(version_of(number), version) for number in numbers)


def _was_true(repo: Repository, dependency: Dependency, mention: Mention) -> bool:
    written = repo.written(mention.number)
    then = repo.manifests.at(dependency.path, written.commit).dependencies if written else []
    return any(each.name == dependency.name and same(lowest(each), mention.version) for each in then)


def _is_plain(name: Span, mention: Mention, current: tuple[int, ...]) -> bool:
    """It can only be meant as the version that the project has."""
    if mention.leads_on and (mention.is_bare or mention.is_minimum):
        return False
    if mention.is_bare and (abs(mention.version[0] - current[0]) > _MOST_MAJORS or current[0] < 2):
        return False
    return not is_hedged(name)


def _dropped(file: MemoryFile, repo: Repository) -> Iterator[Finding]:
    lost = {each.name: each for each in repo.manifests.past.lost(file) if isinstance(each, Dependency)}
    for dependency in lost.values():
        if dependency.is_runtime or name_key(dependency.name) in repo.manifests.dependencies:
            continue
        for span in _named(file, dependency.name):
            written = repo.written(span)
            then = repo.manifests.at(dependency.path, written.commit).dependencies if written else []
            if not written or all(each.name != dependency.name for each in then):
                continue
            if is_record(span) or is_hedged(span) or not repo.manifests.is_unused(dependency):
                continue
            loss = repo.manifests.past.loss(dependency, written.commit)
            yield Finding(
                span,
                f"the project no longer depends on {dependency.name}",
                "Say what took its place, or remove the line.",
                key=name_key(dependency.name),
                evidence=f"{dependency.name} was {loss}",
                related=[Related(dependency.path)],
                cause=f"{dependency.name} dropped",
            )


def _named(file: MemoryFile, name: str) -> Iterator[Span]:
    """Once a line. A name that is one plain word must stand out from the prose."""
    lines = set()
    for hit in file.find(
        rf"(?i)[\w@/.-]*{'[-_. ]?'.join(map(re.escape, re.split('[-_.]', name)))}[\w@/.-]*", code=True
    ):
        word = hit.raw.rstrip(".")
        stands_out = (
            not (word.isalpha() and word.islower()) or file.text[hit.start - 1 : hit.start] in "`*\"'"
        )
        if name_key(word) == name_key(name) and stands_out and hit.line not in lines and is_claim(hit):
            lines.add(hit.line)
            yield file.span(hit.start, hit.start + len(word))
