"""Readers of the files of task runners. Each takes a file's text and yields what it declares."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memlint.repository.manifests.formats import from_yaml, items, string, table
from memlint.repository.manifests.model import Declared, Gap, Task

_VARIABLE = r"\$[({](\w+)[)}]"


def makefile(text: str) -> Iterator[Declared]:
    text = text.replace("\\\n", " ")
    values = dict(re.findall(r"(?m)^(\w+) *[:?]*= *(.*)", text))
    for targets, recipe in re.findall(r"(?m)^(?!\t)([^\n:=#]+)::?(?![:=]).*((?:\n\t.*)*)", text):
        for name in re.sub(_VARIABLE, lambda match: values.get(match[1], "$")[:1000], targets).split():
            # A rule for every name is a way to pass arguments, and proves no target.
            if "$" in name or name in ("%", ".DEFAULT"):
                yield Gap("make target")
            else:
                yield Task("make target", name.replace("%", "*"), recipe)
    if re.search(r"(?m)^ *[-s]?include +(?!\S*\.env)|\$[({]eval\b.*\bcall\b", text):
        yield Gap("make target")


def build_generator(text: str) -> Iterator[Declared]:
    """CMake and Autotools write a Makefile of their own."""
    yield Gap("make target")


def justfile(text: str) -> Iterator[Declared]:
    recipe = r"""(?m)^@?([A-Za-z_][\w-]*+)(?:[^:\n"']|"[^"\n]*"|'[^'\n]*')*+:(?!=).*((?:\n[ \t].*)*)"""
    for name, body in re.findall(recipe, text.replace("\\\n", " ")):
        yield Task("just recipe", name, body)
    for name in re.findall(r"(?m)^(?:alias|mod\??) +([\w-]+)", text):
        yield from (Task("just recipe", name), Task("just recipe", f"{name}::*"))
    if re.search(r"(?m)^(?:import\b|set +fallback)", text):
        yield Gap("just recipe")


def taskfile(text: str) -> Iterator[Declared]:
    data = from_yaml(text)
    for name, task in table(data, "tasks").items():
        yield Task("task", name, str(table(task).get("cmds", task)))
        yield from (Task("task", string(alias)) for alias in items(table(task).get("aliases")))
    for name, included in table(data, "includes").items():
        for prefix in (name, *items(table(included).get("aliases"))):
            yield from (Task("task", f"{prefix}:*"), Task("task", string(prefix)))
        if "flatten" in table(included):
            yield Gap("task")
    if "<<" in table(data, "tasks"):
        yield Gap("task")


def compose(text: str) -> Iterator[Declared]:
    data = from_yaml(text)
    for name, service in table(data, "services").items():
        yield Task("compose service", name, string(table(service).get("image")))
    if "include" in data or "<<" in table(data, "services"):
        yield Gap("compose service")
