"""Installs the plugin's copy of memlint, with the pinned dependencies, into DATA/venv: set_up.py ROOT DATA"""

import os
import sqlite3
import subprocess
import sys
import venv
from pathlib import Path

PATIENCE_SECONDS = 600


def set_up(root: str, data: Path) -> None:
    ready = data / "ready"
    python = data / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if python.exists() and ready.exists() and ready.read_bytes() == os.fsencode(f"{root}\n"):
        return
    ready.unlink(missing_ok=True)
    venv.create(data / "venv", clear=True, with_pip=True, symlinks=os.name != "nt")
    pip = [str(python), "-I", "-m", "pip", "--disable-pip-version-check", "install", "--quiet"]
    # The newest google-re2 has no wheel for older systems, so pip picks the newest that has.
    pins = Path(root, "requirements.lock").read_text().splitlines(keepends=True)
    (data / "pins.txt").write_text("".join(pin for pin in pins if not pin.startswith("google-re2=")))
    # Claude Code gives the server 30 seconds to start, and compiling every module would take much of that.
    options = ["--no-compile", "--prefer-binary", "--constraint", str(data / "pins.txt")]
    subprocess.run([*pip, *options, ".[mcp]"], cwd=root, check=True)
    ready.write_bytes(os.fsencode(f"{root}\n"))


def main() -> None:
    root, data = sys.argv[1], Path(sys.argv[2])
    data.mkdir(parents=True, exist_ok=True)
    # The hook and the server start together. This lock works on every system, and ends with its process.
    lock = sqlite3.connect(data / "lock", timeout=PATIENCE_SECONDS)
    lock.execute("BEGIN EXCLUSIVE")
    set_up(root, data)


if __name__ == "__main__":
    main()
