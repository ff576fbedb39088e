"""What is kept between runs, in the user's cache folder. Losing one costs only time."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from typing import TypeVar

from memlint import __version__
from memlint.layouts.model import Context, is_within

_T = TypeVar("_T")

MOST_BYTES = 64 << 20
MOST_FILES = 500
_MOST_ANSWER_BYTES = 4 << 20


def cache_folder(context: Context) -> str:
    environ = context.environ
    named = environ.get("XDG_CACHE_HOME") or (environ.get("LOCALAPPDATA") if os.name == "nt" else "")
    base = named if named and os.path.isabs(named) else os.path.join(context.home, ".cache")
    return os.path.join(base, "memlint", "projects")


class Cache:
    """A few files for each project, one of them a table of small answers. Checksums show any damage."""

    def __init__(self, root: str, context: Context) -> None:
        self._folder = cache_folder(context)
        self._stem = os.path.join(self._folder, _digest((__version__, root)).decode())
        self._is_off = not context.cache or is_within(self._folder, root)

    def read(self, kind: str, label: str) -> bytes:
        """What `keep` last got for this kind, if it came with this label, or nothing."""
        with suppress(zlib.error):
            found, _, text = zlib.decompress(self._read(kind)).partition(b"\n")
            if found == _digest((self._stem, kind, label)):
                return text
        return b""

    def has(self, kind: str) -> bool:
        return not self._is_off and os.path.exists(f"{self._stem}.{kind}")

    def keep(self, kind: str, label: str, text: bytes) -> None:
        if self._is_off:
            return
        content = zlib.compress(_digest((self._stem, kind, label)) + b"\n" + text, 1)
        if len(content) <= MOST_BYTES // 4:
            draft = os.urandom(6).hex()
            with suppress(OSError):
                self._append(draft, content)
                os.replace(f"{self._stem}.{draft}", f"{self._stem}.{kind}")

    def answer(self, key: tuple[str, ...], compute: Callable[[], _T]) -> _T:
        """`compute()` as JSON gives it back, so that it is the same whether or not it was kept."""
        name = _digest(key)
        checksum, _, text = self._answers.get(name, b"").partition(b" ")
        if checksum != _checksum(name, text):
            text = json.dumps(compute(), separators=(",", ":")).encode()
            if text != b"null":
                self._answers[name] = b"%s %s" % (_checksum(name, text), text)
                with suppress(OSError):
                    self._append("answers", b"\n%s %s" % (name, self._answers[name]))
        value: _T = json.loads(text)
        return value

    @cached_property
    def _answers(self) -> dict[bytes, bytes]:
        table = self._read("answers")
        if len(table) > _MOST_ANSWER_BYTES:
            with suppress(OSError):
                os.unlink(f"{self._stem}.answers")
        return dict(line.partition(b" ")[::2] for line in table.split(b"\n"))

    def _read(self, kind: str) -> bytes:
        if self._is_off:
            return b""
        with suppress(OSError), open(f"{self._stem}.{kind}", "rb") as file:
            return file.read()
        return b""

    def _append(self, kind: str, content: bytes) -> None:
        """In one write, so that runs side by side need no lock."""
        if self._is_ready:
            with open(f"{self._stem}.{kind}", "ab", buffering=0) as file:
                file.write(content)

    @cached_property
    def _is_ready(self) -> bool:
        """Before a run's first write: make the folder, and keep only the newest files that fit."""
        if self._is_off:
            return False
        os.makedirs(self._folder, 0o700, exist_ok=True)
        with os.scandir(self._folder) as entries:
            files = sorted((-entry.stat().st_mtime, entry.stat().st_size, entry.path) for entry in entries)
        total = 0
        for count, (_, size, path) in enumerate(files, 1):
            total += size
            if total > MOST_BYTES or count > MOST_FILES:
                os.unlink(path)
        return True


def _digest(key: tuple[str, ...]) -> bytes:
    return sha256(ascii(key).encode()).hexdigest()[:32].encode()


def _checksum(name: bytes, text: bytes) -> bytes:
    return b"%x" % zlib.crc32(name + text)
