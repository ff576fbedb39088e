"""The code as evidence: who holds a name, what changed in a file, and lines that are safe to quote."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Collection
from functools import cache

from memlint.credentials import Mask, Secret, redact_spans
from memlint.repository import Commit, Repository
from memlint.repository.source import LARGEST_FILE, Source, is_test
from memlint.review.versions import Change, Version

#: Files whose job is to hold secrets.
_SECRET_FILE = (
    r"(?i)(?:^|/)(?:\.env[^/]*|[^/]*\.(?:env|pem|key|p12|pfx|tfvars)|\.(?:netrc|npmrc|pypirc|pgpass|htpasswd)"
    r"|\.dev\.vars|id_[a-z0-9]+|\.?(?:secrets?|credentials)(?:\.(?:json|ya?ml|toml|ini))?)$"
)
_IN_A_NAME = bytes(byte if re.match(rb"\w", bytes([byte])) else ord(" ") for byte in range(256))
#: In a partial clone, each missing version costs a new process.
_MOST_MISSING = 20
_WIDTH = 140


class Code:
    def __init__(self, repo: Repository, mask: Mask, names: Collection[str]) -> None:
        self._repo, self._mask, self._source = repo, mask, repo.derived(Source)
        self._ignored = _tracked_though_ignored(repo)
        #: The only files that are compared or quoted.
        self.paths = {path for path in self._source.paths if not self.is_private(path)}
        #: The files that hold each of the names, the product's before its tests'.
        self.holders = self._find_holders(names)
        self._missing = 0
        self.today, self.change = cache(self._today), cache(self._change)
        self._compare, self._secrets = cache(self._compare_with), cache(self._find_secrets)

    def is_private(self, path: str) -> bool:
        return path in self._ignored or re.search(_SECRET_FILE, path) is not None

    def quote(self, version: Version, line: int | None, sign: str = "") -> list[str]:
        """One line, or none. Secrets are sought in the whole file, before the line is cut."""
        if not line or line > version.line_count:
            return []
        span = version.line_span(line)
        text = redact_spans(version.text, self._secrets(version), span.start, span.end).strip()
        place = version.path if sign == "-" else f"{version.path}:{line}"
        return [f"{sign} {place}: {text[:_WIDTH]}{'…' * (len(text) > _WIDTH)}".lstrip()]

    def _find_holders(self, names: Collection[str]) -> dict[str, list[str]]:
        self._repo.progress("searching the code")
        holders = defaultdict(list)
        wanted = {name.encode() for name in names}
        for path in sorted(self.paths if wanted else (), key=lambda path: (is_test(path), path)):
            if b"\0" not in (content := self._source.content(path))[:1000]:
                for name in wanted.intersection(content.translate(_IN_A_NAME).split()):
                    holders[name.decode()].append(path)
        return dict(holders)

    def _today(self, path: str) -> Version:
        return Version(self._source.text(path), path)

    def _change(self, path: str, commit: Commit) -> Change:
        """A version that cannot be read counts as unchanged."""
        if not self._repo.had(path, commit):
            return self._compare(path, "")
        old = self._repo.read(path, commit) if self._missing < _MOST_MISSING else None
        self._missing += old is None
        return self._compare(path, self.today(path).text if old is None or len(old) > LARGEST_FILE else old)

    def _compare_with(self, path: str, old: str) -> Change:
        return Change(Version(old, path), self.today(path))

    def _find_secrets(self, version: Version) -> list[Secret]:
        return self._mask.secrets_in(version.text)


def _tracked_though_ignored(repo: Repository) -> set[str]:
    listed = repo.git("ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
    return set(os.fsdecode(listed or b"").split("\0"))
