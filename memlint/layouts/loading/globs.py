"""The globs by which a rule file loads only for some of a project's files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from memlint.documents import Document, Span, YamlError, load_yaml
from memlint.patterns import path_matcher

_KEYS = {"claude-code": "paths", "cursor": "globs", "copilot": "applyTo"}
_MOST_GLOBS = 1000


class Scope(NamedTuple):
    #: The line of the key.
    span: Span
    key: str
    #: As the host reads them, with braces expanded. With none, the key has no effect.
    globs: list[str]
    host: str
    #: The host could not read the frontmatter.
    is_broken: bool = False

    def matches_any(self, paths: Iterable[str]) -> bool:
        """Claude Code matches as .gitignore does, in any letter case. Others get the benefit of the doubt."""
        globs = [glob.lower() for glob in self.globs]
        if self.host != "claude-code":
            globs = ["**/" + glob.strip("[]\"'").removeprefix("./").lstrip("/") for glob in globs]
        try:
            return any(map(path_matcher(tuple(globs)), map(str.lower, paths)))
        except (ValueError, re.error):
            return True

    def samples(self) -> list[str]:
        """For each glob, a path that it would match."""
        paths = (re.sub(r"[*?]+", "x", glob.replace("**/", "")).strip("/") for glob in self.globs)
        return [path for path in paths if path and not {".", ".."} & set(path.split("/"))]

    def __str__(self) -> str:
        return ", ".join(self.globs[:4]) + ", …" * (len(self.globs) > 4)


def scope_of(document: Document, host: str) -> Scope | None:
    """What the key that this host uses says, or None where the file lacks it."""
    key, frontmatter = _KEYS[host], document.frontmatter
    if not frontmatter or frontmatter.too_large:
        return None
    content = frontmatter.content
    if not (found := re.search(rf"(?m)^{key}[ \t]*:.*", content.raw)):
        return None
    span = document.span(content.start + found.start(), content.start + found.end())
    try:
        fields = load_yaml(_quoted(content.raw), typed=False) if frontmatter.error else frontmatter.fields
    except YamlError:
        return Scope(span, key, [], host, is_broken=True)
    value = fields.get(key) if isinstance(fields, dict) else None
    texts = [text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str)]
    parts = (part.strip() for text in texts for part in re.findall(r"(?:\{[^{}]{0,500}\}|[^,])+", text))
    globs = [*islice((glob for part in parts if part for glob in _expanded(part)), _MOST_GLOBS)]
    return Scope(span, key, [] if set(globs) <= {"**"} else globs, host)


def _quoted(yaml: str) -> str:
    """The hosts' second try: a value on its key's line is text, so a bare `**/*.ts` works there."""
    bare = r"(?m)^([A-Za-z_-]+):[ \t]+(?!([\"']).*\2[ \t]*$|\[ ?[\"'])(\S.*)$"
    return re.sub(bare, lambda line: f"""{line[1]}: '{line[3].replace("'", "''")}'""", yaml)


def _expanded(glob: str) -> Iterator[str]:
    if glob.count("{") > 20 or not (braces := re.search(r"\{([^{}]*)\}", glob)):
        yield glob
        return
    for choice in braces[1].split(","):
        yield from _expanded(glob[: braces.start()] + choice.strip() + glob[braces.end() :])
