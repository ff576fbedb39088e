"""Asks git a question."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_TIMEOUT = 60


def git(folder: str, environ: Mapping[str, str], *arguments: str) -> bytes | None:
    """What the command prints, or None where it fails or git is not installed."""
    import subprocess

    # A repository's own config could name a program as its file-system monitor.
    command = ["git", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(
            command, cwd=folder, env=environ, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TIMEOUT
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None
