"""Whether a path is memory, and of which kind. The hook asks on every write, so this imports little."""

from __future__ import annotations

import os

from memlint.layouts import catalogue
from memlint.layouts.aliases import file_id, other_names, usual_places
from memlint.layouts.catalogue import INDEX, INSTRUCTION_FILES, MARKDOWN, PERSONA_FILES
from memlint.layouts.fence import escape
from memlint.layouts.hosts import added_names
from memlint.layouts.imports import imported
from memlint.layouts.model import Context, Location, Site, is_within, relative_to
from memlint.layouts.sites import Sites

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from memlint.layouts.model import Kind

_LOG_FOLDERS = ("logs", "daily", "journal", "sessions", "rollout_summaries")


def locate(path: str, context: Context, known: Iterable[str] = ()) -> Location | None:
    """The memory file that this absolute path is, or would be, under any name. Excludes are not applied.

    `known` are paths of memory that lies in no usual place, such as a subfolder's instruction file.
    """
    return Locator(context).by_any_name(path, known)


def locate_named(path: str, context: Context) -> Location:
    """As `locate`, for a file that the user says is memory."""
    return Locator(context).locate_named(os.path.normpath(path))


def kind_of(path: str, site: Site) -> Kind:
    folder, _, name = path.rpartition(os.sep)
    folded = name.lower()
    if folded == "memory.md":
        return "index"
    if not folded.endswith(MARKDOWN):
        is_routes = folded == catalogue.ROUTES and folder == site.root
        is_data = folded.endswith((".tsv", ".json")) or (holds(site, path) and not folded.endswith(".txt"))
        return "routes" if is_routes else "data" if is_data else "topic"
    if log_date(name) or (folder != site.root and folder.rpartition(os.sep)[2] in _LOG_FOLDERS):
        return "log"
    return "persona" if name in PERSONA_FILES else "instructions" if name in INSTRUCTION_FILES else "topic"


def log_date(name: str) -> str | None:
    """The date that a daily log's name opens with, as YYYY-MM-DD."""
    digits = name[:4] + name[5:7] + name[8:10]
    if len(digits) == 8 and digits.isdecimal() and name[4] == name[7] and name[4] in "-_.":
        return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"
    return None


