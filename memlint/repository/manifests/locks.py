"""The version that a lock file holds. They run to megabytes, so one package's entry is searched for."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from memlint.patterns import compile_pattern
from memlint.repository.manifests.model import Dependency

if TYPE_CHECKING:
    from memlint.repository.repository import Repository

_TOML = r'^name = "NAME"\s+version = "'
#: For each manifest, its lock files, and what stands in each before a package's version.
_LOCKS = {
    "package.json": {
        "package-lock.json": r'"node_modules/NAME": \{\s*"version": "',
        "pnpm-lock.yaml": r"^  '?/?NAME[@/]",
        "yarn.lock": r'^"?NAME@.*\n +version:? "?',
        "bun.lock": r'"NAME": \["NAME@',
    },
    "pyproject.toml": {"uv.lock": _TOML, "poetry.lock": _TOML, "pdm.lock": _TOML},
    "Cargo.toml": {"Cargo.lock": _TOML},
    "Gemfile": {"Gemfile.lock": r"^    NAME \("},
    "composer.json": {"composer.lock": r'"name": "NAME",\s*"version": "v?'},
    "pubspec.yaml": {"pubspec.lock": r'^  NAME:\s*\n(?:    .*\n)*?    version: "'},
}


class Locked(NamedTuple):
    version: str
    path: str
    line: int


def locked(repo: Repository, dependency: Dependency) -> Iterator[Locked]:
    """From the lock files beside the manifest and above it, where a workspace keeps its one."""
    folder, manifest = posixpath.split(dependency.path)
    parts = folder.split("/") if folder else []
    name = "[-_.]".join(map(re.escape, re.split(r"[-_.]", dependency.name)))
    for lock, lead in _LOCKS.get(manifest, {}).items():
        for path in ("/".join([*parts[:depth], lock]) for depth in range(len(parts), -1, -1)):
            if path in repo.files and not dependency.is_runtime:
                text = (repo.read(path) or "").encode()
                for match in compile_pattern(rf"(?mi){lead.replace('NAME', name)}(\d+(?:\.\d+)*)").finditer(
                    text
                ):
                    yield Locked(match[1].decode(), path, text.count(b"\n", 0, match.end()) + 1)
