"""Which DSH store a folder uses."""

from __future__ import annotations

import os

from memlint.layouts.catalogue import DSH_STORE
from memlint.layouts.model import Context, Site
from memlint.layouts.roots import nearest, user_folder


def dsh_project(context: Context) -> str | None:
    """As in dsh-memory, the nearest folder with a store or an AGENTS.md. A git repository counts too."""
    return nearest(context.cwd, (DSH_STORE, "AGENTS.md", ".git"), context)


def dsh_root(project: str | None, context: Context) -> str:
    """The project's store or, with none, the user's."""
    return os.path.join(project, os.path.normpath(DSH_STORE)) if project else user_folder(DSH_STORE, context)


def dsh_site(project: str | None, context: Context) -> Site:
    from memlint.layouts.sites import new_site

    return new_site(dsh_root(project, context), "dsh", "project" if project else "global", project, DSH_STORE)
