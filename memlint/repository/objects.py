"""Reads git's objects through one process."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Mapping
from typing import TYPE_CHECKING

from memlint.repository.git import start

if TYPE_CHECKING:
    from subprocess import Popen


class Objects:
    def __init__(self, folder: str, environ: Mapping[str, str]) -> None:
        self._folder = folder
        self._environ = environ
        self._process: Popen[bytes] | None = None
        self._lock = threading.Lock()

    def read(self, name: str) -> bytes | None:
        """The content of an object id or of `commit:path`, or None where git lacks it."""
        if "\n" in name:
            return None
        with self._lock:
            try:
                return self._request(name)
            except (OSError, ValueError):
                # git gives up on a blob that a partial clone lacks. The next request starts it again.
                self._process = None
                return None

    def _request(self, name: str) -> bytes | None:
        if self._process is None:
            self._process = start(self._folder, self._environ, "cat-file", "--batch")
            weakref.finalize(self, self._process.communicate)
        requests, replies = self._process.stdin, self._process.stdout
        assert requests and replies
        requests.raw.write(name.encode(errors="surrogateescape") + b"\n")  # type: ignore[attr-defined]
        header = replies.readline()
        if header.endswith((b" missing\n", b" ambiguous\n")):
            return None
        return replies.read(int(header.rpartition(b" ")[2]) + 1)[:-1]
