"""The files that instruction files pull in with `@path`. The hook asks on every write."""

from __future__ import annotations

import os
import re

from memlint.layouts.catalogue import MARKDOWN
from memlint.layouts.model import Location, is_within
from memlint.layouts.roots import user_folder
from memlint.reading import text_or_nothing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from memlint.layouts.model import Context
    from memlint.layouts.resolver import Resolver

#: Claude Code also loads `AGENTS.md`, and expands the imports in it.
_IMPORTING = ("claude-code", "gemini", "codebuddy", "codex", "dsh")
#: Gemini's limit. Claude Code stops one earlier.
_HOPS = 5
_IMPORT = r"(?<![\w/])@((?:\\ |[^\s#`*@]){1,1000})"
#: Written for people, so the rules about memory's prose do not suit them.
_MANUALS = ("readme", "contributing", "changelog")


def imported(sources: Iterable[Location], resolver: Resolver, *, parse: bool = True) -> Iterator[Location]:
    """Without `parse`, which is the costly part, a mention in code or a comment counts too."""
    level = [source for source in sources if source.kind == "instructions" and source.layout in _IMPORTING]
    seen = {source.path for source in level}
    for _ in range(_HOPS):
        importers, level = level, []
        for importer in importers:
            for path in _targets(importer, resolver.context, parse):
                if path not in seen:
                    seen.add(path)
                    level.append(_location(path, importer, resolver))
        yield from level


def _targets(importer: Location, context: Context, parse: bool) -> Iterator[str]:
    text = text_or_nothing(importer.path).removeprefix("\ufeff")
    if "@" not in text:
        return
    if parse:
        text = _prose(text)
    folder = os.path.dirname(
        os.path.realpath(importer.path) if os.path.islink(importer.path) else importer.path
    )
    for word in dict.fromkeys(re.findall(_IMPORT, text)):
        name = word.replace("\\ ", " ").rstrip(".,:;)。，")
        path = os.path.normpath(context.home + name[1:] if name[:2] == "~/" else os.path.join(folder, name))
        if os.path.isfile(path) and _may_follow(path, importer, context):
            yield path


def _prose(text: str) -> str:
    from memlint.documents import Document

    document, kept, start = Document(text), [], 0
    for span in sorted([*document.verbatim, *document.comments, *document.code_spans], key=lambda s: s.start):
        kept.append(document.text[start : span.start])
        start = max(start, span.end)
    return " ".join([*kept, document.text[start:]])


def _may_follow(path: str, importer: Location, context: Context) -> bool:
    """A repository must not have memlint read, or fix, just any file of the user's."""
    store = importer.store
    if store.scope == "global" or (is_within(path, store.root) and ".git" not in path.split(os.sep)):
        return True
    folders = (user_folder(".claude", context), *context.allowed_targets)
    return path.endswith(MARKDOWN) and any(is_within(path, folder) for folder in folders)


def _location(path: str, importer: Location, resolver: Resolver) -> Location:
    is_foreign = f"{os.sep}node_modules{os.sep}" in path
    if not is_foreign and (own := resolver.locate(path)):
        return own
    name = os.path.basename(path).lower()
    is_prose = name.endswith(MARKDOWN) and not name.startswith(_MANUALS) and not is_foreign
    layout = "claude-code" if importer.layout in ("codex", "dsh") else importer.layout
    return Location(path, "instructions" if is_prose else "data", layout, importer.store)
