from collections.abc import Iterator

from memlint import Finding, Rule, Store, Write
from memlint.engine.comparing import live_pairs, pair_finding


class Conflict(Rule):
    """Two live entries differ only in a value or a negation.

    An agent that reads both picks one at random. Logs record history and are exempt, as are retired
    entries, reports of events, lists that fill one frame in several ways, and the same setting under
    headings such as "Staging" and "Production".
    """

    id = "conflict"
    marks = ("integrity",)
    local = True
    passes = (
        "- [2026-08-02] The API listens on port 8080 → superseded [2026-09-01]\n"
        "- The API listens on port 9090",
        "## Staging\n- The pool size is 5\n\n## Production\n- The pool size is 50",
    )
    fails = (
        "- The API listens on port 8080\n- The API listens on port 9090",
        "- 周五可以发布生产环境\n- 周五不要发布生产环境",
    )

    def check(self, store: Store, write: Write | None = None) -> Iterator[Finding]:
        for pair in live_pairs(store, "opposite", "other value"):
            yield pair_finding(pair, "contradicts", "Mark the one that no longer holds as superseded.", write)