class Locator:
    """Locates many paths, and looks at each folder once."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.sites = Sites(context)
        self._stores: dict[str, Site | None] = {}
        self._instruction_files: dict[str, str] | None = None

    def locate(self, path: str) -> Location | None:
        if is_side_file(path):
            return None
        found = self._by_convention(path) or self._by_config(path)
        return found and self._pinned(found)

    def by_any_name(self, path: str, known: Iterable[str] = ()) -> Location | None:
        """A store's rules are the stricter ones, so a name in a store wins over an instruction file's."""
        found, real = self.locate(path), os.path.realpath(path)
        if found and (not found.site.is_instructions or escape(found, self.context)):
            return found
        places = list(dict.fromkeys([*usual_places(path, self.sites), *known]))
        others = [name for name in (real, *other_names(path, places)) if name != path]
        names = [*filter(None, [found, *map(self.locate, others)])]
        return (
            min(names, key=lambda name: name.site.is_instructions) if names else self._as_import(path, places)
        )

    def _as_import(self, path: str, places: list[str]) -> Location | None:
        names = (
            place
            for place in places
            if os.path.basename(place) in INSTRUCTION_FILES or f"{os.sep}rules{os.sep}" in place
        )
        sources, wanted = [*filter(None, map(self.locate, filter(os.path.isfile, names)))], file_id(path)

        def find(parse: bool) -> Location | None:
            return next(
                (one for one in imported(sources, self, parse=parse) if file_id(one.path) == wanted), None
            )

        return find(parse=False) and find(parse=True)

    def locate_named(self, path: str) -> Location:
        if found := self.locate(path) or self.by_any_name(path):
            return found
        folder = os.path.dirname(path)
        site = self.store_of(folder)
        if not site or site.only_folders is not None:
            site = Site(folder, "generic", "project", None)
        return self._pinned(Location(path, kind_of(path, site), site.layout, site))

    def store_of(self, folder: str) -> Site | None:
        if folder not in self._stores:
            self._stores[folder] = self.sites.native(folder) or self.sites.generic(folder)
        return self._stores[folder]

    @property
    def instruction_files(self) -> dict[str, str]:
        """The usual names, and those that the hosts' settings add."""
        if self._instruction_files is None:
            self._instruction_files = added_names(self.sites.project, self.context) | INSTRUCTION_FILES
        return self._instruction_files

    def _by_convention(self, path: str) -> Location | None:
        folder, name = os.path.split(path)
        site = (
            self.sites.native(folder) or self.sites.generic(folder, True)
            if name == INDEX
            else self.store_of(folder)
        )
        if site and site.folder and holds(site, path):
            return Location(path, kind_of(path, site), site.layout, site)
        if layout := self._instruction_layout(folder, name):
            return Location(path, "instructions", layout, self.sites.instructions(folder))
        if site and holds(site, path):
            return Location(path, kind_of(path, site), site.layout, site)
        if name in PERSONA_FILES:
            return Location(path, "persona", "generic", self.sites.instructions(folder))
        return None

    def _instruction_layout(self, folder: str, name: str) -> str | None:
        if layout := INSTRUCTION_FILES.get(name) or self.instruction_files.get(name):
            is_dsh = name == "AGENTS.md" and (folder.endswith(".dsh") or os.path.isdir(f"{folder}/.dsh"))
            return "dsh" if is_dsh and not os.path.isdir(f"{folder}/.codex") else layout
        rules = (
            name.endswith(MARKDOWN)
            and f"{os.sep}." in folder
            and self.sites.match(folder, catalogue.RULE_FOLDERS)
        )
        return catalogue.RULE_FOLDERS[rules[1]] if rules else None

    def _by_config(self, path: str) -> Location | None:
        is_text = path.lower().endswith((*MARKDOWN, ".txt"))
        for extra in self.context.extra_paths:
            if path == extra or (is_text and is_within(path, extra)):
                site = self.sites.plain(os.path.dirname(path) if path == extra else extra)
                return Location(path, kind_of(path, site), site.layout, site)
        if is_text and self._configured_layout(path):
            site = self.sites.plain(os.path.dirname(path))
            return Location(path, kind_of(path, site), site.layout, site)
        return None

    def _pinned(self, location: Location) -> Location:
        if layout := self._configured_layout(location.path):
            location.layout, location.pinned = layout, True
            location.site.wants_sources |= layout == "dsh" and location.kind == "index"
        return location

    def _configured_layout(self, path: str) -> str | None:
        for pattern, layout in reversed(self.context.layouts):
            from memlint.patterns import path_matcher

            if path_matcher((pattern,))(relative_to(path, self.context.config_root)):
                return layout
        return None


def is_side_file(path: str) -> bool:
    """What macOS, Emacs and memlint's own writer put beside a file, under its name."""
    return path.startswith(("._", ".#"), path.rfind(os.sep) + 1) or path.endswith(
        (".memlint-draft", ".md.lock")
    )


def holds(site: Site, path: str) -> bool:
    """Whether a file below a store's root is part of the store."""
    first, _, rest = path[len(site.root) + 1 :].partition(os.sep)
    only = site.only_folders if rest else site.only_names
    if (only is not None and first not in only) or is_side_file(path):
        return False
    if site.folder or path.lower().endswith((*MARKDOWN, catalogue.ROUTES)):
        return True
    if not catalogue.MEMORY_FOLDERS.isdisjoint([os.path.basename(site.root), first if rest else ""]):
        return True
    # A `MEMORY.md` may also stand among source code, which is no memory.
    is_own_folder = site.only_folders is None and site.project not in (None, site.root)
    return is_own_folder and path.lower().endswith(catalogue.DATA)
