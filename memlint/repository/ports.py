"""Which ports the code has given up for others."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from memlint.repository.settings import Setting
from memlint.repository.source import Source, is_test
from memlint.repository.syntax import Mention, line_at, mentions

if TYPE_CHECKING:
    from memlint.repository.facts import Commit
    from memlint.repository.repository import Repository

_BEFORE_A_PORT = r"(?i)port|expose|listen|(?:[a-z\d\"']:|-p[ =])$"


class Ports:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._source = repo.derived(Source)

    def unused(self, ports: Iterable[str]) -> set[str]:
        """Those that stand as a port nowhere in today's code and config. Tests do not count."""
        if not (asked := sorted(set(ports))):
            return set()
        key = ("unused-ports", self._source.stamp, *asked)
        return {asked[index] for index in self._repo.cached(key, lambda: self._find_unused(asked))}

    def replaced(self, questions: Collection[tuple[str, Commit]]) -> dict[tuple[str, Commit], Setting]:
        """Of `unused` ports, each with a commit: today's line that had this port then and has another now."""
        asked, head = sorted(questions), self._repo.head
        if not asked or not head:
            return {}
        key = (
            "port-holders",
            head.id,
            self._source.stamp,
            *(f"{port} {commit.id}" for port, commit in asked),
        )
        holders = self._repo.cached(key, lambda: self._holders(asked))
        return {
            (port, commit): setting
            for (port, commit), paths in zip(asked, holders, strict=True)
            for path in reversed(paths)
            if (setting := self._replacement(port, path, commit))
        }

    def _find_unused(self, ports: list[str]) -> list[int]:
        unseen = set(ports)
        for path, found in self._source.search(
            ports, [path for path in self._source.paths if not is_test(path)]
        ):
            unseen -= {
                port for port in found & unseen if any(_as_a_port(port, self._source.text(path), path))
            }
            if not unseen:
                break
        return [index for index, port in enumerate(ports) if port in unseen]

    def _holders(self, asked: list[tuple[str, Commit]]) -> list[list[str]]:
        ports, commits = {port for port, _ in asked}, {commit for _, commit in asked}
        holders = self._source.search_past(ports, commits, self._source.edited, tests=False)
        return [sorted(holders[at].get(port, ())) for port, at in asked]

    def _replacement(self, port: str, path: str, commit: Commit) -> Setting | None:
        then, now = self._repo.read(path, commit) or "", self._source.text(path)
        for _, before, after in _as_a_port(port, then, path):
            rest = re.escape(after).replace(port, r"\d+")
            for match in re.finditer(rf"(?m)^{re.escape(before)}(\d{{2,5}}){rest}\s*$", now):
                if match[0].strip() not in then:
                    return Setting(path, line_at(now, match.start()), float(match[1]), match[1])
        return None


def _as_a_port(port: str, text: str, path: str) -> Iterator[Mention]:
    for mention in mentions(port, text, path):
        if re.search(_BEFORE_A_PORT, mention.before[-60:]) or re.match(r":\d", mention.after):
            yield mention
