"""The name under which search shows a file of any store, and `read` opens it."""

from __future__ import annotations

import os

from memlint.credentials import redact
from memlint.engine.masking import printable
from memlint.layouts.model import Context, Location, StoreLocation, is_within, relative_to
from memlint.layouts.roots import project_root

#: What opens a name that is not one within a scope's own store.
OUTSIDE = ("./", "~/", "/")


class Names:
    """In one of the scopes' `own` stores a name is the path within it. Any other starts `./`, `~/` or `/`."""

    def __init__(self, own: list[StoreLocation], context: Context) -> None:
        self._roots = [store.root for store in own]
        self._project = project_root(context.cwd, context)
        self._home = context.home
        #: While this is equal, so are the names.
        self.basis = (*self._roots, self._project)

    def of(self, location: Location) -> str:
        return printable(redact(self._of(location)))

    def _of(self, location: Location) -> str:
        path, store = location.path, location.store
        if store.root in self._roots and not store.is_instructions:
            return relative_to(path, store.root)
        for folder, lead in ((self._project, "./"), (self._home, "~/")):
            if is_within(path, folder) and (lead == "~/" or folder != self._home):
                return lead + relative_to(path, folder)
        return path.replace(os.sep, "/")
