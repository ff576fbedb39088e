from collections.abc import Iterator

from memlint import Example, Finding, MemoryFile, Rule, Store
from memlint.documents import Document, Span
from memlint.engine.comparing import neighbours
from memlint.facts.copies import Copy, find_copies
from memlint.facts.statements import Statements
from memlint.fixes import drop_entries, drop_section

# The kinds of file that say what holds now, as a log does not.
_LASTING = ("index", "topic", "instructions", "persona", "record")


class Duplicate(Rule):
    """The same entry, keyed line or block stands twice.

    Copies cost room, and one is forgotten when the other changes. The rule compares within a file, across a
    store, and with the project's instruction files, and disregards date, source, letter case and spacing.
    Template labels, fields under different headings, records that share a line, steps, retired entries,
    generated blocks, and `AGENTS.md` and `CLAUDE.md` kept alike are no duplicates.
    """

    id = "duplicate"
    marks = ("redundancy",)
    local = True
    passes = (
        "## Login\n- Status: done\n\n## Search\n- Status: done",
        Example("- Use pnpm for installs", "AGENTS.md", files={"CLAUDE.md": "- Use pnpm for installs"}),
    )
    fails = (
        "- [2026-08-02] Use pnpm (source: user)\n- [2026-09-01] use  PNPM (source: session-12)",
        Example("- 发布只走 main 分支", files={"AGENTS.md": "- 发布只走 main 分支"}),
    )

    def check(self, store: Store) -> Iterator[Finding]:
        shared = [file for file in store.checked if file.kind in _LASTING and not store.site.is_instructions]
        earlier = _held_elsewhere(store, shared)
        for file in sorted(store.checked, key=lambda file: file.kind != "index"):
            is_shared = file.kind in _LASTING and bool(shared)
            for copy in find_copies(file, earlier if is_shared else {}, file.kind not in _LASTING):
                yield _finding(file, copy)
            if is_shared and len(shared) > 1:
                earlier.update(dict.fromkeys(set(file.derived(Statements).first).difference(earlier), file))


def _held_elsewhere(store: Store, checked: list[MemoryFile]) -> dict[str, Document]:
    """Which of the files that are not being checked holds each of the checked files' statements."""
    wanted = {fingerprint for file in checked for fingerprint in file.derived(Statements).first}
    found: dict[str, Document] = {}
    for file in reversed(store.derived(neighbours) if wanted else []):
        found.update(dict.fromkeys(file.derived(Statements).first.keys() & wanted, file))
    return found


def _finding(file: MemoryFile, copy: Copy) -> Finding:
    first, last, original = copy.entries[0], copy.entries[-1], copy.originals[0]
    if first is last:
        span: Span = first
        message = f"the same as {file.mention(original)}"
    else:
        span = file.span(first.start, last.end)
        message = f"a block of {len(copy.entries):,} entries repeats the one at {file.mention(original)}"
    fix = (
        drop_section(file, *copy.sections)
        if copy.sections
        else drop_entries(file, copy.entries, copy.originals)
    )
    return Finding(
        span, message, "Keep one of them.", key=first.fingerprint, amount=len(copy.entries), fix=fix
    )
