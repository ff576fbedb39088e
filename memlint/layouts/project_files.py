"""Which paths a project has, and which it once had. Git is asked only about a path that is missing."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property

from memlint.git import git
from memlint.layouts.catalogue import NOT_WALKED
from memlint.layouts.model import Context
from memlint.layouts.roots import git_root
from memlint.patterns import path_matcher

_NOT_SOURCE = NOT_WALKED | {
    "memory",
    "memories",
    "memory-bank",
    "topics",
    "tmp",
    "out",
    "coverage",
    "logs",
    "bin",
}
_RECENT_COMMITS = 200
_MOST_WALKED = 200_000


class ProjectFiles:
    def __init__(self, root: str, context: Context) -> None:
        self._root = root
        self._context = context

    @cached_property
    def has_source(self) -> bool:
        """A copy of the memory alone says nothing about the project's paths."""
        try:
            with os.scandir(self._root) as entries:
                return any(
                    entry.is_dir() and entry.name[0] != "." and entry.name not in _NOT_SOURCE
                    for entry in entries
                )
        except OSError:
            return False

    def lacks(self, name: str, folders: list[str]) -> bool:
        """It is not there, from the root or from any of these folders."""
        return not any(os.path.lexists(os.path.join(folder, name)) for folder in (self._root, *folders))

    def has_lost(self, name: str, folders: list[str]) -> bool:
        """Whether a missing path is this project's, and is not somewhere else in it."""
        first, *rest = name.split("/")
        if (
            first in _NOT_SOURCE
            or not NOT_WALKED.isdisjoint(rest)
            or first == ".."
            or (first[0] == "." and first != ".github")
        ):
            return False
        is_ours = not self.lacks(first, folders[:1]) and not os.path.isfile(os.path.join(self._root, first))
        if not is_ours and not ("." in rest[-1] and name in self._deleted if rest else False):
            return False
        return (
            not self._is_ignored(name) and not self._is_ignored(f"{name}/") and not self._is_elsewhere(name)
        )

    def _is_elsewhere(self, name: str) -> bool:
        """In a package of a monorepo, without its extension as imports name it, or as `module.member`."""
        stem = name.rpartition(".")[0] if "." in os.path.basename(name) else name
        is_member = stem != name and len(name) - len(stem) > 5
        endings = [f"/{name}\n", f"/{name}/", f"/{name}.", *([f"/{stem}/", f"/{stem}."] if is_member else [])]
        return any(ending in self._listing for ending in endings)

    @cached_property
    def _listing(self) -> str:
        listed = self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        if listed is not None:
            gone = set((self._git("ls-files", "-z", "--deleted") or "").split("\0"))
            return "".join(f"/{name}\n" for name in listed.split("\0") if name not in gone)
        names: list[str] = []
        for folder, subfolders, files in os.walk(self._root):
            subfolders[:] = [
                name for name in subfolders if name not in NOT_WALKED and len(names) < _MOST_WALKED
            ]
            names += [f"{folder[len(self._root) :]}/{name}\n" for name in files]
        return "".join(names).replace(os.sep, "/")

    @cached_property
    def _deleted(self) -> set[str]:
        options = ("--format=", "--name-status", "--no-renames", "--relative", "--no-show-signature")
        log = self._git("-c", "core.quotePath=false", "log", f"-{_RECENT_COMMITS}", *options) or ""
        return {line[2:] for line in log.split("\n") if line.startswith("D\t")}

    @cached_property
    def _is_ignored(self) -> Callable[[str], bool]:
        try:
            with open(os.path.join(self._root, ".gitignore"), encoding="utf-8-sig", errors="replace") as file:
                return path_matcher(tuple(file.read(1 << 20).splitlines()))
        except (OSError, ValueError):
            return lambda name: False

    def _git(self, *arguments: str) -> str | None:
        output = (
            git(self._root, self._context.environ, *arguments)
            if git_root(self._root, self._context)
            else None
        )
        return None if output is None else os.fsdecode(output)
