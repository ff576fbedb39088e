"""The hosts whose loading memlint knows. Each has a module with `at_start` and `later`."""

from __future__ import annotations

import os

from memlint.layouts.loading import claude_code, codex, copilot, dsh, gemini, hermes, openclaw
from memlint.layouts.loading.model import Loading
from memlint.layouts.model import Context

_MODULES = {
    "claude-code": claude_code,
    "codex": codex,
    "dsh": dsh,
    "gemini": gemini,
    "copilot": copilot,
    "hermes": hermes,
    "openclaw": openclaw,
}
HOSTS = tuple(_MODULES)


def what_loads(host: str, context: Context, *, on_demand: bool = False) -> Loading:
    """What the host loads when it starts in `context.cwd`. Nothing in the result is redacted.

    `on_demand` adds what may load later, which takes a walk of the project.
    """
    module = _MODULES[host]
    loading = Loading(host, module.TITLE, context)
    module.at_start(loading)
    if on_demand:
        module.later(loading)
    return loading


def hosts_in_use(context: Context) -> list[str]:
    """Those with a file or folder of their own between the project's root and `context.cwd`."""
    folders = Loading("", "", context).project_folders
    return [
        host
        for host, module in _MODULES.items()
        if any(os.path.lexists(os.path.join(folder, name)) for folder in folders for name in module.MARKS)
    ]
