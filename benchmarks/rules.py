"""The time of each rule, on the given files and on ten times as much distinct text."""

import re

from benchmarks.inputs import flat_folder, megabytes
from benchmarks.timing import Bench, ratio, table

_ROUNDS = 3


def run(bench: Bench) -> None:
    count = len(bench.texts.originals)
    folders = []
    for files in (count, 10 * count):
        project = bench.scratch / f"rules-{files}"
        flat_folder(project / ".dsh" / "memory", bench.texts, files)
        # Without source code, `stale-path` has nothing to do.
        (project / "src").mkdir()
        folders.append(project)
    best: list[dict[str, float]] = [{}, {}]
    for _ in range(_ROUNDS):
        for folder, times in zip(folders, best, strict=True):
            output = bench.once(
                bench.memlint(folder, "check", "--no-cache", "-qq", "--durations", "0")
            ).output
            for ms, rule in re.findall(r"([\d.]+) ms  (\S+)", output):
                times[rule] = min(float(ms), times.get(rule, float("inf")))
    small, large = best
    rows = [
        [rule, small[rule], large[rule], ratio(large[rule], small[rule]) if small[rule] >= 1 else ""]
        for rule in sorted(small, key=large.__getitem__, reverse=True)
    ]
    table("Each rule", ["ms", *(f"{megabytes(folder):.1f} MB" for folder in folders), "growth"], rows)
