"""Claude Code: the user's files, those of every folder down to the start, and the auto-memory index."""

from __future__ import annotations

import os
import sys
from fnmatch import fnmatchcase
from functools import cached_property

from memlint.layouts.auto_memory import AutoMemory, owner_of
from memlint.layouts.catalogue import INDEX
from memlint.layouts.hosts.claude_code import INSTRUCTION_BYTES, is_on, loaded_lines, settings
from memlint.layouts.loading.following import follow
from memlint.layouts.loading.globs import scope_of
from memlint.layouts.loading.model import Item, Loading, When
from memlint.layouts.model import is_within
from memlint.layouts.roots import main_checkout
from memlint.layouts.settings import setting
from memlint.layouts.stranded import stranded_here, why_stranded

TITLE = "Claude Code"
MARKS = ("CLAUDE.md", "CLAUDE.local.md", ".claude", "AGENTS.md")

_SHARED = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"))
_LOCAL = "CLAUDE.local.md"
_FALLBACKS = ("AGENTS.md", os.path.join(".claude", "AGENTS.md"))
_RULES = os.path.join(".claude", "rules")
_MANAGED = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
_OUTSIDE = "it lies outside the folder where the session starts, and that has not been approved"


def at_start(loading: Loading) -> None:
    reader = _Reader(loading)
    reader.read(os.path.join(_MANAGED.get(sys.platform, "/etc/claude-code"), "CLAUDE.md"), is_users=True)
    reader.read(loading.user(".claude/CLAUDE.md"), is_users=True)
    reader.read_rules(loading.user(".claude/rules"), is_users=True)
    folders = loading.folders_from(os.path.splitdrive(loading.start)[0] + os.sep)
    for folder in folders:
        reader.read_folder(folder)
    reader.read_fallbacks(folders)
    _auto_memory(loading)


def later(loading: Loading) -> None:
    reader = _Reader(loading)
    owners = {_owner(path) for path in loading.instruction_files}
    for folder in sorted(owners - {loading.start}):
        if is_within(folder, loading.start):
            note = f"once a file in {loading.name(folder)}/ is read"
            reader.read_folder(folder, "on demand", note)
            reader.read_fallbacks([folder], "on demand", note)
    memory = AutoMemory(loading.project, loading.context)
    if memory.folder and not memory.moved_out_by and is_on(loading.start, loading.context):
        loading.offer(memory.folder, "when the agent follows the index")
    for scope in ("agent-memory", "agent-memory-local"):
        loading.offer(os.path.join(loading.project, ".claude", scope), "for a subagent that has `memory:`")
    for folder in stranded_here(loading.project, loading.context):
        loading.skip(os.path.join(folder, INDEX), f"stranded: {why_stranded(folder, loading.context)}")


