"""The one comparison of a store's statements, which the rules about rewording and conflict share."""

from __future__ import annotations

from collections.abc import Iterator

from memlint.documents import Entry
from memlint.engine.files import MemoryFile, Store, Write, file_of
from memlint.engine.rule import Finding
from memlint.facts.index import FEW, facts_in, may_resemble
from memlint.facts.pairs import Pair, find_pairs
from memlint.facts.statements import Statements, is_live
from memlint.facts.words import keywords

_HISTORY_FILES = "changelog history progress archive distilled- superseded decisionlog claude-mem-2".split()


def lasting(files: list[MemoryFile]) -> list[MemoryFile]:
    """Those that say what holds now. Logs and archives record what held once."""
    return [file for file in files if file.derived(_is_lasting)]


def live_pairs(store: Store, *kinds: str) -> Iterator[Pair]:
    for pair in store.derived(related_pairs):
        if pair.kind in kinds and is_live(pair.earlier) and is_live(pair.later):
            yield pair


def related_pairs(store: Store) -> list[Pair]:
    """For a write, only pairs with a statement that it adds."""
    checked = lasting(store.checked)
    if store.site.is_instructions:
        # Each host, and each subfolder, has instruction files of its own.
        return [pair for file in checked for pair in _pairs(store, [], [file])]
    return _pairs(store, store.derived(neighbours), checked) if checked else []


def neighbours(store: Store) -> list[MemoryFile]:
    """The lasting files that are not being checked. For a small write, only those that may bear on it."""
    added = store.derived(added_statements)
    if store.write and not added:
        return []
    files = lasting([*store.instructions, *store.others])
    if not 0 < len(added) <= FEW:
        return files
    statements = [keywords(entry.fact.encode()) for entry in added]
    return [file for file in files if may_resemble(file, statements)]


def pair_finding(pair: Pair, verb: str, hint: str, write: Write | None) -> Finding:
    """A finding at the later entry that names the earlier one."""
    earlier, later = pair.earlier, pair.later
    words = earlier.fact if not file_of(earlier).secrets_within(earlier.start, earlier.end) else ""
    if write:
        fragment = words[:50].partition("'")[0].strip() or "WORDS OF IT"
        hint = f"To put this in its place, write it with --replaces '{fragment}', or edit that entry."
    shown = words if 0 < len(words) <= 80 else file_of(earlier).quote(earlier, 80)
    message = f"{verb} {file_of(later).mention(earlier)}: {shown}"
    return Finding(later, message, hint, key="\n".join(sorted([earlier.fingerprint, later.fingerprint])))


def _pairs(store: Store, context: list[MemoryFile], checked: list[MemoryFile]) -> list[Pair]:
    settled = [fact for file in context for fact in file.derived(facts_in)]
    fresh = [fact for file in checked for fact in file.derived(facts_in)]
    if store.write:
        added = set(store.derived(added_statements))
        settled += [fact for fact in fresh if fact.entry not in added]
        fresh = [fact for fact in fresh if fact.entry in added]
    return find_pairs(settled, fresh)


def added_statements(store: Store) -> list[Entry]:
    write = store.write
    return [*filter(write.added_text, write.after.derived(Statements).entries)] if write else []


def _is_lasting(file: MemoryFile) -> bool:
    name = file.name.lower()
    return file.kind in ("index", "topic", "instructions", "persona", "record") and not any(
        word in name for word in _HISTORY_FILES
    )
