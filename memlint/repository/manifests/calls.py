"""Which task a command line names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memlint.documents import Command, Span


class Call(NamedTuple):
    kind: str
    name: Span
    #: It can only be a task. Otherwise it may as well be a built-in command, or an installed program.
    is_certain: bool = True
    #: The workspace, folder or manifest that an option names.
    within: str = ""


class _Line:
    """A command's words after the program, as operands and options. `valued` options take an argument."""

    def __init__(self, words: list[Span], valued: str) -> None:
        self.operands: list[Span] = []
        self.options: dict[str, Span] = {}
        remaining = iter(words)
        for word in remaining:
            option, equals, _ = word.raw.partition("=")
            if option == "--" or re.match(r"\d?>|&|<$", option):
                break
            if not option.startswith("-"):
                self.operands += [] if equals else [_unquoted(word)]
            elif equals:
                self.options[option] = _unquoted(Span(word.document, word.start + len(option) + 1, word.end))
            else:
                self.options[option] = _unquoted(next(remaining, word) if option in valued.split() else word)

    def value(self, options: str) -> Span | None:
        return next((self.options[each] for each in options.split() if each in self.options), None)

    def text(self, options: str) -> str:
        value = self.value(options)
        return value.raw if value else ""


def _unquoted(word: Span) -> Span:
    is_quoted = len(word.raw) > 1 and word.raw[0] == word.raw[-1] in "\"'"
    return Span(word.document, word.start + 1, word.end - 1) if is_quoted else word


_FOLDER, _WORKSPACE = "--prefix --dir -C --cwd", "--filter -F --workspace"
#: Scripts by custom, which no package manager has built in and no common package installs as a program.
_CUSTOMARY = r"dev|build|lint|test|start|format|typecheck|type-check|.+:.+"
#: Built-in commands that projects also define as scripts, and that work without one.
_BUILT_IN = frozenset(
    "install publish pack version update upgrade audit setup deploy env link unlink".split()
)


def _javascript(program: str, words: list[Span]) -> Iterator[Call]:
    selects = f"{_WORKSPACE} -w" if program == "npm" else _WORKSPACE
    line = _Line(words, f"{_FOLDER} {selects}")
    operands, workspace = line.operands, line.value(selects)
    if program == "yarn" and len(operands) > 2 and operands[0].raw == "workspace":
        _, workspace, *operands = operands
    if not operands or "--if-present" in line.options:
        return
    is_run = operands[0].raw in ("run", "run-script")
    if len(operands) == is_run or (name := operands[is_run]).raw in (("env",) if is_run else _BUILT_IN):
        return
    if not is_run and name.raw in ("test", "build") and program == "bun":
        return
    if not is_run and name.raw not in ("test", "start") and program == "npm":
        return
    if workspace:
        yield Call("workspace", workspace)
    # Yarn and Bun fall back on installed programs even after `run`.
    is_certain = (is_run and program in ("npm", "pnpm")) or re.fullmatch(_CUSTOMARY, name.raw) is not None
    yield Call("script", name, is_certain, workspace.raw if workspace else line.text(_FOLDER))


def _make(program: str, words: list[Span]) -> Iterator[Call]:
    places = "-f --file -C --directory"
    line = _Line(words, places)
    return (
        Call("make target", name, within=line.text(places))
        for name in line.operands
        if not name.raw.isdigit()
    )


def _just(program: str, words: list[Span]) -> Iterator[Call]:
    line = _Line(words, "-f --justfile")
    if not words[0].raw.startswith("-") or line.value("-f --justfile"):
        yield from (
            Call("just recipe", name, within=line.text("-f --justfile")) for name in line.operands[:1]
        )


def _task(program: str, words: list[Span]) -> Iterator[Call]:
    places = "-t --taskfile -d --dir"
    line = _Line(words, f"{places} -o --output -C --concurrency --completion")
    if not line.value("-g --global"):
        yield from (Call("task", name, within=line.text(places)) for name in line.operands[:1])


def _composer(program: str, words: list[Span]) -> Iterator[Call]:
    operands = _Line(words, "-d --working-dir").operands
    is_run = bool(operands) and operands[0].raw in ("run", "run-script")
    for name in operands[is_run:][:1]:
        yield Call("Composer script", name, is_run or re.fullmatch(_CUSTOMARY, name.raw) is not None)


def _cargo(program: str, words: list[Span]) -> Iterator[Call]:
    line = _Line(words, "-p --package --bin --example --test --bench")
    if words[0].raw in ("run", "build", "test", "check", "clippy", "bench", "nextest"):
        for target in ("bin", "example", "test", "bench"):
            if name := line.value(f"--{target}"):
                yield Call(f"Cargo {target}", name)
        if name := line.value("-p --package"):
            yield Call("crate", name)


def _compose(program: str, words: list[Span]) -> Iterator[Call]:
    if program in ("docker", "podman"):
        words = words[1:] if words[0].raw == "compose" else []
    takes = r"up|exec|run|logs|build|restart|stop|start|pull"
    verb = next((index for index, word in enumerate(words) if re.fullmatch(takes, word.raw)), None)
    if verb is None or _Line(words[:verb], "-f --file -p --project-name --profile --env-file").operands:
        return
    valued = "-e --env -u --user -w --workdir -p --publish -v --volume -n --tail --since --until --name"
    line = _Line(
        words[verb + 1 :], f"{valued} --env-file --entrypoint --scale --timeout --pull --progress --build-arg"
    )
    names = line.operands
    if words[verb].raw in ("exec", "run"):
        names, inner = names[:1], names[1:2]
        if inner and _PROGRAMS.get(inner[0].raw) is _javascript:
            yield from _javascript(inner[0].raw, [word for word in words if word.start > inner[0].end])
    within = _Line(words[:verb], "-f --file").text("-f --file")
    yield from (Call("compose service", name, within=within) for name in names if not name.raw.isdigit())


def _entry_point(program: str, words: list[Span]) -> Iterator[Call]:
    operands = _Line(words, "--with --group --extra --python --project --directory --package").operands
    if len(operands) > 1 and operands[0].raw == "run":
        yield Call("entry point", operands[1], is_certain=False)


_PROGRAMS: dict[str, Callable[[str, list[Span]], Iterator[Call]]] = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _javascript),
    **dict.fromkeys(("docker", "podman", "docker-compose", "podman-compose"), _compose),
    **dict.fromkeys(("uv", "poetry", "pdm", "pipenv"), _entry_point),
    "make": _make,
    "just": _just,
    "task": _task,
    "composer": _composer,
    "cargo": _cargo,
}


def calls(command: Command) -> list[Call]:
    """The tasks that a command names literally: not `<name>`, `test:*` or a path."""
    program, *words = command.words[command.words[0].raw == "sudo" and len(command.words) > 1 :]
    if program.raw not in _PROGRAMS:
        found = [Call("entry point", program, is_certain=False)]
    else:
        found = [*_PROGRAMS[program.raw](program.raw, words)] if words else []
    name = r"(?a)(?:@[\w.-]+/)?\w(?:[\w:.-]*\w)?"
    return [call for call in found if re.fullmatch(name, call.name.raw) and "..." not in call.name.raw]
