import json
import re
from collections.abc import Iterator

from memlint import Example, Finding, Fix, MemoryFile, Related, Rule, Write
from memlint.documents import Edit, is_claim, is_hedged, is_record, references
from memlint.repository import Lookup, Repository

_STAND_IN = (
    r"(?i)foo|bar|x+|name|script|target|task|recipe|command|service|package|(?:my|your|some)[-_].*|.*[-_]name"
)
_NODE_ID = r"([\w./-]+\.py)((?:::\w+)+)"
_QUOTED_SCRIPT = r'"([\w:.-]+)": *"((?:[^"\\\n]|\\.)+)"'
_VITE = {"package.json": '{"scripts": {"preview": "vite preview"}}'}


class StaleCommand(Rule):
    """Memory gives a command whose script, target, task or service the project does not have.

    It knows npm, pnpm, Yarn, Bun, Composer, make, just, Task, Cargo and compose, the entry points of Python
    and JavaScript packages, pytest's node ids, and scripts that are quoted from `package.json`. A task of any
    workspace counts, unless the command names its workspace or folder.

    A word that could as well be a built-in command or an installed program, as in `pnpm storybook` or
    `uv run serve`, is reported only if history shows that the manifest had it when the line was written. So
    is a target of a Makefile that includes others or computes its targets. The rule is silent about a tool
    while one of its manifests is broken. Writing in the likely successor is an unsafe fix.
    """

    id = "stale-command"
    marks = ("drift",)
    passes = (
        Example("- Look at it with `npm run preview`", "CLAUDE.md", files=_VITE),
        Example("- There is no `npm run lint`", "CLAUDE.md", files=_VITE),
    )
    fails = (
        Example("- Look at it with `npm run serve`", "CLAUDE.md", files=_VITE),
        Example("- 用 `pnpm preview` 预览", "CLAUDE.md", files=_VITE, history=[{"package.json": "{}"}]),
    )

    def applies_to(self, file: MemoryFile) -> bool:
        return file.location.store.project is not None and file.kind != "log" and super().applies_to(file)

    def check(self, file: MemoryFile, repo: Repository, write: Write | None = None) -> Iterator[Finding]:
        if not write and not repo.has_code and not repo.head:
            return
        commands = [each for each in references(file).commands if not write or write.added_text(each)]
        lost = set() if write or not commands else repo.manifests.past.lost_tasks(file)
        for lookup in (each for command in commands for each in repo.manifests.lookups(command)):
            call = lookup.call
            if (call.is_certain or (call.kind, call.name.raw) in lost) and is_claim(lookup.command):
                yield from _missing_task(file, repo, lookup, use_history=not write)
        if not write:
            yield from _missing_tests(file, repo)
            yield from _changed_scripts(file, repo)


def _missing_task(file: MemoryFile, repo: Repository, lookup: Lookup, use_history: bool) -> Iterator[Finding]:
    command, call = lookup.command, lookup.call
    name, manifests = call.name.raw, repo.manifests
    if not lookup.is_missing or is_record(command):
        return
    written = repo.written(command) if use_history else None
    former = written and lookup.at(written.commit)
    own = lookup.own_paths
    if written and former:
        loss = manifests.past.loss(former, written.commit)
        evidence, place, successor = f"{name} was {loss}", former.path, loss.successor(former)
    elif own and lookup.is_complete and _is_plain(lookup, repo):
        others = f", nor in {len(own) - 1} more of its kind" if own[1:] else ""
        evidence, place, successor = f"{name} is not in {own[0]}{others}", own[0], None
    else:
        return
    successor = successor or lookup.most_like()
    edit = Edit(call.name.start, call.name.end, successor.name if successor else "")
    yield Finding(
        command,
        f"there is no {call.kind} {file.quote(call.name)}",
        f"Did you mean {successor.name}?" if successor else "Correct the command, or remove it.",
        key=f"{call.kind} {name}",
        evidence=evidence,
        related=[Related(successor.path, manifests.line_of(successor)) if successor else Related(place)],
        cause=f"{call.kind} {name}",
        fix=Fix(f"Write {successor.name}", lambda: [(file, edit)]) if successor else None,
    )


def _is_plain(lookup: Lookup, repo: Repository) -> bool:
    """The line can only mean that the task is there."""
    command, call = lookup.command, lookup.call
    if not call.is_certain or re.fullmatch(_STAND_IN, call.name.raw) or is_hedged(command):
        return False
    # "make sure that" and "just run it" are prose, also in a block.
    if command.arguments[0] in ("make", "just", "task"):
        return sum(word.isalpha() for word in command.arguments) <= 2
    return len(repo.manifests.lookups(command)) <= 2


def _missing_tests(file: MemoryFile, repo: Repository) -> Iterator[Finding]:
    """Only history tells a test that is gone from an inherited one, or a made-up example."""
    for hit in file.find(_NODE_ID, code=True):
        given, *names = hit.raw.split("::")
        paths = repo.ending_in(given.removeprefix("./"))
        now = [repo.read(path) or "" for path in paths]
        missing = [name for name in names if not any(re.search(rf"\b{name}\b", text) for text in now)]
        written = repo.written(hit) if paths and missing and is_claim(hit) else None
        if not written:
            continue
        definition = rf"(?m)^[ \t]*(?:async def|def|class) {missing[0]}\b"
        for path in [each for each in paths if re.search(definition, repo.read(each, written.commit) or "")][
            :1
        ]:
            yield Finding(
                hit,
                f"{path} has no {missing[0]}",
                "Correct the test's name, or remove it.",
                key=f"test {missing[0]}",
                evidence=f"{path} defined it in {written.commit}",
                related=[Related(path)],
                cause=f"test {path} {missing[0]}",
            )


def _changed_scripts(file: MemoryFile, repo: Repository) -> Iterator[Finding]:
    """A copy of a line of `package.json`, which was exact when it was made."""
    for hit in file.find(_QUOTED_SCRIPT, code=True):
        name, _, body = hit.raw.partition('":')
        scripts = [each for each in repo.manifests.tasks("script") if each.name == name[1:]]
        if not scripts or any(_quoted(each.body) == body.strip() for each in scripts) or not is_claim(hit):
            continue
        written = repo.written(hit)
        for script in scripts:
            then = repo.manifests.at(script.path, written.commit).tasks if written else []
            if written and any(
                each.name == script.name and _quoted(each.body) == body.strip() for each in then
            ):
                line = repo.manifests.line_of(script)
                yield Finding(
                    hit,
                    f"the script {script.name} now runs something else",
                    "Copy it again, or leave it to the manifest.",
                    key=f"body of {script.name}",
                    evidence=f"{script.path}:{line} has changed since {written.commit}",
                    related=[Related(script.path, line)],
                    cause=f"body of {script.name}",
                )
                break


def _quoted(body: str) -> str:
    return json.dumps(body, ensure_ascii=False)
