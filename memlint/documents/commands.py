"""The commands that a document shows, in shell blocks and code spans. They are never run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from memlint.documents.spans import Block, Span

if TYPE_CHECKING:
    from memlint.documents.document import Document

_SHELLS = frozenset(
    {"", *"sh bash zsh fish shell console terminal shell-session powershell pwsh ps1 cmd bat".split()}
)
_LONGEST_FOLDER = 300
_INTERPRETER = r"(?:ba|z)?sh|pwsh|powershell|source|python[\d.]*|node|tsx|ts-node|bun|ruby|php|perl|julia"
_TOKEN = r"""(\\\n)|(#.*)|(&&|\|\|?|[;\n()])|((?:"[^"\n]*"|'[^'\n]*'|\\(?!\n)|&(?!&)|[^\s;|()&\\])+)"""


class Command(Span):
    """One simple command: `a && b` is two. `words` leave out a prompt and leading `NAME=value`.

    `folder` is where the `cd`s before it in its block or span lead, as written, or "".
    """

    __slots__ = ("folder", "in_block", "words")

    def __init__(self, words: list[Span], folder: str, in_block: bool) -> None:
        super().__init__(words[0].document, words[0].start, words[-1].end)
        self.words = words
        self.folder = folder
        self.in_block = in_block

    @property
    def arguments(self) -> list[str]:
        """The words as text, without their quotes. The first is the program."""
        return [word.raw.strip("\"'") for word in self.words]

    @property
    def script(self) -> Span | None:
        """The word that names the file to run: `./a.sh`, or what follows an interpreter."""
        arguments = self.arguments
        if arguments[0].startswith(("./", ".\\")):
            return self.words[0]
        runs = (at for at, word in enumerate(arguments[:-1][:3]) if re.fullmatch(_INTERPRETER, word))
        return next((self.words[at + 1] for at in runs), None)


def inside(code_span: Span) -> Span:
    """A code span without its backticks and the spaces next to them."""
    raw = code_span.raw
    start = code_span.end - len(raw.lstrip("` "))
    return Span(code_span.document, start, start + len(raw.strip("` ")))


def body(fence: Block) -> Span:
    """A fence without its first and last line."""
    text = fence.document.text
    start = text.find("\n", fence.start, fence.end) + 1 or fence.end
    end = text.rfind("\n", fence.start, fence.end) if fence.closed else fence.end
    return Span(fence.document, start, max(start, end))


def is_shell(fence: Block) -> bool:
    return fence.name.lower().partition(" ")[0] in _SHELLS


def find_commands(document: Document) -> list[Command]:
    """Those of shell blocks, blocks without a language, and code spans of several words."""
    found = [each for fence in document.fences if is_shell(fence) for each in _commands(body(fence), True)]
    for span in map(inside, document.code_spans):
        if " " in span.raw:
            found += _commands(span, False)
    return sorted(found, key=lambda command: command.start)


def _commands(span: Span, in_block: bool) -> Iterator[Command]:
    folder = ""
    for words in _split(span):
        while words and re.match(r"[$>%]$|[A-Za-z_]\w*=", words[0].raw):
            del words[0]
        if words:
            command = Command(words, folder, in_block)
            yield command
            if words[0].raw in ("cd", "pushd") and len(words) > 1:
                folder = posixpath.normpath(posixpath.join(folder, command.arguments[1]))
                folder = "" if folder == "." else folder[:_LONGEST_FOLDER]


def _split(span: Span) -> Iterator[list[Span]]:
    words: list[Span] = []
    for token in re.compile(_TOKEN).finditer(span.document.text, span.start, span.end):
        if token[4]:
            words.append(Span(span.document, *token.span()))
        elif token[3]:
            yield words
            words = []
    yield words
