"""Whether git would leave a file out of a commit."""

import os
from collections.abc import Iterable, Mapping

from memlint.repository.git import Git


def ignored_among(paths: Iterable[str], environ: Mapping[str, str]) -> set[str]:
    """The files need not exist yet. One that git tracks is not ignored, whatever the patterns say."""
    by_folder: dict[str, dict[str, list[str]]] = {}
    for path in paths:
        real = folder = os.path.realpath(path)
        while not os.path.isdir(folder):
            folder = os.path.dirname(folder)
        name = f"./{real[len(folder) :].lstrip(os.sep)}"
        by_folder.setdefault(folder, {}).setdefault(name, []).append(path)
    ignored: set[str] = set()
    for folder, names in by_folder.items():
        answer = Git(folder, environ)("check-ignore", "-z", "--stdin", feed=os.fsencode("\0".join(names)))
        ignored.update(
            path for name in os.fsdecode(answer or b"").split("\0") for path in names.get(name, ())
        )
    return ignored
