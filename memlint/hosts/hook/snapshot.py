"""What memory looked like: each file's stamp, and a digest of each finding. It holds none of the text."""

from __future__ import annotations

import os
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from memlint.engine.baseline import digest
from memlint.engine.engine import Engine
from memlint.engine.files import Store
from memlint.engine.publish import public_path
from memlint.engine.run import Result, Run
from memlint.engine.tally import Known, Tally
from memlint.layouts import catalogue
from memlint.layouts.auto_memory import AutoMemory
from memlint.layouts.discover import discover
from memlint.layouts.dsh_store import dsh_project, dsh_root
from memlint.layouts.model import Found
from memlint.layouts.roots import project_root, user_instructions
from memlint.state import stamp


def hashed(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def identity(result: Result) -> str:
    # Three digits of the unmasked key tell one secret from the next, and are too few to reverse.
    return f"{hashed(result.file.path)} {digest(result)} {hashed(result.finding.key)[:3]}"


class Survey:
    """The memory that an agent in this folder can reach, as it is now. Files are read on demand."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        context = engine.context
        # As for a write, a repository cannot exclude a file from the rules that guard it.
        context.excludes, context.include_global = (), False
        own = [dsh_root(None, context), *user_instructions(context)]
        existing = [*filter(os.path.exists, own)]
        found = discover([], context, also=existing)
        self.stores = {hashed(f"{one.site.root} {one.site.is_instructions}"): one for one in found}
        self.stamps = {path: stamp(path) for path in self._watched(own)}

    def files_of(self, found: Found) -> dict[str, Any]:
        return {location.path: self.stamps[location.path] for location in found.selected}

    def results(self, found: Found, run: Run) -> tuple[Store, list[Result]]:
        """With every rule, and deaf to suppressions, since the agent could have written those too."""
        store, plan = self._engine.loader.store(found), self._engine.plan
        rules = {
            file: [rule for rule in plan.rules_on(file, writing=True) if not rule.writes_only]
            for file in store.checked
        }
        return store, list(run.over(store, rules.__getitem__))

    def _watched(self, own: list[str]) -> Iterator[str]:
        """The files, the folders that hold them, and the places where more could appear."""
        context = self._engine.context
        root = project_root(context.cwd, context)
        names = (
            *catalogue.STORES,
            *catalogue.RULE_FOLDERS,
            *catalogue.INSTRUCTION_FILES,
            *catalogue.PERSONA_FILES,
        )
        for name in (*names, ".claude/CLAUDE.md", "memory", "memories", catalogue.INDEX):
            yield os.path.join(root, os.path.normpath(name.partition("/*")[0]))
        yield from filter(
            None, (*own, dsh_root(dsh_project(context), context), AutoMemory(root, context).folder)
        )
        for name in catalogue.RULE_FOLDERS:
            yield from (folder for folder, _, _ in os.walk(os.path.join(root, os.path.normpath(name))))
        for found in self.stores.values():
            site = found.site
            yield from (location.path for location in found.selected)
            if not site.is_instructions and site.only_folders is None:
                yield from (folder for folder, _, _ in os.walk(site.root))


def record(store: Store, stamps: dict[str, Any], results: list[Result]) -> dict[str, Any]:
    files = {hashed(file.path): [public_path(file), stamps[file.path]] for file in store.checked}
    known = Tally(identity, results).known
    return {
        "files": files,
        "findings": {key: [seen.count, seen.errors, seen.amount] for key, seen in known.items()},
    }


def tally_of(recorded: dict[str, Any]) -> Tally[str]:
    tally = Tally(identity)
    tally.known = {key: Known(*figures) for key, figures in recorded["findings"].items()}
    return tally
