"""`check` and `validate` beside the other tools."""

import json
from pathlib import Path

from benchmarks.inputs import flat_folder, megabytes
from benchmarks.timing import Bench, Command, ratio, table
from benchmarks.tools import install

# `--no-validate` and `-n` keep the two scanners from sending what they find to the providers.
_PEERS = {
    "claude-memory-lint==0.4.0": "cml check --dangling-links .",
    "skillsaw==0.22.0": "skillsaw lint -c {scratch}/skillsaw.yaml .",
    "agnix==0.59.3": "agnix -c {scratch}/agnix.toml .",
    "kingfisher-bin==2.14.0": "kingfisher scan . --no-validate --no-update-check",
    "detect-secrets==1.5.0": r"detect-secrets scan -n --all-files --exclude-files \.git/ .",
}
_SOURCE_FILES = 100_000


def run(bench: Bench) -> None:
    sizes = (1, 40, len(bench.texts.originals), 850)
    folders = [flat_folder(bench.scratch / f"flat-{n}", bench.texts, size) for n, size in enumerate(sizes)]
    _beside_peers(bench, folders)
    _ten_times(bench, folders[-1], flat_folder(bench.scratch / "flat-large", bench.texts, 10 * sizes[-1]))
    _special_cases(bench)


def peer(bench: Bench, name: str, folder: Path) -> Command:
    (bench.scratch / "agnix.toml").write_text('[files]\ninclude_as_memory = ["*.md"]\n')
    (bench.scratch / "skillsaw.yaml").write_text('version: "0.22.0"\ncontent-paths: ["*.md"]\n')
    requirement = next(each for each in _PEERS if each.startswith(name))
    program, *arguments = _PEERS[requirement].format(scratch=bench.scratch).split()
    # kingfisher exits with 200 where it finds something.
    return Command([install(requirement, requirement) / program, *arguments], folder, codes=(0, 1, 200))


def _beside_peers(bench: Bench, folders: list[Path]) -> None:
    columns = []
    for folder in folders:
        index = (folder / "MEMORY.md").read_text(encoding="utf-8")
        request = json.dumps({"path": "MEMORY.md", "content": f"{index}\n- Herons nest by the lake\n"})
        own = {
            "memlint check": bench.memlint(folder, "check", "--no-cache", "."),
            "memlint validate": bench.memlint(folder, "validate", stdin=request),
        }
        peers = {name.replace("==", " "): peer(bench, name, folder) for name in _PEERS}
        times = {name: timing.ms for name, timing in bench.interleaved(own | peers).items()}
        times["agnix plus kingfisher"] = times["agnix 0.59.3"] + times["kingfisher-bin 2.14.0"]
        check = times["memlint check"]
        columns.append(
            {name: ms if name in own else f"{ms:,.0f} ({ratio(ms, check)})" for name, ms in times.items()}
        )
    header = ["ms (over `memlint check`)", *map(_size_of, folders)]
    table("Beside the peers", header, ([name, *(column[name] for column in columns)] for name in columns[0]))


def _ten_times(bench: Bench, small: Path, large: Path) -> None:
    commands = {
        _size_of(folder): bench.memlint(folder, "check", "--no-cache", ".") for folder in (small, large)
    }
    times = [timing.ms for timing in bench.interleaved(commands, runs=3).values()]
    peaks = [bench.megabytes(command) for command in commands.values()]
    rows = [["ms", *times, ratio(*times[::-1])], ["peak MB", *peaks, ratio(*peaks[::-1])]]
    table("Ten times the input", ["`memlint check`", *commands, "growth"], rows)


def _special_cases(bench: Bench) -> None:
    repository = bench.scratch / "repository"
    flat_folder(repository / ".claude" / "memory", bench.texts, 40)
    for number in range(_SOURCE_FILES):
        folder = repository / "packages" / f"p{number // 1000}" / "src" / f"m{number // 20}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.ts").write_text("export {}\n")
    bench.git(repository, "init", "-q")
    bench.git(repository, "add", ".")
    (runaway := bench.scratch / "runaway").mkdir()
    block = "## Notes\n" + "".join(f"- {bench.texts.sentence(n)[:70]}\n" for n in range(5))
    (runaway / "MEMORY.md").write_text(block * 5000, encoding="utf-8")
    rows = []
    for title, folder, arguments in (
        (f"{_SOURCE_FILES:,} source files and 40 memory files", repository, []),
        (f"one block 5,000 times, {megabytes(runaway):.1f} MB", runaway, ["."]),
    ):
        own = bench.memlint(folder, "check", "--no-cache", *arguments, "--format", "json")
        ours, agnix = bench.interleaved({"": own, "agnix": peer(bench, "agnix", folder)}, 5).values()
        findings = len(json.loads(ours.output)["findings"])
        rows.append([title, ours.ms, findings, f"{agnix.ms:,.0f} ({ratio(agnix.ms, ours.ms)})"])
    table("Special cases", ["input", "memlint, ms", "findings", "agnix, ms"], rows)


def _size_of(folder: Path) -> str:
    files = len(list(folder.iterdir()))
    return f"{files:,} {'file' if files == 1 else 'files'}, {megabytes(folder):.3g} MB"
