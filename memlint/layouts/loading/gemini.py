"""Gemini CLI: the user's file, its memory of this folder, then each folder's from the git root down."""

from __future__ import annotations

import os

from memlint.layouts.catalogue import INDEX
from memlint.layouts.hosts import gemini_memories, host_setting
from memlint.layouts.loading.following import follow
from memlint.layouts.loading.model import Loading, When
from memlint.layouts.model import is_within
from memlint.layouts.roots import git_root
from memlint.layouts.settings import names

TITLE = "Gemini CLI"
MARKS = ("GEMINI.md", ".gemini")


def at_start(loading: Loading) -> None:
    for name in _names(loading):
        _read(loading.user(f".gemini/{name}"), loading)
    if memory := _memory(loading):
        paths = (os.path.join(memory, name) for name in (INDEX, *_names(loading)))
        _read(next(filter(loading.has, paths), ""), loading)
    for folder in loading.git_folders:
        for name in _names(loading):
            _read(os.path.join(folder, name), loading)


def later(loading: Loading) -> None:
    for path in loading.below(*_names(loading)):
        _read(path, loading, "on demand", f"once a file in {loading.name(os.path.dirname(path))}/ is touched")
    if memory := _memory(loading):
        loading.offer(memory, "when the agent follows the index")
    loading.skip(os.path.join(loading.project, "AGENTS.md"), "the setting context.fileName does not name it")


def _read(path: str, loading: Loading, when: When = "start", note: str = "") -> None:
    if item := loading.add(path, when, note):
        top = git_root(os.path.dirname(path), loading.context) or os.path.dirname(path)
        list(
            follow(
                loading,
                item,
                "gemini",
                lambda to: "" if is_within(to, top) else "it lies outside the project",
            )
        )


def _names(loading: Loading) -> list[str]:
    named = names(
        host_setting(loading.start, loading.context, ".gemini/settings.json", "context", "fileName")
    )
    return list(dict.fromkeys([*named, "GEMINI.md"]))


def _memory(loading: Loading) -> str | None:
    return gemini_memories(loading.project, loading.context).get(os.path.normcase(loading.start))
