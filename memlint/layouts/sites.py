"""Works out which store a folder belongs to."""

from __future__ import annotations

import os

from memlint.layouts import catalogue
from memlint.layouts.auto_memory import AutoMemory
from memlint.layouts.catalogue import AUTO_MEMORY, DSH_STORE, INDEX, MEMORY_FOLDERS, OPENCLAW_WORKSPACE
from memlint.layouts.model import Context, Site, is_within
from memlint.layouts.roots import dsh_home, expand, git_root, project_root, upwards, user_folder
from memlint.layouts.settings import openclaw_setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from memlint.layouts.model import Scope

_COMPANIONS = frozenset([*catalogue.BOOTSTRAP_FILES, "TOOLS.md", "HEARTBEAT.md"])
#: With one of these a folder is a project or its manual, and its other Markdown files are no memory.
_SOURCE_MARKS = frozenset(
    "package.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle build.gradle.kts Gemfile "
    "composer.json CMakeLists.txt Makefile mkdocs.yml src docs README.md __init__.py SKILL.md".split()
)
_DEEPEST_TOPIC = 5


def new_site(root: str, layout: str, scope: Scope, project: str | None, folder: str = "") -> Site:
    site = Site(root, layout, scope, project)
    site.folder = folder
    site.needs_index = layout in catalogue.NEED_AN_INDEX
    site.wants_sources = layout == "dsh"
    site.unlinked_names = _COMPANIONS.union(["README.md"], catalogue.GLOBAL_FILES if layout == "dsh" else ())
    if folder == OPENCLAW_WORKSPACE:
        site.only_folders, site.only_names = MEMORY_FOLDERS, _COMPANIONS
    return site


