"""What memory looked like: each file's stamp, and a digest of each finding. It holds none of the text."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from memlint import state
from memlint.engine.baseline import digest
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.files import Files
from memlint.engine.inputs import Store
from memlint.engine.tally import Known, Tally
from memlint.hosts.hook.event import Event
from memlint.layouts import catalogue
from memlint.layouts.auto_memory import AutoMemory
from memlint.layouts.discover import users_own
from memlint.layouts.model import Context
from memlint.layouts.roots import project_root

ADVISED = "advised"
_ADVICE_KEPT = 200


def hashed(text: str) -> str:
    return state.hashed(text, 16)


def identity(found: Diagnostic) -> str:
    # Three digits of the unmasked key tell one secret from the next, and are too few to reverse.
    return f"{hashed(found.file.path)} {digest(found)} {hashed(found.origin.key)[:3]}"


def note_advice(event: Event, findings: list[Diagnostic]) -> None:
    """What the agent heard before a write, it need not hear again after its next command."""
    event.notes.write(ADVISED, [*(event.notes.read(ADVISED) or []), *map(identity, findings)][-_ADVICE_KEPT:])


def reachable(context: Context) -> list[Store]:
    """The memory that an agent in this folder can reach. A repository cannot exclude any from the guard."""
    return Files(context.replace(excludes=())).stores(also=[*filter(os.path.exists, users_own(context))])


def watched(stores: list[Store], context: Context) -> Iterator[str]:
    """The files, the folders that hold them, and the places where more could appear."""
    root = project_root(context.cwd, context)
    names = (
        *catalogue.STORES,
        *catalogue.RULE_FOLDERS,
        *catalogue.INSTRUCTION_FILES,
        *catalogue.PERSONA_FILES,
    )
    for name in (*names, ".claude/CLAUDE.md", "memory", "memories", catalogue.INDEX):
        yield os.path.join(root, os.path.normpath(name.partition("/*")[0]))
    yield from filter(None, (*users_own(context), AutoMemory(root, context).folder))
    for name in catalogue.RULE_FOLDERS:
        yield from (folder for folder, _, _ in os.walk(os.path.join(root, os.path.normpath(name))))
    for store in stores:
        yield from (file.path for file in store.checked)
        if not store.location.is_instructions and store.location.only_folders is None:
            yield from (folder for folder, _, _ in os.walk(store.location.root))


def record(store: Store, stamps: dict[str, Any], findings: list[Diagnostic]) -> dict[str, Any]:
    files = {hashed(file.path): [file.public_path, stamps[file.path]] for file in store.checked}
    known = Tally(identity, findings).known
    return {
        "files": files,
        "findings": {key: [seen.count, seen.errors, seen.amount] for key, seen in known.items()},
    }


def tally_of(recorded: dict[str, Any]) -> Tally[str]:
    tally = Tally(identity)
    tally.known = {key: Known(*figures) for key, figures in recorded["findings"].items()}
    return tally
