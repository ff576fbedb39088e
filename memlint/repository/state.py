"""A digest of all that rules can have learned from a repository. While it holds, so do their answers."""

import os
import time
from hashlib import sha256

from memlint.credentials import find_secrets
from memlint.layouts.model import Context
from memlint.repository.cache import Cache
from memlint.repository.repository import Repository
from memlint.repository.source import Source
from memlint.state import is_settled, stamp


class State:
    """The repository's `overview`, and the stamps of whatever else rules have looked at today.

    Make it before the rules run.
    """

    def __init__(self, repo: Repository, context: Context) -> None:
        self._repo = repo
        self._started = time.time_ns()
        self._cache, self._name = Cache(repo.root, context), ("watched", time.strftime("%F"))
        watched = os.fsdecode(self._cache.read(*self._name)).split("\0")
        self._stamps = {path: stamp(path) for path in watched if path}
        #: Empty where the state cannot be relied on.
        self.digest = self._digest()

    def keep(self) -> None:
        """Take in what this run has looked at, unless the name of a file holds a secret."""
        new = {*map(_nearest_existing, self._repo.looked_at)} - self._stamps.keys()
        if find_secrets("\n".join(new)):
            self.digest = b""
        elif new:
            self._stamps |= {path: stamp(path) for path in new}
            self._cache.keep(*self._name, os.fsencode("\0".join(self._stamps)))
            self.digest = self._digest()
        elif self.digest:
            self.digest = self._digest()

    def _digest(self) -> bytes:
        repo = self._repo
        if not self._stamps:
            return b"never asked"
        changes = [repo.derived(Source).last_change, *(max(one[2:]) for one in self._stamps.values() if one)]
        # A clone can gain the history that it lacks without any other change.
        if not is_settled(max(changes), self._started) or (repo.head and repo.history_problem):
            return b""
        return sha256(repo.overview + ascii(sorted(self._stamps.items())).encode()).digest()


def _nearest_existing(path: str) -> str:
    """A folder changes when something appears in it. A missing path is memory's text, and is not kept."""
    while not os.path.lexists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    return path
