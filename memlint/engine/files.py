"""A Session's files: those on disk, each kept parsed while it is unchanged, and drafts laid over them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cache, partial
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from memlint.engine.inputs import MemoryFile, Store, Write, WriteMode
from memlint.engine.survey import Stamp, Survey, are_unchanged, settled_stamp
from memlint.errors import UnreadableError
from memlint.layouts import discover
from memlint.layouts.aliases import distinct, file_id
from memlint.layouts.fence import escape
from memlint.layouts.model import Context, Location, StoreLocation
from memlint.layouts.peers import stores_of
from memlint.reading import check_size, decode, read_text, within_line_limit
from memlint.similarity.scope import lasting

if TYPE_CHECKING:
    from memlint.similarity.keyword_index import KeywordIndex

_ByStore = dict[tuple[str, bool], list[Location]]
_FilesByStore = dict[tuple[str, bool], dict[str, MemoryFile]]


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


class _Loaded:
    """All memory as it was last loaded."""

    def __init__(self) -> None:
        self.locations: list[Location] = []
        self.paths: list[str] = []
        self.stamps: list[Stamp | None] = []
        self.files: list[MemoryFile] = []


class Files:
    """With `keywords`, the first write pays for indexing all memory, and later ones look at little else."""

    def __init__(self, context: Context, keywords: KeywordIndex | None = None) -> None:
        self.context = context
        self._survey = Survey(context)
        self._last = _Loaded()
        self._keywords = keywords
        self._on_disk: Callable[[], list[MemoryFile]] = self._load_all
        self._grouped: Callable[[], _FilesByStore] = lambda: _grouped(self._load_all())
        self._indexed: Callable[[], KeywordIndex | None] = lambda: None
        self._surveyed: Callable[[], _FilesByStore] = dict
        self._drafts: dict[str, MemoryFile] = {}
        self._known: dict[str, tuple[Stamp | None, MemoryFile]] = {}
        self._listings: dict[str, tuple[dict[str, Stamp | None], list[Location]]] = {}

    def with_drafts(self, drafts: Iterable[MemoryFile]) -> Files:
        view = copy(self)
        view._drafts = self._drafts | {draft.path: draft for draft in drafts}
        return view

    def at_this_moment(self) -> Files:
        """A view that looks at all memory once, however often it is asked."""
        view = copy(self)
        view._on_disk = on_disk = cache(self._load_all)
        view._surveyed = view._grouped = cache(lambda: _grouped(on_disk()))
        view._indexed = cache(lambda: self._keywords and self._keywords.updated(lasting(on_disk())))
        return view

    def load(self, location: Location) -> MemoryFile:
        """The file as it is now. One that cannot or may not be read is empty, and says why."""
        if draft := self._drafts.get(location.path):
            return draft
        known_stamp, known = self._known.get(location.path, (None, None))
        stamp = settled_stamp(location.path, known_stamp)
        if known and (known.kind != location.kind or known.location.store.root != location.store.root):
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
        stores = []
        for key, own in selected.items():
            checked = [*map(self.load, own)]
            others = partial(self._all_but, around[key], checked)
            stores.append(self._store(checked, others, partial(self._peers, own[0].store, selected)))
        return stores

    def store_around(self, file: MemoryFile) -> Store:
        """The store as it would be with `file` in it."""
        store = file.location.store
        others, peers = partial(self._files_of, store, [file]), partial(self._peers, store, None)
        return self._store([file], others, peers, self._indexed)

    def everything(self) -> list[MemoryFile]:
        """The project's memory, and the user's own that an agent reads beside it."""
        return [*self._on_disk(), *self._drafts.values()]

    def members(self, store: StoreLocation) -> list[Location]:
        """Listed again only when one of the store's folders has changed."""
        stamps, locations = self._listings.get(store.root, ({}, []))
        if not stamps or any(not old or settled_stamp(folder) != old for folder, old in stamps.items()):
            stamps = {}
            locations = discover.members(
                store, self.context, lambda path: stamps.update({path: settled_stamp(path)})
            )
            self._listings[store.root] = stamps, locations
        # Its links are resolved afresh.
        for location in locations:
            location.store = store
        return locations

    def _load_all(self) -> list[MemoryFile]:
        locations, last = self._survey.locations(), self._last
        if locations is not last.locations or not are_unchanged(last.paths, last.stamps):
            on_disk = copy(self)
            on_disk._drafts = {}
            last.files = [*map(on_disk.load, locations)]
            last.locations, last.paths = locations, [location.path for location in locations]
            last.stamps = [self._known[path][0] for path in last.paths]
        return [self._drafts.get(file.path, file) for file in last.files] if self._drafts else last.files

    def _store(
        self,
        checked: list[MemoryFile],
        others: Callable[[], list[MemoryFile]],
        peers: Callable[[], list[MemoryFile]],
        keywords: Callable[[], KeywordIndex | None] = lambda: None,
    ) -> Store:
        store = checked[0].location.store

        def instructions() -> list[MemoryFile]:
            return self._all_but(discover.instructions(store, self.context), checked)

        return Store(store, checked, others, instructions, self.everything, peers, keywords)

    def _files_of(self, store: StoreLocation, but: list[MemoryFile]) -> list[MemoryFile]:
        if not store.has_members:
            return []
        drafts = [draft for draft in self._drafts.values() if draft.location.store.key == store.key]
        if not self._indexed():
            return self._all_but([*self.members(store), *(draft.location for draft in drafts)], but)
        # The survey has told files from their other names already.
        files = self._grouped().get(store.key, {}) | {draft.path: draft for draft in drafts}
        for file in but:
            for path in (file.path, *self._survey.other_names(file.path)):
                files.pop(path, None)
        return list(files.values())

    def _peers(self, store: StoreLocation, selected: _ByStore | None) -> list[MemoryFile]:
        """The files of the project's other stores. Of two `selected` ones, only the later compares."""
        if not store.project or (store.is_instructions and selected):
            return []
        # The hook has no time for a walk of the project, so it knows only the usual places.
        met = [own[0].store for own in (selected or {}).values()]
        met += (next(iter(own.values())).location.store for own in self._surveyed().values())
        own = (
            one for one in met if one.project == store.project and one.has_members and not one.is_instructions
        )
        usual = {one.key: one for one in stores_of(store.project, self.context)}
        peers = [*(usual | {one.key: one for one in own if one.key not in usual}).values()]
        keys = [peer.key for peer in peers]
        later = keys[keys.index(store.key) + 1 :] if store.key in keys else []
        checked = {one.path for key in later for one in (selected or {}).get(key, ())}
        files = (file for peer in peers if peer.key != store.key for file in self._files_of(peer, []))
        return [file for file in files if file.path not in checked]

    def _all_but(self, locations: list[Location], files: list[MemoryFile]) -> list[MemoryFile]:
        paths = {file.path for file in files}
        rest = distinct((one for one in locations if one.path not in paths), self.context)
        taken = {file_id(path) for path in paths} if rest else set()
        return [self.load(location) for location in rest if file_id(location.path) not in taken]


def _by_store(locations: list[Location]) -> _ByStore:
    groups: _ByStore = {}
    for location in locations:
        groups.setdefault(location.store.key, []).append(location)
    return groups


def _grouped(files: list[MemoryFile]) -> _FilesByStore:
    groups: _FilesByStore = {}
    for store, own in groupby(files, key=attrgetter("location.store")):
        groups.setdefault(store.key, {}).update({file.path: file for file in own})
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
