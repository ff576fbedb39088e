"""A Session's files: those on disk, each kept parsed while it is unchanged, and drafts laid over them."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import partial
from typing import Any

from memlint.engine.inputs import MemoryFile, Store, Write, WriteMode
from memlint.errors import UnreadableError
from memlint.layouts import discover
from memlint.layouts.aliases import distinct, file_id
from memlint.layouts.fence import escape
from memlint.layouts.model import Context, Location, StoreLocation
from memlint.layouts.roots import find_project
from memlint.reading import check_size, decode, read_text, within_line_limit

# Two changes within one tick of the file system's clock look alike, so a fresh file is read again.
_FINE_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000

_Stamp = tuple[int, int, int, int]


class _StoredFile(MemoryFile):
    """It is read when its text is first asked for. Most writes need no log or archive."""

    def __init__(self, location: Location, context: Context) -> None:
        super().__init__("", location, context)
        del self.raw, self.text, self.problem, self.escape

    def __getattr__(self, name: str) -> Any:
        if name not in ("raw", "text", "problem", "escape"):
            raise AttributeError(name)
        vars(self).update(vars(_opened(self.location, self.context, partial(read_text, self.path))))
        return vars(self)[name]


class Files:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._drafts: dict[str, MemoryFile] = {}
        self._known: dict[str, tuple[_Stamp | None, MemoryFile]] = {}
        self._listings: dict[str, tuple[dict[str, _Stamp | None], list[Location]]] = {}

    def with_drafts(self, drafts: Iterable[MemoryFile]) -> Files:
        view = copy(self)
        view._drafts = self._drafts | {draft.path: draft for draft in drafts}
        return view

    def load(self, location: Location) -> MemoryFile:
        """The file as it is now. One that cannot or may not be read is empty, and says why."""
        if draft := self._drafts.get(location.path):
            return draft
        stamp = _settled_stamp(location.path)
        known_stamp, known = self._known.get(location.path, (None, None))
        if known and (known.location.store.root, known.kind) != (location.store.root, location.kind):
            known = None
        if known and stamp and stamp == known_stamp:
            return known
        file: MemoryFile = _StoredFile(location, self.context)
        if known and "text" in vars(known) and known.was_read and file.was_read and known.raw == file.raw:
            file = known
        self._known[location.path] = (stamp, file)
        return file

    def load_or_empty(self, location: Location) -> MemoryFile:
        """As `load`, but a file that does not exist yet is simply empty."""
        exists = location.path in self._drafts or os.path.lexists(location.path)
        return self.load(location) if exists else self.draft(location, "")

    def draft(self, location: Location, content: str) -> MemoryFile:
        """The file as it would be read after `content` was written to it."""

        def read() -> str:
            check_size(len(data := content.encode(errors="surrogatepass")))
            return within_line_limit(decode(data))

        return _opened(location, self.context, read)

    def write_of(self, location: Location, content: str, mode: WriteMode = "replace") -> Write:
        """The write that would give the file this content. It is for `Session.judge`, and is not made."""
        return Write(self.load_or_empty(location), self.draft(location, content), mode)

    def stores(self, paths: Sequence[str] = (), also: Sequence[str] = ()) -> list[Store]:
        selected, around = map(_by_store, discover.discover(paths, self.context, also))
        return [self._store([*map(self.load, own)], around[key].copy) for key, own in selected.items()]

    def store_around(self, file: MemoryFile) -> Store:
        """The store as it would be with `file` in it."""
        store = file.location.store
        drafts = [draft.location for draft in self._drafts.values() if draft.location.store.key == store.key]
        return self._store([file], lambda: [*self.members(store), *drafts] if store.has_members else [])

    def everything(self) -> list[MemoryFile]:
        """The project's memory, and the user's own that an agent reads beside it."""
        own = [*filter(os.path.exists, discover.users_own(self.context))]
        # A folder that is no project may be far too large to walk.
        is_project = find_project(self.context.cwd, self.context)
        stores = self.stores(also=own) if is_project else self.stores(own) if own else []
        return [*(file for store in stores for file in store.checked), *self._drafts.values()]

    def members(self, store: StoreLocation) -> list[Location]:
        """Listed again only when one of the store's folders has changed."""
        stamps, locations = self._listings.get(store.root, ({}, []))
        if not stamps or any(not old or _settled_stamp(folder) != old for folder, old in stamps.items()):
            stamps = {}
            locations = discover.members(
                store, self.context, lambda path: stamps.update({path: _settled_stamp(path)})
            )
            self._listings[store.root] = stamps, locations
        # Its links are resolved afresh.
        for location in locations:
            location.store = store
        return locations

    def _store(self, checked: list[MemoryFile], members: Callable[[], list[Location]]) -> Store:
        store = checked[0].location.store
        return Store(
            store,
            checked,
            lambda: self._all_but(members(), checked),
            lambda: self._all_but(discover.instructions(store, self.context), checked),
            self.everything,
        )

    def _all_but(self, locations: list[Location], files: list[MemoryFile]) -> list[MemoryFile]:
        paths = {file.path for file in files}
        rest = distinct((one for one in locations if one.path not in paths), self.context)
        taken = {file_id(path) for path in paths} if rest else set()
        return [self.load(location) for location in rest if file_id(location.path) not in taken]


def _by_store(locations: list[Location]) -> dict[tuple[str, bool], list[Location]]:
    groups: dict[tuple[str, bool], list[Location]] = {}
    for location in locations:
        groups.setdefault(location.store.key, []).append(location)
    return groups


def _opened(location: Location, context: Context, read: Callable[[], str]) -> MemoryFile:
    reason, problem, raw = escape(location, context), None, ""
    try:
        raw = "" if reason else read()
    except UnreadableError as error:
        problem = error
    file = MemoryFile(raw, location, context)
    file.escape, file.problem = reason, problem
    return file


def _settled_stamp(path: str) -> _Stamp | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    changed = max(status.st_ctime_ns, status.st_mtime_ns)
    tick = _FINE_TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS
    if time.time_ns() - changed < tick:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
