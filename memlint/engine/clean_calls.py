"""Skips a call of a built-in rule that found nothing in the very same inputs earlier today.

A call that found something is always made again, so no finding is ever kept, or comes from the cache.
"""

import time
from collections.abc import Sequence
from functools import cache

from memlint.engine.digests import Digests, Secretless, digest, digest_of
from memlint.engine.inputs import MemoryFile, Store
from memlint.engine.plan import ActiveRule
from memlint.engine.run import Call, Run
from memlint.layouts.model import Context
from memlint.repository.state import State


class CleanCalls:
    """Answers the calls that the cache knows to be clean. After the run, `keep` adds the new ones."""

    def __init__(self, calls: Sequence[Call], run: Run, context: Context) -> None:
        self._run = run
        self._digests = Digests(context, "clean", time.strftime("%F"))
        self._secretless = Secretless(dict.fromkeys(file for call in calls for file in call.files), context)
        self._file, self._store, self._rule = cache(_of_file), cache(self._of_store), cache(_of_rule)
        self._state = cache(lambda repo: State(repo, context))
        self._calls = {call: self._of_inputs(call) for call in calls if call.rule.is_cached}
        for call in self._calls:
            if self._key(call) in self._digests:
                run.answers[call] = []

    def keep(self) -> None:
        clean = [call for call in self._calls if self._run.answers.get(call) == []]
        for repo in {call.repo for call in clean if call.repo}:
            self._state(repo).keep()
        self._digests.add([*filter(None, map(self._key, clean))])
        self._secretless.keep()

    def _key(self, call: Call) -> bytes:
        """The call's key in the cache. It is empty where the repository's state has no digest."""
        if not call.repo:
            return self._calls[call]
        state = self._state(call.repo).digest
        return state and digest(self._calls[call], state)

    def _of_inputs(self, call: Call) -> bytes:
        store = self._store(call.store) if "store" in call.rule.inputs else b""
        return digest(self._rule(call.rule), store, *map(self._file, call.files))

    def _of_store(self, store: Store) -> bytes:
        groups = store.checked, store.others, store.instructions, store.peers
        return digest(*(digest(*map(self._file, files)) for files in groups))


def _of_rule(rule: ActiveRule) -> bytes:
    return ascii((rule.id, vars(rule.rule))).encode()


def _of_file(file: MemoryFile) -> bytes:
    own = [getattr(file.location, name) for name in file.location.__slots__ if name != "store"]
    store = [
        sorted(value) if isinstance(value, frozenset) else value
        for name, value in vars(file.location.store).items()
        if name != "resolved"
    ]
    return digest(digest_of(file), ascii((own, store, file.was_read)).encode())
