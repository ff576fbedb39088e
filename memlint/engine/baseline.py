"""The findings that a team has accepted for now. The file holds digests, and no text of the memory."""

from __future__ import annotations

import json
import os

from memlint.credentials import redact
from memlint.engine.files import MemoryFile
from memlint.engine.masking import store_mask
from memlint.engine.run import Result
from memlint.engine.tally import Known, Tally
from memlint.errors import MemlintError, UnreadableError
from memlint.layouts.model import relative_to
from memlint.reading import read_text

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
    key = result.store.derived(store_mask).apply(result.finding.key)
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


def updated_baseline(path: str, results: list[Result], ran: set[tuple[str, str]]) -> dict[Identity, Known]:
    """The present findings, and the old ones of each existing file and rule that did not run."""
    old = read_baseline(path).known if os.path.lexists(path) else {}
    kept = {
        (name, rule, key): seen
        for (name, rule, key), seen in old.items()
        if (name, rule) not in ran
        and (":" in name or os.path.lexists(os.path.join(os.path.dirname(path), name)))
    }
    return kept | Tally(identity, (result for result in results if result.may_be_baselined)).known


def baseline_text(known: dict[Identity, Known]) -> str:
    """One finding a line, sorted, so that the file merges and diffs well."""
    lines = []
    for (path, rule, key), seen in sorted(known.items(), key=lambda pair: pair[0]):
        figures = {name: value for name in ("count", "errors", "amount") if (value := getattr(seen, name))}
        lines.append("\n  " + json.dumps({"path": path, "rule": rule, "digest": key, **figures}))
    return f'{{"version": {_VERSION}, "findings": [{",".join(lines)}\n]}}\n'
