"""Finds memory with no config: in a project, at given paths, and under HOME."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from memlint.errors import MemlintError
from memlint.layouts import catalogue
from memlint.layouts.aliases import distinct
from memlint.layouts.fence import escape
from memlint.layouts.imports import imported
from memlint.layouts.locate import Locator, holds, kind_of
from memlint.layouts.model import Context, Found, Location, Site, is_within, relative_to
from memlint.layouts.roots import dsh_home, user_folder
from memlint.layouts.walk import Walk, tracked_paths
from memlint.patterns import path_matcher
from memlint.reading import is_binary

_PATH = attrgetter("path")
_TOP_INSTRUCTIONS = (
    "AGENTS.md",
    "CLAUDE.md",
    ".claude/CLAUDE.md",
    "GEMINI.md",
    "PROJECT_CONTEXT.md",
    "CODEBUDDY.md",
)
_USER_FILE_FOLDERS = (".claude", ".codex", ".gemini", ".hermes", ".codebuddy", ".workbuddy")


def discover(paths: Sequence[str], context: Context, also: Sequence[str] = ()) -> list[Found]:
    """The stores at these paths or, with none, the project's. `also` are further files and folders."""
    locator = Locator(context)
    absolute = [_existing(path, context) for path in (*paths, *also)]
    folders = [path for path in absolute if os.path.isdir(path)]
    locator.sites.named.update(folders)
    named = [locator.locate_named(path) for path in absolute if path not in folders]
    walked = [location for folder in folders for location in _in_folder(folder, locator)]
    if not paths:
        walked += (*_of_project(locator), *imported(named, locator))
    if context.include_global and not context.tracked:
        walked += _of_user(locator)
    every = {location.path: location for location in (*_wanted(walked, context), *named)}
    stores: dict[tuple[str, bool], Found] = {}
    for location in sorted(distinct(every.values(), context), key=_PATH):
        site = location.site
        found = stores.setdefault((site.root, site.is_instructions), Found(site, [], []))
        found.selected.append(location)
    is_shared = len(every) > sum(len(found.selected) for found in stores.values())
    for found in stores.values():
        is_whole = not paths or any(is_within(found.site.root, folder) for folder in folders)
        # Its index may have been selected under a name in another store.
        own = [one for one in every.values() if one.site is found.site] if is_shared else found.selected
        found.members = own if is_whole else members(found.site, context)
    return list(stores.values())


def members(site: Site, context: Context, entering: Callable[[str], object] = str) -> list[Location]:
    """Every file of a store, without looking at anything else. `entering` hears of each folder first."""
    if site.is_instructions or (site.project is None and site.scope == "project"):
        return []
    found, waiting = [], [site.root]
    while waiting:
        entering(folder := waiting.pop())
        try:
            with os.scandir(folder) as scan:
                entries = list(scan)
        except OSError:
            continue
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                if holds(site, entry.path):
                    found.append(Location(entry.path, kind_of(entry.path, site), site.layout, site))
            elif _is_part_of(site, entry):
                waiting.append(entry.path)
    return sorted(_wanted(found, context), key=_PATH)


def instructions(site: Site, context: Context) -> list[Location]:
    """The instruction files at the top of the store's project."""
    if site.is_instructions or not site.project:
        return []
    paths = [path for name in _TOP_INSTRUCTIONS if os.path.isfile(path := f"{site.project}{os.sep}{name}")]
    own = Site(site.project, "generic", "project", site.project)
    own.is_instructions = True
    layouts = catalogue.INSTRUCTION_FILES
    found = [Location(path, "instructions", layouts[os.path.basename(path)], own) for path in paths]
    return _wanted(found, context)


def _is_part_of(site: Site, folder: os.DirEntry[str]) -> bool:
    if site.only_folders is not None and os.path.dirname(folder.path) == site.root:
        return folder.name in site.only_folders
    is_another_store = not site.folder and os.path.exists(os.path.join(folder.path, catalogue.INDEX))
    return not folder.name.startswith(".") and folder.name != "node_modules" and not is_another_store


def _existing(path: str, context: Context) -> str:
    absolute = os.path.normpath(os.path.join(context.cwd, path))
    if not path or not os.path.lexists(absolute):
        raise MemlintError(f"{path}: no such file or folder")
    return absolute


def _in_folder(folder: str, locator: Locator) -> list[Location]:
    context = locator.context
    if os.path.realpath(folder) == os.path.realpath(context.home) and not context.tracked:
        # HOME is no project, and far too large to walk.
        return [*Walk(locator).below(folder, deep=False), *_of_user(locator)]
    walk = Walk(locator, tracked_paths(folder, locator) if context.tracked else None)
    found = list(walk.below(folder))
    readable = [
        one for one in _wanted(found, context) if one.kind == "instructions" and not escape(one, context)
    ]
    return [*found, *(one for one in imported(readable, locator) if walk.is_wanted(one.path))]


def _of_project(locator: Locator) -> Iterator[Location]:
    context, project, auto = locator.context, locator.sites.project, locator.sites.auto_memory
    yield from _in_folder(project, locator)
    for path in context.extra_paths:
        if os.path.isdir(path):
            yield from _in_folder(path, locator)
        elif os.path.lexists(path):
            yield locator.locate_named(path)
    if (
        auto.folder
        and os.path.isdir(auto.folder)
        and not is_within(os.path.realpath(auto.folder), os.path.realpath(project))
    ):
        yield from _in_store(auto.folder, locator)


def _of_user(locator: Locator) -> Iterator[Location]:
    import glob

    context = locator.context
    for folder in (dsh_home(context), *(user_folder(name, context) for name in _USER_FILE_FOLDERS)):
        found = list(Walk(locator).below(folder, deep=False))
        yield from (*found, *imported(found, locator))
    roots = locator.sites.moved_stores()
    for pattern in (*catalogue.STORES, *catalogue.RULE_FOLDERS):
        fixed, star, rest = pattern.partition("/*")
        if pattern.startswith("."):
            roots += sorted(glob.glob(glob.escape(user_folder(fixed, context)) + star + rest))
    for root in {os.path.realpath(root): root for root in roots if os.path.isdir(root)}.values():
        yield from _in_store(root, locator)


def _in_store(root: str, locator: Locator) -> Iterable[Location]:
    index = locator.locate_named(os.path.join(root, catalogue.INDEX))
    if index.site.moved_out_by and escape(index, locator.context):
        return [index]
    return Walk(locator).below(root)


def _wanted(locations: list[Location], context: Context) -> list[Location]:
    """Without what config excludes, and without a store's images and databases."""
    locations = [one for one in locations if one.kind != "data" or not is_binary(one.path)]
    if not context.excludes:
        return locations
    is_excluded = path_matcher(tuple(context.excludes))
    return [
        location for location in locations if not is_excluded(relative_to(location.path, context.config_root))
    ]
