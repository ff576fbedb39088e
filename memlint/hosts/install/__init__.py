"""Wires memlint into a host, and out again. Each host's module lists the files, and how each is edited."""

from __future__ import annotations

import os
from collections.abc import Iterator

from memlint.errors import MemlintError
from memlint.hosts import MCP_IS_MISSING, has_mcp
from memlint.hosts.install.claude_code import ClaudeCode
from memlint.hosts.install.codex import Codex
from memlint.hosts.install.dsh import Dsh
from memlint.hosts.install.editing import with_claude_mem
from memlint.hosts.install.skills import skill_changes
from memlint.hosts.install.wiring import Host, Wiring
from memlint.layouts.model import is_within
from memlint.places import user_config_path
from memlint.writer import Change, read_or_none, transact

HOSTS: dict[str, Host] = {"dsh": Dsh(), "claude-code": ClaudeCode(), "codex": Codex()}
#: A file that is left empty is removed, unless it is a link. Then it gets this.
_EMPTY = {".json": "{}\n", ".yml": "[]\n"}


class Installation:
    """Every file is read and edited in memory first, so one that cannot be parsed stops all of it."""

    def __init__(self, name: str, wiring: Wiring) -> None:
        self._host = HOSTS[name]
        self._wiring = wiring
        self.changes = self._plan()

    @property
    def notes(self) -> list[str]:
        wiring = self._wiring
        if wiring.remove:
            return []
        notes = list(self._host.notes(wiring))
        if wiring.needs_link and self._host.has_shared_files:
            notes.append(
                "memlint is not on PATH, so the project's files also look for it in ~/.local/bin, where it "
                "is linked."
            )
        return [*notes, *[MCP_IS_MISSING] * (not has_mcp()), "`memlint doctor` tests the wiring."]

    def apply(self) -> None:
        wiring = self._wiring
        if (
            wiring.needs_link
            and self._host.has_shared_files
            and not wiring.remove
            and not os.path.exists(wiring.link)
        ):
            os.makedirs(os.path.dirname(wiring.link), exist_ok=True)
            if os.path.islink(wiring.link):
                os.unlink(wiring.link)
            os.symlink(wiring.program, wiring.link)
        self.changes = transact(wiring.context.home, self._plan)
        for change in self.changes:
            folder = os.path.dirname(change.path)
            while (
                change.new is None
                and folder not in (wiring.project, wiring.context.home)
                and os.path.isdir(folder)
                and not os.listdir(folder)
            ):
                os.rmdir(folder)
                folder = os.path.dirname(folder)

    def _plan(self) -> list[Change]:
        changes = [change for change in self._all_changes() if change.new != change.old]
        project = self._wiring.project
        for change in changes:
            is_the_projects = (
                not self._wiring.is_global
                and is_within(change.path, project)
                and not is_within(self._wiring.context.home, project)
            )
            if is_the_projects and not is_within(os.path.realpath(change.path), os.path.realpath(project)):
                raise MemlintError(
                    f"{change.path} is a link that leads out of the project; nothing was changed"
                )
        return changes

    def _all_changes(self) -> Iterator[Change]:
        wiring = self._wiring
        edits = list(self._host.edits(wiring))
        if wiring.claude_mem:
            edits.append(
                (user_config_path(wiring.context), lambda text: with_claude_mem(text, not wiring.remove))
            )
        for path in dict(edits):
            old = read_or_none(path)
            new = old or ""
            try:
                for edit in (edit for edited, edit in edits if edited == path):
                    new = edit(new)
            except (ValueError, MemlintError) as error:
                raise MemlintError(f"{path} cannot be edited, so nothing was changed: {error}") from None
            is_private = not is_within(path, wiring.project) or wiring.is_global
            if not new.strip() and os.path.islink(path):
                new = _EMPTY.get(os.path.splitext(path)[1], "\n")
            is_kept = new.strip() or new == old or os.path.islink(path)
            yield Change(path, old, new if is_kept else None, 0o600 if is_private else None)
        skills = ("memory-hub", *["mem-search"] * (wiring.claude_mem or wiring.remove))
        for skill in skills:
            yield from skill_changes(skill, self._host.skills_folder(wiring), wiring.remove)
