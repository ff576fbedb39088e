"""The list of what a host loads, and what each host's module needs to fill it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from memlint.documents import Document
from memlint.errors import UnreadableError
from memlint.layouts import catalogue
from memlint.layouts.caps import usages
from memlint.layouts.discover import discover
from memlint.layouts.model import Context, Location, is_within, relative_to
from memlint.layouts.resolver import Resolver
from memlint.layouts.roots import git_root, main_checkout, project_root, user_folder
from memlint.layouts.usage import Usage
from memlint.layouts.walk import tracked_paths
from memlint.reading import read_text

When = Literal["start", "on demand", "never"]


def estimate_tokens(text: str) -> int:
    """Four ASCII characters to a token, and one for each other character. Tokenizers differ."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain


class Item:
    """One file, and when the host loads it."""

    def __init__(self, path: str, when: When, note: str = "", importer: Item | None = None) -> None:
        self.path = path
        self.when = when
        #: What makes it load, or why it does not load in full.
        self.note = note
        self.importer = importer
        #: Whether the host would load it at the start with no import.
        self.loads_by_itself = when == "start" and not importer
        #: How many imports lead to it.
        self.depth: int = importer.depth + 1 if importer else 0
        self.size = os.path.getsize(path) if os.path.isfile(path) else 0
        #: What reaches the model.
        self.text = ""
        #: The first and last line that a cap cuts off.
        self.cut: tuple[int, int] | None = None
        self.document = Document("", path)
        #: The file that the host loads in its place, and whether its import is one too many in a row.
        self.replaced_by = ""
        self.is_too_deep = False

    def apply(self, caps: Iterable[Usage], lines: Iterable[tuple[int, str]] | None = None) -> None:
        """Cut it as the tightest of these caps does. `lines` are those that count, where not all do."""
        over = [cap for cap in caps if cap.lines and cap.loss in ("tail", "middle", "file")]
        if not (tightest := min(over, key=lambda cap: cap.lines or (0, 0), default=None)):
            return
        first, last = self.cut = tightest.lines or (0, 0)
        kept = (
            line for number, line in lines or enumerate(self.document.lines, 1) if not first <= number <= last
        )
        self.text = "\n".join(kept)
        self.note = f"the cap is {tightest.limit:,} {tightest.unit}{' for all files' * bool(tightest.shared)}"
        if tightest.loss == "file" or tightest.shared >= tightest.limit:
            self.drop(self.note)

    def drop(self, why: str) -> None:
        self.when, self.note, self.text, self.cut = "never", why, "", None


class Loading:
    """`items` are in the order in which the host loads them."""

    def __init__(self, host: str, title: str, context: Context) -> None:
        self.host = host
        self.title = title
        self.start = os.path.realpath(context.cwd)
        self.context = context.replace(cwd=self.start, host=host, excludes=(), include_global=False)
        self.project = project_root(self.start, self.context)
        self._items: dict[str, Item] = {}

    @property
    def items(self) -> list[Item]:
        return list(self._items.values())

    def at(self, when: When) -> list[Item]:
        return [item for item in self._items.values() if item.when == when]

    def item(self, path: str) -> Item | None:
        """The file's item, under any of its names."""
        return self._items.get(os.path.realpath(path))

    def add(
        self, path: str, when: When = "start", note: str = "", importer: Item | None = None
    ) -> Item | None:
        """List a file once. None where it is missing, blank, unreadable or already listed."""
        known = self.item(path)
        if known and when == "start" and not importer:
            known.loads_by_itself = True
        if not self.has(path) or (known and (known.when == "start" or known.when == when)):
            return None
        item = Item(path, when, note, importer)
        try:
            item.document = Document(read_text(path), path)
        except UnreadableError as error:
            item.note = f"memlint cannot read it: {error}"
        else:
            if not item.document.text.strip():
                return None
        item.text = item.document.raw
        self._items.pop(real := os.path.realpath(path), None)
        self._items[real] = item
        return item

    def skip(self, path: str, why: str, importer: Item | None = None) -> Item:
        """List a file as one that does not load, unless it is missing or loads in another way."""
        item = Item(path, "never", why, importer)
        if self.has(path) or importer:
            self._items.setdefault(os.path.realpath(path), item)
        return item

    def has(self, path: str) -> bool:
        return os.path.isfile(path) and (not self.context.tracked or path in self._tracked)

    def user(self, name: str) -> str:
        return user_folder(name, self.context)

    def name(self, path: str) -> str:
        """As a reader would write it."""
        if is_within(path, self.project):
            return os.path.relpath(path, self.start).replace(os.sep, "/")
        inside = relative_to(path, self.context.home)
        return path if inside == path else f"~/{inside}"

    def caps(self, item: Item) -> list[Usage]:
        """This host's caps on the file, without those that are only advice."""
        found = self._resolver.locate_named(item.path)
        location = Location(item.path, found.kind, self.host, found.store, pinned=True)
        return [cap for cap in usages(location, item.document, self.context) if cap.weight != "advice"]

    def folders_from(self, top: str | None) -> list[str]:
        """From `top` down to the start. With none, the start alone."""
        folders = [self.start]
        while top and len(folders[0]) > len(top):
            folders.insert(0, os.path.dirname(folders[0]))
        return folders

    @property
    def git_folders(self) -> list[str]:
        return self.folders_from(git_root(self.start, self.context))

    @property
    def project_folders(self) -> list[str]:
        return self.folders_from(self.project)

    @cached_property
    def instruction_files(self) -> list[str]:
        """Every name of every instruction file in the project."""
        found = discover([self.project], self.context)[0]
        return sorted(
            path for one in found if one.kind == "instructions" for path in (one.path, *one.other_paths)
        )

    def below(self, *names: str) -> list[str]:
        """The instruction files with these names in the folders under the start."""
        return [
            path
            for path in self.instruction_files
            if os.path.basename(path) in names and is_within(os.path.dirname(path), self.start)
            if os.path.dirname(path) != self.start
        ]

    def offer(self, folder: str, note: str) -> None:
        """List a store's Markdown files as ones that the agent may read."""
        for path in self.files_under(folder):
            if path.endswith(catalogue.MARKDOWN) and not self.item(path):
                self.add(path, "on demand", note)

    def files_under(self, top: str, may_leave: bool = False) -> Iterator[str]:
        """Through linked folders too. A repository's link must not have memlint list the user's folders."""
        bounds = (self.project, main_checkout(self.project), *self.context.allowed_targets)
        is_bounded, seen = not may_leave and is_within(top, self.project), set()
        for folder, subfolders, files in os.walk(top, followlinks=True):
            real = os.path.realpath(folder)
            if is_bounded and not any(is_within(real, os.path.realpath(bound)) for bound in bounds):
                self._items[real] = Item(folder, "never", "a link leads out of the project")
                subfolders.clear()
            elif real in seen or (folder != top and is_within(os.path.realpath(top), real)):
                subfolders.clear()
            else:
                seen.add(real)
                subfolders[:] = sorted(set(subfolders) - {".git", "node_modules"})
                yield from (os.path.join(folder, name) for name in sorted(files))

    @cached_property
    def _resolver(self) -> Resolver:
        return Resolver(self.context)

    @cached_property
    def _tracked(self) -> set[str]:
        return tracked_paths(self.project, self._resolver)
