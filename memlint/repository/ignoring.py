"""Whether git would leave a file out of a commit."""

import os
from collections.abc import Mapping

from memlint.repository.git import git


def is_ignored(path: str, environ: Mapping[str, str]) -> bool:
    """The file need not exist yet. One that git tracks is not ignored, whatever the patterns say."""
    real = folder = os.path.realpath(path)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return bool(git(folder, environ, "check-ignore", os.path.join(".", os.path.relpath(real, folder))))
