"""What a manifest says, as plain data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

#: How a range is written: as in npm, Cargo, Composer or Python, or as one version.
Syntax = Literal["npm", "cargo", "composer", "python", "pin"]


class Dependency(NamedTuple):
    """A package or runtime that the manifest at `path` asks for. `range` is empty where it names none."""

    name: str
    range: str
    syntax: Syntax
    is_runtime: bool = False
    path: str = ""


class Task(NamedTuple):
    """Something that a command can name, such as a "script" or a "make target". `*` in `name` is any text."""

    kind: str
    name: str
    body: str = ""
    path: str = ""


class Gap(NamedTuple):
    """The manifest may have further tasks of this kind, which only running its tool would show."""

    kind: str


Declared = Dependency | Task | Gap


class Manifest:
    def __init__(self, path: str, declared: Iterable[Declared] = (), *, is_broken: bool = False) -> None:
        found = [each for each in declared if isinstance(each, Gap) or each.name]
        self.path = path
        self.is_broken = is_broken
        self.dependencies = [each._replace(path=path) for each in found if isinstance(each, Dependency)]
        self.tasks = [each._replace(path=path) for each in found if isinstance(each, Task)]
        self.gaps = {each.kind for each in found if isinstance(each, Gap)}
