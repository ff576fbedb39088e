#!/usr/bin/env python3
"""Set up .venv from the lock file if need be, then run a task in it.

python3 scripts/dev.py example        check the example store
python3 scripts/dev.py test [ARG...]  run the tests
python3 scripts/dev.py bench FOLDER   time memlint beside its peers
python3 scripts/dev.py run CMD...     run any installed tool
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
TASKS = {
    "example": ["memlint", "check", "example"],
    "test": ["pytest", "-n", "auto"],
    "bench": ["python", "-m", "benchmarks"],
    "run": [],
}


def set_up() -> None:
    inputs = b"".join((ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml"))
    wanted, stamp = hashlib.sha256(inputs).hexdigest(), VENV / "installed.sha256"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Setting up .venv ...", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [str(TOOLS / "python"), "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
    subprocess.run([*pip, "--requirement", "requirements.lock", "--editable", "."], cwd=ROOT, check=True)
    stamp.write_text(wanted)


def main() -> int:
    task, *arguments = sys.argv[1:] or [""]
    if task not in TASKS or not (TASKS[task] or arguments):
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit("memlint needs Python 3.11 or newer.")
    set_up()
    tool, *rest = [*TASKS[task], *arguments]
    return subprocess.run([str(TOOLS / tool), *rest], cwd=ROOT).returncode


if __name__ == "__main__":
    sys.exit(main())
