"""Which paths a project has, and which it once had. Git is asked only about a path that is missing."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import islice

from memlint.layouts.catalogue import NOT_WALKED
from memlint.layouts.model import Context, relative_to
from memlint.layouts.roots import git_root
from memlint.patterns import path_matcher
from memlint.repository.git import git

_NOT_SOURCE = NOT_WALKED.union("memory memories memory-bank topics tmp out coverage logs bin".split())
_RECENT_COMMITS = 200
_MOST_FOLDERS = 20_000


class Stopgap:
    def __init__(self, root: str, context: Context) -> None:
        self._root = root
        self._context = context
        self._exists, self._is_folder = cache(os.path.lexists), cache(os.path.isdir)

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

    def may_have_lost(self, name: str, folders: tuple[str, ...]) -> bool:
        """The path is this project's, and is not there, from the root or from any of these folders."""
        first, *rest = name.split("/")
        is_hidden = first[:1] in ("", ".") and first != ".github"
        if is_hidden or first in _NOT_SOURCE or not NOT_WALKED.isdisjoint(rest):
            return False
        is_a_file = bool(rest) and rest[-1].rpartition(".")[2].isalpha() and "." in rest[-1]
        has_folder = any(self._is_folder(f"{base}/{first}") for base in (self._root, *folders[:is_a_file]))
        if not has_folder and not is_a_file:
            return False
        if any(self._exists(f"{folder}/{name}") for folder in (self._root, *folders)):
            return False
        return has_folder or name in self._deleted

    def is_gone(self, name: str) -> bool:
        """Git does not ignore the missing path, and it is not somewhere else in the project."""
        return not (self._is_elsewhere(name) or self._is_ignored(name) or self._is_ignored(f"{name}/"))

    def _is_elsewhere(self, name: str) -> bool:
        """In a package of a monorepo, without its extension as imports name it, or as `module.member`."""
        stem = name.rpartition(".")[0] if "." in os.path.basename(name) else name
        is_member = stem != name and len(name) - len(stem) > 5
        return self._has_ending(name) or (is_member and self._has_ending(stem))

    def _has_ending(self, name: str) -> bool:
        folder, _, last = f"/{name}".rpartition("/")
        return any(f"/{parent}".endswith(folder) for parent in self._parents.get(last, ()))

    @cached_property
    def _parents(self) -> dict[str, set[str]]:
        """The folders that hold each name of a file or folder, also without its extensions."""
        parents: defaultdict[str, set[str]] = defaultdict(set)
        for path in self._listing():
            while path:
                path, _, name = path.rpartition("/")
                if path in parents[name]:
                    break
                for spelling in (name, name.partition(".")[0], name.rpartition(".")[0]):
                    parents[spelling].add(path)
        return parents

    def _listing(self) -> Iterator[str]:
        listed = self._git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
        if listed is not None:
            yield from set(listed.split("\0")).difference((self._git("ls-files", "-zd") or "").split("\0"))
            return
        for folder, subfolders, files in islice(os.walk(self._root), _MOST_FOLDERS):
            subfolders[:] = [name for name in subfolders if name not in NOT_WALKED]
            yield from (relative_to(os.path.join(folder, name), self._root) for name in files)

    @cached_property
    def _deleted(self) -> set[str]:
        options = ("--format=", "--name-status", "--no-renames", "--relative", "--no-show-signature")
        log = self._git("log", f"-{_RECENT_COMMITS}", *options) or ""
        return {line[2:] for line in log.split("\n") if line.startswith("D\t")}

    @cached_property
    def _is_ignored(self) -> Callable[[str], bool]:
        try:
            with open(os.path.join(self._root, ".gitignore"), encoding="utf-8-sig", errors="replace") as file:
                return path_matcher(tuple(file.read(1 << 20).splitlines()))
        except (OSError, ValueError, re.error):
            return lambda name: False

    def _git(self, *arguments: str) -> str | None:
        output = (
            git(self._root, self._context.environ, *arguments)
            if git_root(self._root, self._context)
            else None
        )
        return None if output is None else os.fsdecode(output)
