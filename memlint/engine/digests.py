"""What is kept between runs: digests of the inputs in which nothing was found. No text is."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING

import memlint
from memlint.layouts.model import Context
from memlint.repository.cache import Cache
from memlint.state import stamp

if TYPE_CHECKING:
    from memlint.engine.inputs import MemoryFile

_SIZE = 16
_MOST = 200_000


def digest(*parts: bytes) -> bytes:
    return sha256(b"\0".join(parts)).digest()[:_SIZE]


def digest_of(file: MemoryFile) -> bytes:
    """It covers the file's stamp too, or a short password could be guessed from the digest by trial."""
    return digest(file.derived(_content), ascii(stamp(file.path)).encode())


def _content(file: MemoryFile) -> bytes:
    return digest(file.raw.encode(errors="surrogatepass"))


class Digests:
    """A project's set of digests. It starts empty again when `label` or memlint itself changes."""

    def __init__(self, context: Context, kind: str, label: str = "") -> None:
        self._cache = Cache(context.config_root, context)
        self._name = kind, f"{_program()} {label}"
        kept = self._cache.read(*self._name)
        self._known = dict.fromkeys(kept[start : start + _SIZE] for start in range(0, len(kept), _SIZE))

    def __contains__(self, one: bytes) -> bool:
        return one in self._known

    def add(self, digests: Collection[bytes]) -> None:
        if not all(one in self._known for one in digests):
            self._known = dict.fromkeys([*digests, *self._known][:_MOST])
            self._cache.keep(*self._name, b"".join(self._known))


class Secretless:
    """Spares the search for secrets in the files that held none last time."""

    def __init__(self, files: Iterable[MemoryFile], context: Context) -> None:
        self._digests = Digests(context, "secretless")
        self._files = {file: digest_of(file) for file in files}
        for file, one in self._files.items():
            if one in self._digests:
                file.secrets = []

    def keep(self) -> None:
        self._digests.add([one for file, one in self._files.items() if file.is_known_secretless])


@cache
def _program() -> str:
    """The version alone would miss an edited checkout, and a library that was upgraded."""
    libraries = [folder for folder in sys.path if folder.endswith("-packages")]
    return ascii([*map(stamp, libraries), *sorted(_modules(memlint.__path__[0]))])


def _modules(folder: str) -> Iterator[tuple[int, int]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".py"):
                yield entry.stat().st_size, entry.stat().st_mtime_ns
            elif entry.name != "__pycache__" and entry.is_dir():
                yield from _modules(entry.path)
