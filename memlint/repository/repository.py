"""The project that memory is about. Paths are relative to its root, with `/`. Everything is lazy."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeVar

from memlint.documents import Span
from memlint.layouts.model import Context, relative_to
from memlint.repository.facts import Commit, Removal, Written
from memlint.repository.git import ask
from memlint.repository.objects import Objects
from memlint.repository.stopgap import Stopgap

_T = TypeVar("_T")
_R = TypeVar("_R")


class Repository(Stopgap):
    def __init__(self, root: str, context: Context) -> None:
        super().__init__(root, context)
        self.root = root
        self.progress: Callable[[str], None] = lambda doing: None
        self.history_problem: str | None = None
        self._objects = Objects(root, context.environ)
        self._derived: dict[Any, Any] = {}

    def git(self, *arguments: str, feed: bytes = b"") -> bytes | None:
        status, output, _ = ask(self.root, self._context.environ, *arguments, feed=feed)
        return output if status in (0, 1) else None

    def derived(self, compute: Callable[[Repository], _T]) -> _T:
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: _T = self._derived[compute]
        return result

    def cached(self, key: tuple[str, ...], compute: Callable[[], _T]) -> _T:
        return compute()

    def side_by_side(self, work: Callable[[_T], _R], items: Iterable[_T]) -> list[_R]:
        return [*map(work, items)]

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(self._listing()) - {""}

    def ending_in(self, name: str) -> list[str]:
        return sorted(path for path in self.files if f"/{path}".endswith(f"/{name}"))

    def exists(self, path: str) -> bool:
        return os.path.lexists(os.path.join(self.root, path))

    def is_ignored(self, path: str) -> bool:
        return self._is_ignored(path)

    def path_of(self, span: Span) -> str:
        return relative_to(span.document.path, self.root)

    def read(self, path: str, commit: Commit | None = None) -> str | None:
        if commit:
            content = self._objects.read(f"{commit.id}:./{path}")
            return None if content is None else content.decode("utf-8-sig", "replace")
        try:
            with open(os.path.join(self.root, path), encoding="utf-8-sig", errors="replace") as file:
                return file.read()
        except OSError:
            return None

    @cached_property
    def head(self) -> Commit | None:
        return next(iter(self._log("-1")), None)

    def changes(self, path: str) -> list[Commit]:
        return self._log("--", path)

    def removal(self, path: str) -> Removal | None:
        commits = self.changes(path)
        return Removal(path, commits[0]) if commits and not self.exists(path) else None

    def written(self, span: Span) -> Written | None:
        path = self.path_of(span)
        if ("blame", path) not in self._derived:
            lines: defaultdict[str, Commit | None] = defaultdict(lambda: None)
            commit = Commit("", 0)
            for line in (self.git("blame", "-w", "--line-porcelain", "HEAD", "--", path) or b"").split(b"\n"):
                text = line.decode(errors="replace")
                if text.startswith("\t"):
                    lines[text.strip()] = commit
                elif text.startswith("committer-time "):
                    commit = commit._replace(time=int(text[15:]))
                elif text.find(" ") == 40:
                    commit = Commit(text[:40], 0)
            self._derived["blame", path] = lines
        if found := self._derived["blame", path][span.document.lines[span.line - 1].strip()]:
            return Written(found, True)
        return self.head and Written(self.head, False)

    def _log(self, *arguments: str) -> list[Commit]:
        lines = (self.git("log", "--format=%H %ct", *arguments) or b"").decode().splitlines()
        return [Commit(line.split()[0], int(line.split()[1])) for line in lines]
