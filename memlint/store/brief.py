"""What a subagent is told of memory: the opening of each index."""

from __future__ import annotations

from memlint.credentials import redact
from memlint.documents import Document
from memlint.documents.hidden import without_hidden
from memlint.engine.files import MemoryFile
from memlint.layouts.catalogue import INDEX
from memlint.render import render
from memlint.store.stores import Stores

BRIEF_CHARACTERS = 2000


class Excerpt:
    """An index, redacted and then cut where an entry ends."""

    def __init__(self, index: MemoryFile, path: str, characters: int) -> None:
        self.scope = index.location.site.scope
        self.path = path
        body = index.redacted(index.body_start)
        visible = without_hidden(body)
        document = Document((visible if visible == body else redact(visible)).strip())
        self.text, self.left_out = document.text, 0
        if len(self.text) > characters:
            ends = [span.end for span in (*document.entries, *document.rows, *document.fences)]
            cut = max((end for end in ends if end <= characters), default=0)
            self.text, self.left_out = self.text[:cut], sum(end > cut for end in ends)


def excerpts(stores: Stores, characters: int = BRIEF_CHARACTERS) -> list[Excerpt]:
    indexes = [stores.load(site, INDEX) for site in stores.sites()]
    return [Excerpt(index, stores.shown(index.path), characters) for index in indexes if index.entries or index.rows]


def brief(stores: Stores) -> str:
    """Empty where there is no memory."""
    found = excerpts(stores)
    return render("brief.md.j2", excerpts=found) if found else ""
