"""Where Claude Code keeps a project's auto-memory."""

from __future__ import annotations

import os

from memlint.layouts.model import Context, is_within
from memlint.layouts.roots import expand, git_root, shared_git_folder, user_folder
from memlint.layouts.settings import setting, user_setting

LONGEST_SLUG = 200
_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


class AutoMemory:
    def __init__(self, project: str, context: Context) -> None:
        self.project = project
        #: The repository's settings file that leads out of the project, if one does.
        self.moved_out_by: str | None = None
        self.folder = self._from_settings(context) or (
            None if context.tracked else _default(project, context)
        )

    def _from_settings(self, context: Context) -> str | None:
        for name in (".claude/settings.local.json", ".claude/settings.json"):
            if folder := _folder(setting(os.path.join(self.project, name), "autoMemoryDirectory"), context):
                if is_within(os.path.realpath(folder), os.path.realpath(self.project)):
                    return folder
                if not context.tracked:
                    self.moved_out_by = name if self._is_the_repositorys(name, context) else None
                    return folder
        return _folder(user_setting(context, ".claude/settings.json", "autoMemoryDirectory"), context)

    def _is_the_repositorys(self, name: str, context: Context) -> bool:
        """Local settings are the user's own, unless they came with the clone."""
        if "local" not in name:
            return True
        from memlint.repository.git import git

        return bool(git(self.project, context.environ, "ls-files", "--", name))


def slug(path: str) -> str:
    data = path.encode("utf-16-le", "surrogatepass")
    units = memoryview(data).cast("H").tolist()
    name = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(name) <= LONGEST_SLUG:
        return name
    number = 0
    for unit in units:
        number = (number * 31 + unit) % 2**32
    number, digits = min(number, 2**32 - number), ""
    while number:
        number, digit = divmod(number, 36)
        digits = _DIGITS[digit] + digits
    return f"{name[:LONGEST_SLUG]}-{digits or 0}"


def _folder(value: object, context: Context) -> str | None:
    """The host disregards a relative path."""
    is_usable = (
        isinstance(value, str) and "\0" not in value and (value.startswith("~/") or os.path.isabs(value))
    )
    return expand(str(value), context) if is_usable else None


def _default(project: str, context: Context) -> str:
    environ = context.environ
    name = environ.get("CLAUDE_CONFIG_DIR") and environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")
    owner = owner_of(project if git_root(project, context) else context.cwd, context)
    return os.path.join(user_folder(".claude/projects", context), name or slug(owner), "memory")


def owner_of(start: str, context: Context) -> str:
    """The folder whose slug names the memory of a session that starts here. Worktrees share one."""
    root = git_root(start, context) or start
    return os.path.realpath((shared_git_folder(root) or root).removesuffix(f"{os.sep}.git"))
