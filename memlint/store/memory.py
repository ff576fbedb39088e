"""`memlint.Memory`: the project's store and the user's, as the commands and the MCP tools use them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memlint.engine.engine import Engine
from memlint.engine.files import Store
from memlint.errors import MemlintError
from memlint.layouts.model import Context
from memlint.layouts.roots import dsh_home
from memlint.store.stores import Stores

if TYPE_CHECKING:
    from memlint.engine.results import Report
    from memlint.store.digest import Digest
    from memlint.store.distill import Distillation
    from memlint.store.metrics import Metrics
    from memlint.store.reading import Matches, Reading
    from memlint.store.skeleton import Skeleton
    from memlint.store.writing import WriteResult


class Memory:
    """The memory that an agent working in `cwd` uses. A scope is "project" or "global".

    Keep one for many calls: it reads config once, and a file again only when it has changed. Each method
    imports what it needs, so that no command pays for another.
    """

    def __init__(self, cwd: str | os.PathLike[str] | None = None, *, engine: Engine | None = None) -> None:
        self.engine = engine or Engine(Context(os.fspath(cwd) if cwd else None))
        self.stores = Stores(self.engine)

    def write(
        self,
        text: str,
        source: str = "",
        *,
        file: str | None = None,
        scope: str | None = None,
        replaces: str | None = None,
    ) -> WriteResult:
        """Append one entry if the rules allow it. A refusal is a result, not an exception."""
        from memlint.store.writing import Appending

        return Appending(self.stores, text, source, file, scope, replaces).write()

    def validate(
        self,
        text: str,
        source: str = "",
        *,
        file: str | None = None,
        scope: str | None = None,
        replaces: str | None = None,
    ) -> WriteResult:
        """What `write` would answer. Nothing is written."""
        from memlint.store.writing import Appending

        return Appending(self.stores, text, source, file, scope, replaces).validate()

    def read(self, file: str | None = None, *, scope: str | None = None) -> Reading:
        """A file, by default the index: redacted, and cut at 20,000 characters."""
        from memlint.store.reading import read

        return read(self.stores, file, scope)

    def search(self, query: str, *, scope: str | None = None, limit: int = 50) -> Matches:
        """The lines that hold this text, in any letter case. By default it searches both stores."""
        from memlint.store.reading import search

        return search(self.stores, query, scope, limit)

    def health(self, *, scope: str | None = None) -> Report:
        """Every rule over the project's memory and the global store."""
        from memlint.engine.check import Check

        if not (found := self._found(scope)):
            raise MemlintError("no memory found; the first write creates a store")
        return Check().add(self.engine, found).report()

    def metrics(self, *, scope: str | None = None) -> Metrics:
        from memlint.store.metrics import Metrics

        return Metrics(self.stores, self._found(scope))

    def init(
        self, *, name: str | None = None, lang: str = "en", specs: bool = False, scope: str = "project"
    ) -> Skeleton:
        """Create the files that are missing."""
        from memlint.store.skeleton import init

        return init(self.stores, scope, name, lang, specs)

    def digest(self, messages: Sequence[object], conversation: str | None = None) -> Digest:
        """Keep the last messages, each a mapping with `role` and `text`, in today's log."""
        from memlint.store.digest import digest

        return digest(self.stores, messages, conversation)

    def distill(
        self, *, days: int = 30, limit: int = 200, apply: bool = False, scope: str | None = None
    ) -> Distillation:
        """Copy entries of logs older than `days` to the archive or, without `apply`, only say which."""
        from memlint.store.distill import distill

        return distill(self.stores, scope, days, limit, apply)

    def brief(self) -> str:
        """The text for a subagent. It is empty where there is no memory."""
        from memlint.store.brief import brief

        return brief(self.stores)

    def _found(self, scope: str | None) -> list[Store]:
        context, found = self.engine.context, []
        scopes = [site.scope for site in self.stores.sites(scope)]
        if "project" in scopes or (
            not scope and os.path.realpath(context.cwd) != os.path.realpath(context.home)
        ):
            found += self.engine.stores()
        if "global" in scopes:
            own = (self.stores.site("global").root, os.path.join(dsh_home(context), "AGENTS.md"))
            found += self.engine.stores(paths) if (paths := [*filter(os.path.lexists, own)]) else []
        return list(
            {(store.site.root, store.site.is_instructions): store for store in reversed(found)}.values()
        )[::-1]
