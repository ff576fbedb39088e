"""What hooks keep between calls, in the user's own state folder.

Each change is one atomic step of the file system, so parallel hooks need no lock. Callers redact.
"""

from __future__ import annotations

import json
import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

COUNTERS = ("route", "bash", "digest", "subagent")
_DAY = 24 * 60 * 60
#: Seconds after its last change for which a folder of each kind is kept.
_LIFETIMES = {"conversations": 7 * _DAY, "counters": 180 * _DAY}
_LONGEST_NAME = 80


def state_folder(environ: Mapping[str, str], home: str) -> str:
    named = environ.get("XDG_STATE_HOME") or (environ.get("LOCALAPPDATA") if os.name == "nt" else "")
    base = named if named and os.path.isabs(named) else os.path.join(home, ".local", "state")
    return os.path.join(base, "memlint")


class Conversation:
    """The notes about one conversation."""

    def __init__(self, environ: Mapping[str, str], home: str, identifier: str) -> None:
        # Hosts' own ids are safe as names, which saves them the import of hashlib.
        is_plain = len(identifier) <= _LONGEST_NAME and identifier.replace("-", "").isalnum()
        name = identifier if is_plain and identifier.isascii() else _hashed(identifier)
        self.folder = os.path.join(state_folder(environ, home), "conversations", name)

    def read(self, name: str) -> Any:
        """A note, or None where it is missing or damaged."""
        try:
            with open(os.path.join(self.folder, name), "rb") as file:
                return json.loads(file.read())
        except (OSError, ValueError):
            return None

    def write(self, name: str, value: object) -> None:
        path = os.path.join(self.folder, name)
        draft = f"{path}.{os.urandom(6).hex()}"
        with open(_open_private(draft, os.O_EXCL), "wb") as file:
            file.write(json.dumps(value, separators=(",", ":")).encode())
        os.replace(draft, path)

    def claim(self, *key: str) -> bool:
        """True for the first caller with this key, and for no other."""
        try:
            os.close(_open_private(os.path.join(self.folder, _hashed("\0".join(key))), os.O_EXCL))
        except FileExistsError:
            return False
        return True

    def create(self) -> None:
        _make_private_folder(self.folder)


def count(environ: Mapping[str, str], home: str, project: str, name: str) -> None:
    """Add one. A counter is the size of a file, because appending is atomic."""
    folder = _counter_folder(environ, home, project)
    with open(_open_private(os.path.join(folder, name), os.O_APPEND), "ab") as file:
        file.write(b".")
    os.utime(folder)


def read_counters(environ: Mapping[str, str], home: str, project: str) -> dict[str, int]:
    """How often each hook has acted in the project with this root."""
    folder = _counter_folder(environ, home, project)
    paths = {name: os.path.join(folder, name) for name in COUNTERS}
    return {name: os.path.getsize(path) if os.path.isfile(path) else 0 for name, path in paths.items()}


def prune(environ: Mapping[str, str], home: str) -> None:
    """Forget conversations and projects that have long been idle."""
    for kind, lifetime in _LIFETIMES.items():
        for path in _idle_folders(os.path.join(state_folder(environ, home), kind), time.time() - lifetime):
            from shutil import rmtree

            rmtree(path, ignore_errors=True)


def _idle_folders(parent: str, since: float) -> list[str]:
    try:
        with os.scandir(parent) as entries:
            return [entry.path for entry in entries if entry.stat().st_mtime < since]
    except (FileNotFoundError, NotADirectoryError):
        # Nothing is kept yet, or another hook is pruning.
        return []


def _counter_folder(environ: Mapping[str, str], home: str, project: str) -> str:
    return os.path.join(state_folder(environ, home), "counters", _hashed(os.path.realpath(project)))


def _open_private(path: str, flags: int) -> int:
    _make_private_folder(os.path.dirname(path))
    return os.open(path, os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0) | flags, 0o600)


def _make_private_folder(path: str) -> None:
    # `os.makedirs` gives its mode to the last folder only.
    if not os.path.lexists(path):
        _make_private_folder(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def _hashed(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:24]
