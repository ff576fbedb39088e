"""Reads files into stores, and keeps each parsed file for as long as it is unchanged on disk."""

from __future__ import annotations

import os
import time
from functools import partial
from typing import Any

from memlint.engine.files import MemoryFile, Store
from memlint.errors import UnreadableError
from memlint.layouts import discover
from memlint.layouts.aliases import distinct, file_id
from memlint.layouts.catalogue import DSH_STORE, INSTRUCTION_FILES
from memlint.layouts.dsh_store import dsh_project, dsh_root
from memlint.layouts.fence import escape
from memlint.layouts.model import Context, Found, Location, Site
from memlint.layouts.roots import nearest, user_instructions
from memlint.reading import read_text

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
        vars(self).update(vars(_read(self.location, self.context)))
        return vars(self)[name]


class Loader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._known: dict[str, tuple[_Stamp | None, MemoryFile]] = {}
        self._listings: dict[str, tuple[dict[str, _Stamp | None], list[Location]]] = {}

    def load(self, location: Location, lazily: bool = False) -> MemoryFile:
        """The file as it is now. One that cannot or may not be read comes back empty, with the reason."""
        stamp = _settled_stamp(location.path)
        known_stamp, known = self._known.get(location.path, (None, None))
        if known and (known.location.site.root, known.kind) != (location.site.root, location.kind):
            known = None
        if known and stamp and stamp == known_stamp:
            return known
        file = (_StoredFile if lazily and not known else _read)(location, self.context)
        if known and known.is_loaded and known.was_read and file.was_read and known.raw == file.raw:
            file = known
        self._known[location.path] = (stamp, file)
        return file

    def load_or_empty(self, location: Location) -> MemoryFile:
        """As `load`, but a file that does not exist yet is simply empty."""
        return self.load(location) if os.path.lexists(location.path) else self.draft(location, "")

    def draft(self, location: Location, raw: str) -> MemoryFile:
        """The file as it would be with this content."""
        file = MemoryFile(raw, location, self.context)
        file.escape = escape(location, self.context)
        return file

    def store(self, found: Found) -> Store:
        checked = [self.load(location) for location in found.selected]
        return self._store(found, checked)

    def store_around(self, file: MemoryFile) -> Store:
        """The store as it would be with `file` in it."""

        def others() -> list[MemoryFile]:
            return self._all_but(self._members(file.location.site), [file])

        return Store(
            file.location.site,
            [file],
            others,
            partial(self._instructions, file.location, [file]),
            self.everything,
        )

    def everything(self) -> list[MemoryFile]:
        """The project's memory, and the user's own that an agent reads beside it."""
        context = self.context
        stores = (dsh_root(dsh_project(context), context), dsh_root(None, context))
        own = [*filter(os.path.exists, [*stores, *user_instructions(context)])]
        # A folder that is no project may be far too large to walk.
        is_project = nearest(context.cwd, (".git", ".claude", DSH_STORE, *INSTRUCTION_FILES), context)
        found = discover.discover([], context) if is_project else []
        found += discover.discover(own, context) if own and not context.tracked else []
        return [self.load(location) for one in found for location in one.selected]

    def _members(self, site: Site) -> list[Location]:
        """Listed again only when one of the store's folders has changed."""
        stamps, locations = self._listings.get(site.root, ({}, []))
        if not stamps or any(
            not stamp or _settled_stamp(folder) != stamp for folder, stamp in stamps.items()
        ):
            stamps = {}
            locations = discover.members(
                site, self.context, lambda path: stamps.update({path: _settled_stamp(path)})
            )
            self._listings[site.root] = stamps, locations
        # Its links are resolved afresh.
        for location in locations:
            location.site = site
        return locations

    def _store(self, found: Found, checked: list[MemoryFile]) -> Store:
        others = partial(self._all_but, found.members, checked)
        return Store(
            found.site,
            checked,
            others,
            partial(self._instructions, found.selected[0], checked),
            self.everything,
        )

    def _instructions(self, location: Location, checked: list[MemoryFile]) -> list[MemoryFile]:
        return self._all_but(discover.instructions(location.site, self.context), checked)

    def _all_but(self, locations: list[Location], files: list[MemoryFile]) -> list[MemoryFile]:
        paths = {file.path for file in files}
        rest = distinct((one for one in locations if one.path not in paths), self.context)
        taken = {file_id(path) for path in paths} if rest else set()
        return [self.load(location, lazily=True) for location in rest if file_id(location.path) not in taken]


def _read(location: Location, context: Context) -> MemoryFile:
    reason, problem, raw = escape(location, context), None, ""
    if reason is None:
        try:
            raw = read_text(location.path)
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
