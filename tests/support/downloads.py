"""The live tests' own copies of the real hosts and tools, installed once into `.cache/live`."""

import fcntl
import subprocess
import sys
from functools import cache
from hashlib import sha256

from tests.support.workspace import OUTER_ENVIRON, REPOSITORY

CACHE = REPOSITORY / ".cache" / "live"


def _once(name, *commands):
    folder = CACHE / name.replace("/", "+")
    folder.mkdir(parents=True, exist_ok=True)
    # Test workers run in parallel.
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "installed").exists():
            for command in commands:
                subprocess.run(command, cwd=folder, env=OUTER_ENVIRON, check=True, stdout=subprocess.DEVNULL)
            (folder / "installed").touch()
    return folder


@cache
def npm(*packages):
    options = ("--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund")
    return _once(packages[0], ["npm", "install", *options, *packages]) / "node_modules"


@cache
def pip(requirement):
    install = ["venv/bin/python", "-m", "pip", "install", "--quiet", requirement]
    return _once(requirement, [sys.executable, "-m", "venv", "venv"], install) / "venv" / "bin"


@cache
def conda(requirement):
    create = ["micromamba", "create", "-q", "-y", "-p", "./env", "-c", "conda-forge", requirement]
    return _once(requirement, create) / "env" / "bin"


@cache
def own_wheels():
    """A folder with all that `pip install '.[mcp]'` needs, so that it runs with no network."""
    lock = REPOSITORY / "requirements.lock"
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--constraint", lock, "hatchling"]
    return _once(f"wheels-{sha256(lock.read_bytes()).hexdigest()[:12]}", [*download, f"{REPOSITORY}[mcp]"])
