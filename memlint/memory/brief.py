"""What a subagent is told of memory: the opening of each index."""

from __future__ import annotations

from memlint.credentials import Mask, redact_spans
from memlint.documents import Document
from memlint.documents.hidden import without_hidden
from memlint.engine.inputs import MemoryFile
from memlint.layouts.catalogue import INDEX
from memlint.layouts.usage import Unit, size
from memlint.memory.scopes import Scopes
from memlint.render import render

BRIEF_CHARACTERS = 2000


class Excerpt:
    """An index, redacted and then cut where an entry ends."""

    def __init__(self, index: MemoryFile, path: str, mask: Mask, limit: int, unit: Unit) -> None:
        self.scope = index.location.store.scope
        self.path = path
        secrets = mask.secrets_in(index.text, index.secrets)
        body = redact_spans(index.text, secrets, index.body_start, len(index.text))
        visible = without_hidden(body)
        document = Document((visible if visible == body else mask.redact(visible)).strip())
        self.text, self.left_out = document.text, 0
        if size(self.text, unit) > limit:
            ends = [span.end for span in (*document.entries, *document.rows, *document.verbatim)]
            cut = max(
                (end for end in ends if end <= limit and size(self.text[:end], unit) <= limit), default=0
            )
            self.text, self.left_out = self.text[:cut], sum(end > cut for end in ends)


def indexes(scopes: Scopes) -> list[MemoryFile]:
    """The project's and the user's, where they hold anything."""
    return [index for store in scopes.stores() if (index := scopes.load(store, INDEX)).entries or index.rows]


def brief(scopes: Scopes, limit: int = BRIEF_CHARACTERS, unit: Unit = "characters") -> str:
    """Empty where there is no memory."""
    mask = scopes.session.mask()
    found = [Excerpt(index, scopes.shown(index.path), mask, limit, unit) for index in indexes(scopes)]
    return render("brief.md.j2", excerpts=found) if found else ""
