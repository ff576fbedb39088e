"""Runs whole processes in turn, with a scratch HOME and next to no environment."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks.inputs import Texts

# A slow command is not run again once it has taken this long in all.
_PATIENCE_SECONDS = 20


@dataclass
class Command:
    words: Sequence[str | Path]
    cwd: Path
    stdin: str = ""
    #: Any other exit code means that the command did not do its work.
    codes: tuple[int, ...] = (0, 1)
    #: Runs untimed before each round.
    prepare: Callable[[], object] = lambda: None
    #: Text that the output must hold.
    expect: str = ""
    environ: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Timing:
    seconds: list[float] = field(default_factory=list)
    output: str = ""

    @property
    def ms(self) -> float:
        return min(self.seconds) * 1000


@dataclass
class Bench:
    scratch: Path
    programs: Path
    texts: Texts
    runs: int
    #: A folder of clones.
    repositories: Path | None = None

    @property
    def environ(self) -> dict[str, str]:
        (home := self.scratch / "home").mkdir(exist_ok=True)
        return {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}

    def memlint(self, cwd: Path, *arguments: str | Path, **options) -> Command:
        return Command([self.programs / "memlint", *arguments], cwd, **options)

    def uncached(self, command: Command) -> Command:
        """As on its first run: each round starts with an empty cache, and pays for filling it."""
        folder = self.scratch / "empty-cache"

        def prepare() -> None:
            shutil.rmtree(folder, ignore_errors=True)
            command.prepare()

        return replace(command, prepare=prepare, environ={**command.environ, "XDG_CACHE_HOME": str(folder)})

    def git(self, cwd: Path, *arguments: str) -> None:
        subprocess.run(["git", *arguments], cwd=cwd, env=self.environ, check=True)

    def python(self, cwd: Path, program: str = "pass") -> Command:
        return Command([self.programs / "python", "-c", program], cwd, codes=(0,))

    def interleaved(self, commands: Mapping[str, Command], runs: int = 0) -> dict[str, Timing]:
        timings = {name: Timing() for name in commands}
        for _ in range(runs or self.runs):
            for name, command in commands.items():
                if sum(timings[name].seconds) < _PATIENCE_SECONDS:
                    self._time(command, timings[name])
        return timings

    def once(self, command: Command) -> Timing:
        return self.interleaved({"": command}, runs=1)[""]

    def _time(self, command: Command, timing: Timing) -> None:
        command.prepare()
        environ = {**self.environ, **command.environ}
        (source := self.scratch / "stdin").write_text(command.stdin, encoding="utf-8")
        with source.open("rb") as stdin, (self.scratch / "stdout").open("w+b") as stdout:
            started = time.perf_counter()
            process = subprocess.Popen(
                command.words, cwd=command.cwd, env=environ, stdin=stdin, stdout=stdout, stderr=stdout
            )
            process.wait()
            timing.seconds.append(time.perf_counter() - started)
            stdout.seek(0)
            timing.output = stdout.read().decode(errors="replace")
        if process.returncode not in command.codes or command.expect not in timing.output:
            sys.exit(f"{command.words} ended with {process.returncode}:\n{timing.output[-2000:]}")

    def megabytes(self, command: Command) -> float:
        """Peak memory. A child's peak starts from its parent's size, so a small process starts it."""
        probe = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        words = [self.programs / "python", "-c", probe, *command.words]
        return int(self.once(Command(words, command.cwd, prepare=command.prepare)).output.split()[-1]) / 1024


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def ratio(slower: float, faster: float) -> str:
    return f"{slower / faster:.{2 if slower < faster else 1}f}×"


def _cell(value: object) -> str:
    return f"{value:,.{0 if value >= 10 else 1}f}" if isinstance(value, float) else str(value)
