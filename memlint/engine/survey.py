"""Where all of a project's memory is, found once and kept up to date by looking at the folders' stamps."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from operator import attrgetter

from memlint.layouts import discover
from memlint.layouts.auto_memory import AutoMemory
from memlint.layouts.hosts import added_names
from memlint.layouts.kinds import is_side_file
from memlint.layouts.model import Context, Location, is_within
from memlint.layouts.resolver import Resolver
from memlint.layouts.roots import find_project, project_root
from memlint.state import is_settled

Stamp = tuple[int, int, int, int]
_stamp_of = attrgetter("st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")
#: Each name in a folder, and whether it is a link and whether a folder.
_Listing = set[tuple[str, bool, bool]]
_MOST_LOOSE_FOLDERS = 200


class _NoProjectError(Exception):
    """Ends the walk."""


class Survey:
    """The project's memory, and the user's own that an agent reads beside it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._locations: list[Location] = []
        self._folders: dict[str, tuple[Stamp | None, _Listing]] = {}
        self._importers: dict[str, Stamp | None] = {}
        self._starts: object = None

    def locations(self) -> list[Location]:
        context = self._context
        own = [*filter(os.path.exists, discover.users_own(context))]
        project, root = find_project(context.cwd, context), project_root(context.cwd, context)
        auto = AutoMemory(root, context).folder
        extra = [path for path in (*context.extra_paths, auto) if path and os.path.exists(path)]
        starts = own, project, extra, added_names(root, context)
        if starts != self._starts or not self._is_current():
            self._starts, self._folders = None, {}
            self._discover([], own) if project else self._discover_loose(own, extra)
            self._starts = starts
        return self._locations

    def other_names(self, path: str) -> list[str]:
        """The paths under which the survey lists this file, where it met the file under several."""
        return [one.path for one in self._locations if path in one.other_paths]

    def _discover_loose(self, own: list[str], extra: list[str]) -> None:
        """A folder that is no project may be far too large to walk, or hold other projects."""

        def entering(folder: str) -> None:
            self._watch(folder)
            if len(self._folders) > _MOST_LOOSE_FOLDERS or os.path.lexists(f"{folder}/.git"):
                raise _NoProjectError

        paths, context = [*own, *extra], self._context
        with suppress(_NoProjectError):
            if not is_within(os.path.realpath(context.home), os.path.realpath(context.cwd)):
                discover.discover([context.cwd], context, (), entering)
                paths.append(context.cwd)
        if context.cwd not in paths:
            self._folders = {}
        self._discover(paths, []) if paths else self._take([])

    def _discover(self, paths: list[str], also: list[str]) -> None:
        self._take(discover.discover(paths, self._context, also, self._watch)[0])

    def _take(self, locations: list[Location]) -> None:
        self._locations = locations
        importers = (one.path for one in self._locations if one.store.is_instructions)
        self._importers = {path: settled_stamp(path) for path in importers}

    def _watch(self, folder: str) -> None:
        self._folders[folder] = settled_stamp(folder), _listing(folder)

    def _is_current(self) -> bool:
        if any(not stamp or settled_stamp(path) != stamp for path, stamp in self._importers.items()):
            return False
        for folder, (stamp, old) in self._folders.items():
            if not stamp or settled_stamp(folder) != stamp:
                self._watch(folder)
                if not self._take_in(folder, old, self._folders[folder][1]):
                    self._starts = None
                    return False
        return True

    def _take_in(self, folder: str, old: _Listing, new: _Listing) -> bool:
        """Notes that come and go in a host's own store need no new walk. False for any other change."""
        if old == new:
            return True
        stores = (one.store for one in self._locations if one.store.folder)
        store = next((store for store in stores if is_within(folder, store.root)), None)
        are_notes = all(name.endswith(".md") and not any(kind) for name, *kind in old ^ new)
        if not store or not are_notes or self._context.tracked:
            return False
        gone, added = ({os.path.join(folder, name) for name, *_ in names} for names in (old - new, new - old))
        if any(one.other_paths and gone & {one.path, *one.other_paths} for one in self._locations):
            return False
        found = discover.wanted([*filter(None, map(Resolver(self._context).locate, added))], self._context)
        kept = (one for one in self._locations if one.path not in gone and one.path not in added)
        self._locations = sorted([*kept, *found], key=attrgetter("path"))
        return True


def _listing(folder: str) -> _Listing:
    try:
        with os.scandir(folder) as scan:
            return {(one.name, one.is_symlink(), one.is_dir()) for one in scan if not is_side_file(one.name)}
    except OSError:
        return set()


def are_unchanged(paths: list[str], stamps: list[Stamp | None]) -> bool:
    try:
        return [*map(_stamp_of, map(os.stat, paths))] == stamps
    except (OSError, ValueError):
        return False


def settled_stamp(path: str, known: Stamp | None = None) -> Stamp | None:
    """What changes when a file or a folder's listing does. None while a further change could go unseen."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    stamp: Stamp = _stamp_of(status)
    if stamp == known:
        return stamp
    return stamp if is_settled(max(status.st_ctime_ns, status.st_mtime_ns), time.time_ns()) else None
