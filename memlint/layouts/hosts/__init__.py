"""One module for each host that caps what it loads, each with `usages(location, document, context)`."""

from __future__ import annotations

import os

from memlint.layouts.model import is_within
from memlint.layouts.roots import user_folder
from memlint.layouts.settings import names, setting, user_setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memlint.layouts.model import Context, Location


def host_setting(project: str | None, context: Context, name: str, *keys: str) -> Any:
    """The project's value, else the user's."""
    value = setting(os.path.join(project, name), *keys) if project else None
    return user_setting(context, name, *keys) if value is None else value


def codex_fallback_names(project: str | None, context: Context) -> list[str]:
    return names(host_setting(project, context, ".codex/config.toml", "project_doc_fallback_filenames"))


def added_names(project: str, context: Context) -> dict[str, str]:
    """The further instruction files that the hosts' settings name, with their layouts."""
    gemini = names(host_setting(project, context, ".gemini/settings.json", "context", "fileName"))
    return dict.fromkeys(gemini, "gemini") | dict.fromkeys(codex_fallback_names(project, context), "codex")


def gemini_memories(project: str, context: Context) -> dict[str, str]:
    """Gemini's memory folder for each folder of the project in which it has been started."""
    known = user_setting(context, ".gemini/projects.json", "projects")
    top = os.path.normcase(os.path.realpath(project))
    return {
        start: user_folder(f".gemini/tmp/{name}/memory", context)
        for start, name in (known.items() if isinstance(known, dict) else ())
        if is_within(start, top) and isinstance(name, str) and name.replace("-", "").isalnum()
    }


def folders_down_to(location: Location) -> list[str]:
    """From the project's root to the file's own folder."""
    folders = [os.path.dirname(location.path)]
    while len(folders[0]) > len(location.store.root):
        folders.insert(0, os.path.dirname(folders[0]))
    return folders


def is_in_use(layout: str, folder_name: str, location: Location, context: Context) -> bool:
    """Whether there is evidence that this host reads a project's instruction file."""
    return (
        location.pinned
        or context.host == layout
        or any(os.path.isdir(os.path.join(folder, folder_name)) for folder in folders_down_to(location))
    )
