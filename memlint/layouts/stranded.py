"""Auto-memory that no session loads any more, since Claude Code files it under the project's path."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from memlint.layouts.auto_memory import LONGEST_SLUG, owner_of, slug
from memlint.layouts.catalogue import INDEX
from memlint.layouts.model import Context
from memlint.layouts.roots import user_folder
from memlint.reading import text_or_nothing

_A_FILE = r"(?<![\w./-])(?:[\w.-]{1,80}/){1,9}[\w.-]{1,80}\.[a-z]{1,5}\b"


def why_stranded(memory: str, context: Context) -> str | None:
    """For a folder `projects/SLUG/memory`. None where a session may still load it."""
    projects, name = os.path.split(os.path.dirname(memory))
    top = os.path.splitdrive(context.cwd)[0] + os.sep
    is_usual = projects == user_folder(".claude/projects", context) and name.startswith(slug(top))
    if not is_usual or len(name) > LONGEST_SLUG:
        return None
    passed = list(_along(top, name))
    folders = [folder for folder in passed if slug(folder) == name]
    if not folders:
        # If hardly any of the path exists here, the project is in a container or on another machine.
        return "its project's folder no longer exists" if len(passed) > 2 else None
    owners = [owner_of(folder, context) for folder in folders]
    is_used = any(slug(owner) == name for owner in owners)
    return None if is_used else f"sessions in its folder now use the memory of {owners[0]}"


def stranded_here(project: str, context: Context) -> list[str]:
    """The stranded memory folders that seem to be this project's."""
    projects, real = user_folder(".claude/projects", context), os.path.realpath(project)
    if context.tracked or not os.path.isdir(projects) or real == os.path.realpath(context.home):
        return []
    moved, beside = slug(os.sep + os.path.basename(real)), slug(os.path.dirname(real) + os.sep)
    return [
        memory
        for name in _listing(projects)
        if name != slug(real) and (name.endswith(moved) or name.startswith(beside))
        if os.path.isfile(os.path.join(memory := os.path.join(projects, name, "memory"), INDEX))
        if why_stranded(memory, context)
        if _was_moved(name, real) or name in map(slug, _along(real, name)) or _tells_of(memory, project)
    ]


def _along(folder: str, name: str) -> Iterator[str]:
    """The folder, and those below it that lie on a path with this slug. A slug has lost its separators."""
    yield folder
    for child in _listing(folder):
        path = os.path.join(folder, child)
        if f"{name}-".startswith(f"{slug(path)}-") and os.path.isdir(path):
            yield from _along(path, name)


def _was_moved(name: str, project: str) -> bool:
    """The project's own name follows a folder that still exists. `old-shop` is not `shop`."""
    top, own = os.path.splitdrive(project)[0] + os.sep, os.path.basename(project)
    return any(slug(os.path.join(folder, own)) == name for folder in _along(top, name))


def _tells_of(memory: str, project: str) -> bool:
    """Most of the files that the memory names, and at least two, are in this project."""
    texts = (text_or_nothing(os.path.join(memory, name)) for name in _listing(memory) if name.endswith(".md"))
    named = {path for text in texts for path in re.findall(_A_FILE, text) if ".." not in path}
    named = {path for path in named if not os.path.exists(os.path.join(memory, path))}
    here = sum(os.path.exists(os.path.join(project, path)) for path in named)
    return here >= 2 and here * 2 > len(named)


def _listing(folder: str) -> list[str]:
    with suppress(OSError):
        return sorted(os.listdir(folder))
    return []