class Sites:
    """Each store is made once, so files of one store share its `Site`."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.project = project_root(context.cwd, context)
        self.auto_memory = AutoMemory(self.project, context)
        #: Folders that the user named: with an index in it, each is a store whatever else it holds.
        self.named: set[str] = set()
        self._by_root: dict[tuple[str, bool], Site] = {}
        self._listings: dict[str, frozenset[str]] = {}
        self._moved = self._moved_folders()

    def native(self, folder: str) -> Site | None:
        """The host's own store that holds the folder."""
        found = self.match(folder, catalogue.STORES)
        if not found:
            return None
        root, pattern, owner = found
        if (root, False) not in self._by_root:
            self._by_root[root, False] = self._native_site(root, pattern, owner)
        return self._by_root[root, False]

    def generic(self, folder: str, is_index: bool = False) -> Site | None:
        """The store that an index in or above the folder makes of it. `is_index`: one is being written."""
        root = self._generic_root(folder, is_index)
        return self.plain(root) if root else None

    def plain(self, root: str) -> Site:
        """A store that no host's folder holds."""
        if (root, False) not in self._by_root:
            listing, project = self._listing(root), project_root(root, self.context)
            is_own = self._is_users(root)
            site = new_site(root, self._likely_layout(root), "global" if is_own else "project", project)
            site.project = None if is_own else project
            if self._holds_other_things(root):
                site.only_folders = MEMORY_FOLDERS | {"topics"}
                site.only_names = (
                    None if root in self.named and INDEX in listing else _COMPANIONS - {"AGENTS.md"}
                )
            self._by_root[root, False] = site
        return self._by_root[root, False]

    def instructions(self, folder: str) -> Site:
        """The instruction files of the project, or the user's own, that the folder belongs to."""
        is_own = self._is_users(folder)
        root = self.context.home if is_own else project_root(_above_host_folders(folder), self.context)
        if (root, True) not in self._by_root:
            site = Site(root, "generic", "global" if is_own else "project", None if is_own else root)
            site.is_instructions = True
            self._by_root[root, True] = site
        return self._by_root[root, True]

    def match(self, folder: str, patterns: Mapping[str, str]) -> tuple[str, str, str] | None:
        """The innermost of these folders that holds `folder`: its path, its pattern, and the folder above."""
        parts, owner = folder.split(os.sep), None
        for real, usual in self._moved:
            if is_within(folder, real):
                parts, owner = [*usual.split("/"), *parts[real.count(os.sep) + 1 :]], self.context.home
                break
        for start in range(len(parts) - 1, -1, -1):
            if not parts[start].startswith((".", "memory-bank")):
                continue
            for pattern in patterns:
                wanted = pattern.split("/")
                given = parts[start : start + len(wanted)]
                if len(given) == len(wanted) and all(
                    w in ("*", g) for w, g in zip(wanted, given, strict=True)
                ):
                    root = folder.rsplit(os.sep, len(parts) - start - len(wanted))[0]
                    return (
                        root,
                        pattern,
                        owner if owner and not start else root.rsplit(os.sep, len(wanted))[0],
                    )
        return None

    def _native_site(self, root: str, pattern: str, owner: str) -> Site:
        layout, auto = catalogue.STORES[pattern], self.auto_memory
        if auto.folder and pattern == AUTO_MEMORY and root in (auto.folder, os.path.realpath(auto.folder)):
            scope: Scope = "project" if is_within(root, self.project) and self.project != owner else "global"
            site = new_site(root, layout, scope, self.project, pattern)
            site.moved_out_by = auto.moved_out_by
            return site
        is_own = self._is_home(owner) or (pattern == AUTO_MEMORY and not git_root(owner, self.context))
        project = owner if pattern != "memory-bank" else project_root(owner, self.context)
        return new_site(root, layout, "global" if is_own else "project", None if is_own else project, pattern)

    def _moved_folders(self) -> list[tuple[str, str]]:
        """Folders that stand for one of the catalogue's, the longest first."""
        context, auto = self.context, self.auto_memory.folder
        moved = [(path, AUTO_MEMORY) for path in {auto, os.path.realpath(auto)} if path] if auto else []
        if not context.tracked:
            names = [
                name for variable, name in catalogue.MOVED_FOLDERS.items() if context.environ.get(variable)
            ]
            moved += [(user_folder(name, context), name) for name in names]
            # A linked store is the same store by its real name.
            moved += [
                (os.path.realpath(path), name)
                for name in (DSH_STORE, OPENCLAW_WORKSPACE)
                if os.path.islink(path := user_folder(name, context))
            ]
            if isinstance(workspace := openclaw_setting(context, "workspace"), str):
                moved.append((expand(workspace, context), OPENCLAW_WORKSPACE))
        return sorted(moved, key=lambda pair: -len(pair[0]))

    def moved_stores(self) -> list[str]:
        return [path for path, name in self._moved if name in catalogue.STORES]

    def _generic_root(self, folder: str, is_index: bool) -> str | None:

        for depth, candidate in enumerate(upwards(folder, self.context)):
            listing, (parent, name) = self._listing(candidate), os.path.split(candidate)
            has_index = INDEX in listing or (is_index and not depth)
            if name in MEMORY_FOLDERS and not has_index and INDEX in self._listing(parent):
                return parent
            if has_index or (name in MEMORY_FOLDERS and self._is_memory_folder(candidate)):
                return candidate
            if depth >= _DEEPEST_TOPIC or ".git" in listing or candidate in self.named:
                break
        return folder if is_index else None

    def _is_memory_folder(self, folder: str) -> bool:
        """At the top of a project, and not a package that happens to be called `memory`."""
        listing, parent = self._listing(folder), os.path.dirname(folder)
        if any(name.casefold() == "memory.md" for name in listing):
            return True
        is_text = all(
            name.endswith((*catalogue.MARKDOWN, *catalogue.DATA)) or "." not in name[1:] for name in listing
        )
        return is_text and listing != {"README.md"} and project_root(parent, self.context) == parent

    def _holds_other_things(self, root: str) -> bool:
        name, listing = os.path.basename(root), self._listing(root)
        if name in MEMORY_FOLDERS:
            return False
        is_workspace = "SOUL.md" in listing or not MEMORY_FOLDERS.isdisjoint(listing)
        return (
            is_workspace
            or name in ("doc", "docs")
            or self._is_home(root)
            or name.startswith(".")
            or not _SOURCE_MARKS.isdisjoint(listing)
        )

    def _likely_layout(self, root: str) -> str:
        listing = self._listing(root)
        if os.path.basename(root) == "memories" and "USER.md" in listing:
            return "hermes"
        if "SOUL.md" in listing or {"USER.md", "memory"} <= listing:
            return "openclaw"
        return {".workbuddy": "workbuddy", ".codebuddy": "codebuddy"}.get(os.path.basename(root), "generic")

    def _is_home(self, folder: str) -> bool:
        return os.path.realpath(folder) == os.path.realpath(self.context.home)

    def _is_users(self, folder: str) -> bool:
        """HOME itself, or a host's folder there."""
        context = self.context
        hosts = (
            dsh_home(context),
            *(user_folder(name, context) for name in (".claude", ".codex", ".hermes", ".gemini")),
        )
        return not context.tracked and (
            (any(is_within(folder, host) for host in hosts) and not git_root(folder, context))
            or self._is_home(_above_host_folders(folder))
        )

    def _listing(self, folder: str) -> frozenset[str]:
        if folder not in self._listings:
            try:
                self._listings[folder] = frozenset(os.listdir(folder))
            except (OSError, ValueError):
                self._listings[folder] = frozenset()
        return self._listings[folder]


def _above_host_folders(folder: str) -> str:
    """`project` for `project/.claude/rules/web`."""
    for pattern in catalogue.RULE_FOLDERS:
        above, found, _ = (folder + os.sep).rpartition(os.sep + pattern.replace("/", os.sep) + os.sep)
        if found:
            return above
    parent, name = os.path.split(folder)
    return (
        parent
        if name in (".claude", ".github", ".codex", ".dsh", ".gemini", ".codebuddy", ".workbuddy")
        else folder
    )
