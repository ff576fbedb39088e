"""What became of the files and folders that a project no longer has."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from memlint.repository.facts import Commit, Removal
from memlint.repository.moves import folder_move
from memlint.repository.names import Names
from memlint.repository.worktree import Worktree, parents

if TYPE_CHECKING:
    from memlint.repository.history import History

_MOST_MOVES = 8


class Removals:
    def __init__(self, history: History, worktree: Worktree, present: Names) -> None:
        self._history = history
        self._present = present
        uncommitted = dict.fromkeys([*history.staged_deletions, *sorted(worktree.deleted)])
        #: The newest deletion comes first.
        self._deleted: dict[str, Commit | None] = {**uncommitted, **history.log.deleted, **uncommitted}
        self._names = Names(self._deleted)

    def ending_in(self, name: str) -> list[str]:
        return [path for path in self._names.ending_in(name) if path not in self._present]

    def is_gone(self, path: str) -> bool:
        return path in self._names and path not in self._present

    def of(self, path: str) -> Removal | None:
        if not self.is_gone(path):
            return None
        commit = self._last_deletion(path)
        successor, certain = path, True
        for _ in range(_MOST_MOVES):
            successor, is_certain = self._step(successor)
            certain &= is_certain
            if successor in self._present:
                return Removal(path, commit, successor, certain)
            if successor not in self._names:
                break
        return Removal(path, commit, self._namesake(path, commit))

    def _last_deletion(self, path: str) -> Commit | None:
        return self._deleted[path if path in self._deleted else self._contents[path][0]]

    def _step(self, path: str) -> tuple[str, bool]:
        """Where the change that removed the path put it, or nothing."""
        commit = self._last_deletion(path)
        if commit and "A" not in self._history.log.touched(commit).values():
            return "", False
        moves = self._history.moves(commit)
        if path in self._deleted:
            successor, certain = moves.get(path, ("", False))
            return successor, certain and commit is not None and not self._was_replaced(successor, commit)
        files = sum(self._deleted[file] == commit for file in self._contents[path])
        return folder_move(path, moves, files) or "", False

    def _was_replaced(self, path: str, arrival: Commit) -> bool:
        """It has been deleted since, so the file that now has this name may be another."""
        deletion, log = self._deleted.get(path), self._history.log
        return bool(deletion and path in self._present and log.position(deletion) < log.position(arrival))

    def _namesake(self, path: str, commit: Commit | None) -> str | None:
        """The one file with the same name, if it came no earlier than this one went."""
        found, head = self._present.ending_in(path.rpartition("/")[2]), self._history.head
        if len(found) != 1 or path not in self._deleted or not head:
            return None
        came_with_it = commit and self._history.log.touched(commit).get(found[0]) == "A"
        return (
            found[0] if came_with_it or not self._history.objects.has((commit or head).id, found[0]) else None
        )

    @cached_property
    def _contents(self) -> dict[str, list[str]]:
        contents: defaultdict[str, list[str]] = defaultdict(list)
        for file in self._deleted:
            for folder in parents(file):
                contents[folder].append(file)
        return contents
