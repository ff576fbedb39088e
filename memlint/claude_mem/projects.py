"""What claude-mem calls a project. Under any other name, its rows and memlint's would never meet."""

from __future__ import annotations

import os

from memlint.claude_mem.settings import Settings
from memlint.layouts.model import Context
from memlint.layouts.roots import main_checkout
from memlint.repository.git import git


def project_names(settings: Settings, context: Context) -> list[str]:
    """The last is this project's. A worktree's context also draws on the main checkout's, the first."""
    if settings.project:
        return [settings.project]
    # Claude Code names the folder in which it was started, wherever the agent has gone since.
    start = context.environ.get("CLAUDE_PROJECT_DIR", "").strip() or context.cwd
    top = os.fsdecode(git(start, context.environ, "rev-parse", "--show-toplevel") or b"").strip()
    root = os.path.normpath(top or start)
    name = os.path.basename(root) or "unknown-project"
    if (main := main_checkout(root)) == root:
        return [name]
    return [os.path.basename(main), f"{os.path.basename(main)}/{name}"]
