"""Where memlint's own files are. The hook asks on every event, so this imports only `os`."""

import os

from memlint.layouts.model import Context

CONFIG_NAMES = (".memlint.yaml", ".memlint.yml")
BASELINE_NAME = ".memlint-baseline.json"


def user_config_path(context: Context) -> str:
    """Where the user's own config is, or would be."""
    named = context.environ.get("XDG_CONFIG_HOME") or (
        context.environ.get("APPDATA") if os.name == "nt" else ""
    )
    folder = named if named and os.path.isabs(named) else os.path.join(context.home, ".config")
    return os.path.join(folder, "memlint", "config.yaml")


def project_config_path(start: str, root: str) -> str | None:
    """The nearest project config from the folder `start` up to the project's root."""
    while True:
        for name in CONFIG_NAMES:
            if os.path.lexists(path := os.path.join(start, name)):
                return path
        if len(start) <= len(root):
            return None
        start = os.path.dirname(start)
