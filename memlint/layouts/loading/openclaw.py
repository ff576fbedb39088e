"""OpenClaw: the bootstrap files of its workspace. A folder with a SOUL.md is taken for that workspace."""

from __future__ import annotations

import os

from memlint.layouts.catalogue import BOOTSTRAP_FILES, OPENCLAW_WORKSPACE
from memlint.layouts.loading.model import Loading
from memlint.layouts.roots import expand
from memlint.layouts.settings import openclaw_setting

TITLE = "OpenClaw"
MARKS = ("SOUL.md",)


def at_start(loading: Loading) -> None:
    for name in BOOTSTRAP_FILES:
        if item := loading.add(os.path.join(_workspace(loading), name)):
            item.apply(loading.caps(item))


def later(loading: Loading) -> None:
    loading.offer(os.path.join(_workspace(loading), "memory"), "when the agent searches its memory")


def _workspace(loading: Loading) -> str:
    if loading.has(os.path.join(loading.start, MARKS[0])):
        return loading.start
    named = openclaw_setting(loading.context, "workspace")
    return expand(named, loading.context) if isinstance(named, str) else loading.user(OPENCLAW_WORKSPACE)
