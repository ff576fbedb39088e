"""memlint and its peers, each installed into a virtual environment of its own under `.cache/bench`."""

import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
CACHE = REPOSITORY / ".cache" / "bench"


def install(name: str, *requirements: str) -> Path:
    """The folder of the environment's programs."""
    programs = CACHE / name / "bin"
    if not (done := CACHE / name / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", CACHE / name], check=True)
        _pip(programs, *requirements)
        done.touch()
    return programs


def install_memlint() -> Path:
    """As users have it: from a wheel, with its bytecode compiled."""
    programs = install("memlint", "--constraint", str(REPOSITORY / "requirements.lock"), f"{REPOSITORY}[mcp]")
    _pip(programs, "--force-reinstall", "--no-deps", str(REPOSITORY))
    # Python 3.11 puts setuptools into each environment, whose start-up hook would slow the empty interpreter.
    subprocess.run([programs / "pip", "uninstall", "--yes", "setuptools"], check=True, capture_output=True)
    return programs


def _pip(programs: Path, *arguments: str) -> None:
    done = subprocess.run([programs / "pip", "install", *arguments], capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