class _Reader:
    def __init__(self, loading: Loading) -> None:
        self._loading = loading
        lists = settings(loading.start, loading.context, "claudeMdExcludes")
        self._excludes = [str(glob) for globs in lists if isinstance(globs, list) for glob in globs]

    def read_folder(self, folder: str, when: When = "start", note: str = "") -> None:
        loading = self._loading
        if not is_within(folder, loading.project):
            note = "from above the project"
        # A worktree inside its main checkout has its own copies of what is checked in there.
        main = main_checkout(loading.project)
        if not (is_within(folder, main) and not is_within(folder, loading.project)):
            for name in _SHARED:
                self.read(os.path.join(folder, name), when, note)
            self.read_rules(os.path.join(folder, _RULES), when, note)
        self.read(os.path.join(folder, _LOCAL), when, note)

    def read_fallbacks(self, folders: list[str], when: When = "start", note: str = "") -> None:
        """AGENTS.md stands in only where no folder has a file of Claude Code's own."""
        loading = self._loading
        keys = ("pluginConfigs", "agents-md@builtin", "options", "instructionFiles")
        mode = next(iter(settings(None, loading.context, *keys)), None)
        rival = None if mode == "claude-md-and-agents-md" else self._rival(folders)
        for path in (os.path.join(folder, name) for folder in folders for name in _FALLBACKS):
            if rival or mode == "claude-md":
                why = (
                    f"{loading.name(rival)} loads instead, and does not import it" if rival else "turned off"
                )
                loading.skip(path, why).replaced_by = rival or ""
            else:
                self.read(path, when, note if is_within(path, loading.project) else "from above the project")

    def read_rules(self, folder: str, when: When = "start", note: str = "", is_users: bool = False) -> None:
        if not os.path.isdir(folder):
            return
        for path in self._loading.files_under(folder, is_users or self._may_leave):
            is_linked = not is_within(os.path.realpath(path), os.path.realpath(folder))
            if not path.endswith(".md"):
                self._loading.skip(path, "only .md files are rules")
            elif is_linked and not is_users and (why := self._refusal(path)):
                self._loading.skip(path, why)
            elif item := self.read(path, when, note, is_users):
                if (scope := scope_of(item.document, "claude-code")) and scope.globs:
                    # What it imports has no scope of its own, and has loaded by now.
                    item.when, item.note = "on demand", f"once a file is read that matches {scope}"

    def read(self, path: str, when: When = "start", note: str = "", is_users: bool = False) -> Item | None:
        loading = self._loading
        if why := self._exclusion(path):
            loading.skip(path, why)
        elif loading.has(path) and os.path.getsize(path) > INSTRUCTION_BYTES:
            loading.skip(path, f"the cap is {INSTRUCTION_BYTES:,} bytes")
        elif item := loading.add(path, when, note):
            refusal = self._exclusion if is_users else self._refusal
            for one in (item, *follow(loading, item, "claude-code", refusal)):
                _strip(one)
            return item
        return None

    def _rival(self, folders: list[str]) -> str | None:
        loading = self._loading
        users = loading.item(loading.user(".claude/CLAUDE.md"))
        above = loading.folders_from(os.path.splitdrive(loading.start)[0] + os.sep)
        for folder in (*reversed(folders), *above):
            for path in (os.path.join(folder, name) for name in (*_SHARED, _LOCAL)):
                if (item := loading.item(path)) and item.when != "never" and item is not users:
                    return path
        return None

    def _exclusion(self, path: str) -> str:
        is_excluded = any(fnmatchcase(path.replace(os.sep, "/"), glob) for glob in self._excludes)
        return "claudeMdExcludes names it" if is_excluded else ""

    def _refusal(self, path: str) -> str:
        is_allowed = is_within(os.path.realpath(path), self._loading.start) or self._may_leave
        return self._exclusion(path) if is_allowed else _OUTSIDE

    @cached_property
    def _may_leave(self) -> bool:
        """The user has answered yes to the host's question about imports from outside."""
        context = self._loading.context
        state = os.path.join(context.environ.get("CLAUDE_CONFIG_DIR") or context.home, ".claude.json")
        project = owner_of(self._loading.start, context).replace(os.sep, "/")
        keys = ("projects", project, "hasClaudeMdExternalIncludesApproved")
        return not context.tracked and setting(state, *keys) is True


def _strip(item: Item) -> None:
    if item.document.text:
        item.text = "\n".join(line for _, line in loaded_lines(item.document))
        if not item.text.strip():
            item.drop("it holds only comments or frontmatter")


def _auto_memory(loading: Loading) -> None:
    if not (folder := AutoMemory(loading.project, loading.context).folder):
        return
    index = os.path.join(folder, INDEX)
    if not is_on(loading.start, loading.context):
        loading.skip(index, "auto-memory is turned off")
    elif item := loading.add(index, note="auto-memory"):
        _strip(item)
        item.apply(loading.caps(item), loaded_lines(item.document))


def _owner(path: str) -> str:
    """`web` for `web/CLAUDE.md` and for `web/.claude/rules/style.md`."""
    above, found, _ = path.rpartition(f"{os.sep}.claude{os.sep}")
    return (
        above if found and f"{os.sep}worktrees{os.sep}" not in path[len(above) :] else os.path.dirname(path)
    )
