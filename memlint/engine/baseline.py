"""The findings that a team has accepted for now. The file holds digests, and no text of the memory."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable

from memlint.credentials import redact
from memlint.documents import read_text
from memlint.engine.files import MemoryFile, relative_to
from memlint.engine.masking import Mask
from memlint.engine.run import Result
from memlint.engine.tally import Known, Tally
from memlint.errors import MemlintError, UnreadableError

_VERSION = 1

#: Path, rule and digest.
Identity = tuple[str, str, str]


def identity(result: Result) -> Identity:
    """Names a finding alike on every machine, wherever its line moves."""
    return baseline_path(result.file), result.rule.id, digest(result)


def baseline_path(file: MemoryFile) -> str:
    return file.derived(_portable_path)


def digest(result: Result) -> str:
    from hashlib import sha256

    # A digest of a line with a short password in it could be reversed by trial.
    key = result.store.derived(Mask).apply(result.finding.key)
    return sha256(f"{result.rule.id}\0{key}".encode(errors="replace")).hexdigest()[:16]


def _portable_path(file: MemoryFile) -> str:
    inside = relative_to(file.path, file.context.config_root)
    return redact(f"{file.layout}:{file.name}" if os.path.isabs(inside) else inside)


def read_baseline(path: str) -> Tally[Identity]:
    tally = Tally(identity)
    try:
        content = json.loads(read_text(path).removeprefix("\ufeff"))
        if content["version"] != _VERSION:
            raise MemlintError(f"{path} was written by a newer memlint")
        for item in content["findings"]:
            known = Known(int(item["count"]), int(item.get("errors", 0)), float(item.get("amount", 0)))
            tally.known[str(item["path"]), str(item["rule"]), str(item["digest"])] = known
    except (UnreadableError, ValueError, TypeError, KeyError, RecursionError, OverflowError):
        raise MemlintError(
            f"{path} is not a baseline; restore it, or delete it and use --update-baseline"
        ) from None
    return tally


def baseline_text(known: Iterable[tuple[Identity, Known]]) -> str:
    """One finding a line, sorted, so that the file merges and diffs well."""
    lines = []
    for (path, rule, key), seen in sorted(known, key=lambda pair: pair[0]):
        figures = {name: value for name in ("count", "errors", "amount") if (value := getattr(seen, name))}
        lines.append("\n  " + json.dumps({"path": path, "rule": rule, "digest": key, **figures}))
    return f'{{"version": {_VERSION}, "findings": [{",".join(lines)}\n]}}\n'
