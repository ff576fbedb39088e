"""The values that code and config give to named settings."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from memlint.credentials import find_secrets
from memlint.repository.definitions import in_tool_folder
from memlint.repository.source import Source, is_test
from memlint.repository.syntax import Mention, line_at, lines_of, mentions

if TYPE_CHECKING:
    from memlint.repository.facts import Commit
    from memlint.repository.repository import Repository

Value = float | bool | str

#: A name that more files set is a common variable or argument, not a setting.
_MOST_FILES = 10
_NUMBER = r"-?\d[\d_]*(?:\.\d+)?"
_LITERAL = (
    rf"(?:(?P<number>{_NUMBER}(?:\s*\*\s*{_NUMBER})*)[fFLuU]?|(?P<truth>(?i:true|false))"
    r"|(?P<quote>[\"'])(?P<text>[^\"'\\]{1,80})(?P=quote))\s*(?:$|[,;)}]|#|/[/*]|as const)"
)
_ASSIGNS = r"[\"']?\]?\s*(?::\s*[\w.<>\[\]|&' ]+?\s*=|:=|\?=|=>|=|:)(?![=:])\s*"
_FALLS_BACK = r"(?:[\"']\s*,|[\"']?[\])]*\s*(?:\|\||\?\?|or\b)|:-)\s*"
_DEFAULT = r"(?:\w+\(\s*default\s*=\s*)?"
_READS_ENVIRONMENT = r"(?i)env[\w.]*[.(\[][\"']?$|\$\{$"
_ENVIRONMENT_FILE = r"(?i)\benv\b|dockerfile|makefile|\.(?:ya?ml|sh|ps1|bat)$"
_SECRETS_FILE = r"(?i)(?:^|/)(?:[^/]*\.env(?:rc)?(?:\.(?!example|sample|template)[\w.]+)?|secrets?\.\w+)$"
#: A short number or word under such a name can be a secret that no detector knows.
_SECRET_NAME = (
    r"(?i)passw|secret|credential|(?:pass|pwd|token|key|pin|salt|code|otp|auth|dsn|seed)(?:_?\d+)?$"
)


class Setting(NamedTuple):
    """`value` is None where it is computed, or may be a secret. `shown` is as the code spells it.

    `fixed` is false for an environment variable, which each run may set anew.
    """

    path: str
    line: int
    value: Value | None
    shown: str = ""
    fixed: bool = True


class Settings:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._source = repo.derived(Source)
        self._read = cache(repo.read)

    def files_setting(self, names: Iterable[str]) -> dict[str, list[str]]:
        """For each name that has a plain value somewhere, the product's files that set it."""
        if not (asked := sorted(set(names))):
            return {}
        found = self._repo.cached(("settings", self._source.stamp, *asked), lambda: self._find(asked))
        return {name: paths for name, paths in zip(asked, found, strict=True) if paths}

    def of(self, name: str, paths: Iterable[str], commit: Commit | None = None) -> list[Setting]:
        """Each place in these files that sets it, today or at a commit."""
        texts = {path: self._read(path, commit) if commit else self._source.text(path) for path in paths}
        return [setting for path, text in texts.items() for setting in _settings(name, text or "", path)]

    def is_secret(self, setting: Setting) -> bool:
        """Ask this before showing a value. The lines above count, since they may say what it is for."""
        if re.search(_SECRETS_FILE, setting.path):
            return True
        text = self._source.text(setting.path)
        return bool(find_secrets(lines_of(text, setting.line - 2, setting.line)))

    def _find(self, names: list[str]) -> list[list[str]]:
        paths: defaultdict[str, list[str]] = defaultdict(list)
        with_values = set()
        product = [path for path in self._source.paths if not is_test(path) and not in_tool_folder(path)]
        for path, found in self._source.search(names, product):
            for name in found:
                if len(paths[name]) <= _MOST_FILES and (settings := self.of(name, [path])):
                    paths[name].append(path)
                    if any(setting.value is not None for setting in settings):
                        with_values.add(name)
        return [
            paths[name] if name in with_values and len(paths[name]) <= _MOST_FILES else [] for name in names
        ]


def _settings(name: str, text: str, path: str) -> Iterator[Setting]:
    for mention in mentions(name, text, path):
        if operator := _operator(mention):
            literal = re.match(_DEFAULT + _LITERAL, mention.after[operator.end() :])
            value = _value(literal) if literal and not re.search(_SECRET_NAME, name) else None
            shown = "" if value is None or not literal else _spelling(literal)
            yield Setting(
                path,
                line_at(text, mention.offset),
                value,
                shown,
                operator.re.pattern != _FALLS_BACK and not re.search(_ENVIRONMENT_FILE, path),
            )


def _operator(mention: Mention) -> re.Match[str] | None:
    if re.search(_READS_ENVIRONMENT, mention.before):
        return re.match(_FALLS_BACK, mention.after)
    return re.match(r"\s+" if re.search(r"#\s*define\s+$", mention.before) else _ASSIGNS, mention.after)


def _spelling(literal: re.Match[str]) -> str:
    """Environment variables hold numbers and truth values as text."""
    spelling: str = literal["number"] or literal["truth"] or literal["text"]
    return (
        f'"{spelling}"'
        if literal["text"] and not re.fullmatch(rf"{_NUMBER}|(?i:true|false)", spelling)
        else spelling
    )


def _value(literal: re.Match[str]) -> Value:
    spelling = _spelling(literal)
    if spelling.startswith('"'):
        return spelling[1:-1]
    if spelling.isalpha():
        return spelling.lower() == "true"
    return math.prod(float(factor.replace("_", "")) for factor in spelling.split("*"))
