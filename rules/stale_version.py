from collections.abc import Iterator

from memlint import Edit, Example, Finding, Fix, MemoryFile, Related, Rule, Write
from memlint.documents import is_claim, is_example, is_hedged, is_record, references, statement
from memlint.repository import OtherVersion, Repository

#: A bare number further than this from the real major version is more likely a count.
_MOST_MAJORS = 4
#: A line gives the project's versions early. Deep in long prose, a version is as often another's.
_OPENING = 140
_NEXT = {"package.json": '{"dependencies": {"next": "^15.1.0", "react": "^18.3.1", "moment": "^2.30.0"}}'}


class StaleVersion(Rule):
    """Memory gives a package or runtime another version than the project does, or names a package it dropped.

    A version is right if a manifest's range admits it and no lock file is a major version ahead, so
    "React 18" agrees with `^18.3.1`. A minimum such as "Node 18+" is wrong only where the project requires a
    newer runtime. Memory in a package's folder is compared with that package first. A package counts as
    dropped if it left the manifest after the line was written, and no file but prose still names it.

    It reads the manifests of JavaScript, Python, Go, Rust, Ruby, Maven, Gradle, .NET, Dart and PHP, and files
    such as `.nvmrc` and `.tool-versions`. It is silent about a package that a broken manifest names. Writing
    in the current version is an unsafe fix.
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
        if not write and not repo.manifests.paths("dependency"):
            return
        stated = [each for each in references(file).versions if not write or write.added_text(each.number)]
        for other in filter(None, map(repo.manifests.versions.other_than, stated)):
            if _is_wrong(other, repo, use_history=not write):
                yield _other_version(file, other)
        if not write:
            yield from _dropped(file, repo)


def _is_wrong(other: OtherVersion, repo: Repository, use_history: bool) -> bool:
    """An entry that holds the current version as well tells of a change."""
    name = other.name
    if not is_claim(name) or is_record(name) or is_example(name) or other.is_in(statement(name)):
        return False
    if _is_one_name(other, repo):
        return False
    return _is_plain(other) or (use_history and repo.manifests.versions.was_right(other))


def _is_one_name(other: OtherVersion, repo: Repository) -> bool:
    """The code has the whole word, as it may `EventEmitter2`."""
    name, number = other.name, other.stated.number
    return (
        name.end == number.start
        and other.stated.is_bare
        and not repo.symbols.missing([name.raw + number.raw])
    )


def _is_plain(other: OtherVersion) -> bool:
    """It can only be meant as the version that the project has."""
    stated, major = other.stated, other.version[0]
    if other.name.start - other.name.document.line_span(other.name.line).start > _OPENING:
        return False
    if stated.leads_on and (stated.is_bare or stated.is_minimum):
        return False
    if stated.is_bare and (abs(stated.version[0] - major) > _MOST_MAJORS or major < 2):
        return False
    return not is_hedged(other.name)


def _other_version(file: MemoryFile, other: OtherVersion) -> Finding:
    stated, name, number = other.stated, other.dependency.name, other.stated.number
    said = f"{file.quote(other.name)} {number.raw}{'+' * stated.is_minimum}"
    newer = ".".join(map(str, other.version[: len(stated.version)]))
    return Finding(
        file.span(other.name.start, number.end),
        f"memory says {said}, but the project has {other.text}",
        f"Write {newer}, or leave the version to the manifest.",
        key=f"{name} {number.raw}",
        evidence=f"{other.path}{f':{other.line}' if other.line else ''} has {name} {other.text}",
        related=[Related(other.path, other.line)],
        cause=f"{name} {other.text}",
        fix=Fix(f"Write {newer}", lambda: [(file, Edit(number.start, number.end, newer))]),
    )


def _dropped(file: MemoryFile, repo: Repository) -> Iterator[Finding]:
    for span, name, loss in repo.manifests.versions.dropped(file):
        if is_claim(span) and not is_record(span) and not is_hedged(span):
            yield Finding(
                span,
                f"the project no longer depends on {name}",
                "Say what took its place, or remove the line.",
                key=name,
                evidence=f"{name} was {loss}",
                related=[Related(loss.before.path)],
                cause=f"{name} dropped",
            )
