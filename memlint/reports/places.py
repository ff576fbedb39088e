"""How a code host names a file and a finding: from the repository's root, wherever memlint was run."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from functools import cache

from memlint.credentials import redact
from memlint.engine.baseline import digest
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.inputs import MemoryFile
from memlint.layouts.model import Context, relative_to
from memlint.layouts.roots import git_root
from memlint.state import hashed


def from_root(path: str, file: MemoryFile) -> str:
    """`path` is spelled as a finding in this file spells it. One outside the repository is absolute."""
    cwd, root = file.context.cwd, _root(file.context)
    return redact(relative_to(os.path.normpath(os.path.join(cwd, path)), root)) if root != cwd else path


@cache
def _root(context: Context) -> str:
    return git_root(context.cwd, context) or context.cwd


def fingerprints(findings: Iterable[Diagnostic]) -> dict[Diagnostic, str]:
    """Each differs from the others, and stays the same when its line moves."""
    seen: Counter[str] = Counter()
    named = {}
    for found in findings:
        # A database's row has a path of its own, and its text may be a secret that no store masks.
        content = found.rule if found.record else digest(found)
        name = f"{from_root(found.path, found.file)}\0{content}"
        seen[name] += 1
        named[found] = f"{hashed(name, 16)}:{seen[name]}"
    return named
