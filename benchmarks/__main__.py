"""Install memlint and its peers, time them on text from FOLDER, and print the tables."""

import argparse
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.inputs import Texts
from benchmarks.timing import Bench
from benchmarks.tools import install_memlint

SUITES = ("targets", "peers", "rules", "hooks", "store", "claude-mem")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/dev.py bench", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="real memory files, at any depth")
    parser.add_argument("clones", type=Path, nargs="?", metavar="CLONES", help="a folder of git repositories")
    parser.add_argument("--only", action="append", choices=SUITES, help="run this suite alone")
    parser.add_argument("--runs", type=int, default=15, help="rounds of a quick command (default: 15)")
    args = parser.parse_args()
    texts = Texts(args.folder)
    print(f"Python {platform.python_version()}, {platform.system()}, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch).resolve(), install_memlint(), texts, args.runs, args.clones)
        for suite in args.only or SUITES:
            import_module(f"benchmarks.{suite.replace('-', '_')}").run(bench)


main()
