"""Whether git would leave a file out of a commit."""

import os
from collections.abc import Mapping, Sequence

from memlint.repository.git import git


def is_ignored(path: str, environ: Mapping[str, str]) -> bool:
    """The file need not exist yet. One that git tracks is not ignored, whatever the patterns say."""
    real = folder = os.path.realpath(path)
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    return bool(git(folder, environ, "check-ignore", os.path.join(".", os.path.relpath(real, folder))))


def ignored_among(paths: Sequence[str], project: str, environ: Mapping[str, str]) -> set[str]:
    """Those of the project's paths that git ignores."""
    ask = ("-c", "core.quotePath=false", "check-ignore", "--")
    answers = (git(project, environ, *ask, *paths[at : at + 200]) for at in range(0, len(paths), 200))
    return {line for answer in answers for line in os.fsdecode(answer or b"").splitlines()}
