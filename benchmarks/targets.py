"""The ratios that memlint aims for, with an empty cache and with a full one."""

import shutil
import statistics
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks import hooks
from benchmarks.inputs import dsh_project, flat_folder
from benchmarks.peers import peer
from benchmarks.timing import Bench, Command, ratio, table
from tests.support.downloads import npm

_CTXLINT = "@yawlabs/ctxlint@0.14.1"
_SLOW_ROUNDS = 3
_HOOK_TARGETS = {
    "start": 15,
    "after a shell command that changed memory": 15,
    "before a clean write to the index": 10,
}

#: The work, what the figures mean, the target, and the figures with an empty cache and with a full one.
Row = tuple[str, str, str, str, str]


def run(bench: Bench) -> None:
    rows = [*_small(bench), *_large(bench), *_real(bench), *_hooks(bench), *_diff(bench)]
    table("Targets", ["work", "ratio", "target", "uncached", "cached"], rows)
    _newer_commands(bench)


def _times(bench: Bench, own: Command, others: dict[str, Command], runs: int = 0) -> dict[str, float]:
    """In ms. The first round fills the cache, and the best round counts."""
    commands = {"uncached": bench.uncached(own), "cached": own, **others}
    return {name: timing.ms for name, timing in bench.interleaved(commands, runs).items()}


def _faster(theirs: float, ours: float) -> str:
    return f"{ratio(theirs, ours)} ({ours:,.0f} ms)"


def _small(bench: Bench) -> Iterator[Row]:
    folder = flat_folder(bench.scratch / "targets-small", bench.texts, 40)
    rival = peer(bench, "claude-memory-lint", folder)
    ms = _times(bench, bench.memlint(folder, "check", "."), {"peer": rival})
    figures = (_faster(ms["peer"], ms[name]) for name in ("uncached", "cached"))
    yield "`check`, 40 files", f"as fast as claude-memory-lint ({ms['peer']:,.0f} ms)", "2×", *figures


def _large(bench: Bench) -> Iterator[Row]:
    folder, numbers = flat_folder(bench.scratch / "targets-large", bench.texts, 850), count()

    def change_a_file() -> None:
        with (folder / "note-1.md").open("a", encoding="utf-8") as file:
            file.write(f"\n- Shelf {next(numbers)} holds maps\n")

    rivals = {name: peer(bench, name, folder) for name in ("agnix", "kingfisher-bin")}
    ms = _times(bench, bench.memlint(folder, "check", ".", prepare=change_a_file), rivals, runs=5)
    pair = sum(ms[name] for name in rivals)
    meaning = f"as fast as agnix plus kingfisher ({pair:,.0f} ms)"
    yield "`check`, 850 files", meaning, "1×", _faster(pair, ms["uncached"]), ""
    yield "the same, after one file changed", meaning, "2×", "", _faster(pair, ms["cached"])


def _real(bench: Bench) -> Iterator[Row]:
    if not bench.repositories:
        return
    ctxlint = [shutil.which("node") or "node", npm(_CTXLINT) / ".bin" / "ctxlint", ".", "--format", "json"]
    times = {}
    for folder in sorted(path.parent for path in bench.repositories.resolve().glob("*/.git")):
        own = bench.memlint(folder, "check", "--format", "json")
        rival = Command(ctxlint, folder, environ={"GIT_OPTIONAL_LOCKS": "0"})
        times[folder.name] = _times(bench, own, {"ctxlint": rival}, _SLOW_ROUNDS)
    kinds = ("uncached", "cached")
    rows = (
        [name, ms["ctxlint"], *(_faster(ms["ctxlint"], ms[kind]) for kind in kinds)]
        for name, ms in times.items()
    )
    table("Real repositories", ["repository", "ctxlint, ms", *kinds], rows)
    work, target = f"`check`, {len(times)} real repositories", "2×, and 5× again"
    mean = {name: statistics.mean(ms[name] for ms in times.values()) for name in ("ctxlint", *kinds)}
    figures = (_faster(mean["ctxlint"], mean[kind]) for kind in kinds)
    yield f"{work}: mean time", f"as fast as ctxlint ({mean['ctxlint']:,.0f} ms)", target, *figures
    medians = (statistics.median(ms["ctxlint"] / ms[kind] for ms in times.values()) for kind in kinds)
    yield f"{work}: median ratio", "as fast as ctxlint", target, *(ratio(one, 1) for one in medians)


def _hooks(bench: Bench) -> Iterator[Row]:
    project = dsh_project(bench.scratch / "targets-hooks", bench.texts, 850)
    events = hooks.events(bench, project)
    for name, target in _HOOK_TARGETS.items():
        ms = _times(bench, events[name], {"empty": bench.python(project)}, runs=5)
        figures = (f"{ms[kind] / ms['empty']:.0f} ({ms[kind]:,.0f} ms)" for kind in ("uncached", "cached"))
        yield f"hook, 850 files: {name}", "interpreter starts", str(target), *figures


def _diff(bench: Bench) -> Iterator[Row]:
    project = dsh_project(bench.scratch / "targets-diff", bench.texts, 4000)
    commands = {
        name: bench.uncached(bench.memlint(project, *name.split())) for name in ("check", "check --diff")
    }
    check, diff = (timing.ms for timing in bench.interleaved(commands, runs=2).values())
    figure = f"{ratio(diff, check)} ({diff:,.0f} ms)"
    yield "`check --diff`, 4,000 files", "the time of `check`", "2×", figure, ""


def _newer_commands(bench: Bench) -> None:
    columns = [_commands(bench, _committed(bench, files)) for files in (40, 850)]
    rows = ([name, *(column[name] for column in columns)] for name in columns[0])
    table("`review`, `context` and `forget`", ["ms, uncached / cached", "40 files", "850 files"], rows)


def _committed(bench: Bench, files: int) -> Path:
    """A project whose code has changed since its memory was written."""
    project = dsh_project(bench.scratch / f"targets-commands-{files}", bench.texts, files)
    with (project / ".dsh/memory/MEMORY.md").open("a", encoding="utf-8") as index:
        index.write("- Herons are counted by `count_herons` in `src/app.py`\n")
    bench.git(project, "init", "-q")
    for number in range(2):
        (project / "src/app.py").write_text(f"def count_herons():\n    return {number}\n")
        bench.git(project, "add", ".")
        bench.git(
            project, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "commit", "-qm."
        )
    return project


def _commands(bench: Bench, project: Path) -> dict[str, str]:
    index = project / ".dsh/memory/MEMORY.md"
    original = index.read_bytes()
    commands = {name: bench.memlint(project, name, codes=(0,)) for name in ("review", "context")}
    commands["forget"] = bench.memlint(
        project, "forget", "Herons are counted", codes=(0,), prepare=lambda: index.write_bytes(original)
    )
    times = {name: _times(bench, command, {}, _SLOW_ROUNDS) for name, command in commands.items()}
    return {name: f"{ms['uncached']:,.0f} / {ms['cached']:,.0f}" for name, ms in times.items()}
