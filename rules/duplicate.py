from collections.abc import Iterator
from functools import partial

from memlint import Example, Finding, Fix, MemoryFile, Rule, Store
from memlint.documents import Document, Span
from memlint.engine.comparing import lasting, neighbours
from memlint.facts.copies import Copy, find_copies
from memlint.facts.statements import Statements


class Duplicate(Rule):
    """The same entry, keyed line or block stands twice.

    Copies cost room, and one is forgotten when the other changes. The rule compares within a file, across a
    store, and with the project's instruction files, and disregards date, source, letter case and spacing.
    Template labels, fields under different headings, log lines of different days, retired entries,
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
        comparable = [] if store.site.is_instructions else lasting(store.checked)
        earlier = _held_elsewhere(store, comparable)
        for file in sorted(store.checked, key=lambda file: file.kind != "index"):
            is_shared = not store.site.is_instructions and bool(lasting([file]))
            is_log = file.kind == "log" or not lasting([file])
            for copy in find_copies(file, earlier if is_shared else {}, is_log):
                yield _finding(file, copy)
            if is_shared and len(comparable) > 1:
                earlier.update(dict.fromkeys(set(file.derived(Statements).first).difference(earlier), file))


def _held_elsewhere(store: Store, checked: list[MemoryFile]) -> dict[str, Document]:
    """Which of the files that are not being checked holds each of the checked files' statements."""
    wanted = {fingerprint for file in checked for fingerprint in file.derived(Statements).first}
    found: dict[str, Document] = {}
    for file in reversed(store.derived(neighbours) if wanted else []):
        found.update(dict.fromkeys(file.derived(Statements).first.keys() & wanted, file))
    return found


def _finding(file: MemoryFile, copy: Copy) -> Finding:
    from memlint.engine.dropping import can_drop, drop

    first, last, original = copy.entries[0], copy.entries[-1], copy.originals[0]
    if first is last:
        span: Span = first
        message = f"the same as {file.mention(original)}"
    else:
        span = file.span(first.start, last.end)
        message = f"a block of {len(copy.entries):,} entries repeats the one at {file.mention(original)}"
    fix = Fix("drop the copy", partial(drop, file, copy), safe=True) if can_drop(file, copy) else None
    return Finding(
        span, message, "Keep one of them.", key=first.fingerprint, amount=len(copy.entries), fix=fix
    )
