"""The shell guard: tells the agent what its command has newly made wrong in memory."""

from __future__ import annotations

import os
from typing import Any

from memlint.credentials import redact
from memlint.engine.diagnostic import Diagnostic
from memlint.engine.masking import printable
from memlint.hosts.hook import commands
from memlint.hosts.hook.advice import advice_lines, is_a_threat
from memlint.hosts.hook.event import Event
from memlint.hosts.hook.reply import Reply
from memlint.hosts.hook.sessions import report_crashes, session_for
from memlint.hosts.hook.snapshot import ADVISED, hashed, identity, reachable, record, tally_of, watched
from memlint.hosts.hook.watch import BACKGROUND, STAMPS
from memlint.layouts.roots import dsh_owner
from memlint.reports.text import headline
from memlint.repository.git import git
from memlint.state import count, is_own_write, prune, stamp

_STORES, _START = "stores", "start"
_NAMES_SHOWN = 3
#: Seconds that may pass between the end of a command and the start of its hook.
_HOOK_DELAY = 0.5


def take_snapshot(event: Event, reply: Reply) -> None:
    prune(event.context.environ, event.context.home)
    event.notes.write(_START, event.context.cwd)
    _Comparison(event, reply, {}).save()


def report_changes(event: Event, reply: Reply) -> None:
    before = event.notes.read(_STORES)
    if not isinstance(before, dict):
        take_snapshot(event, reply)
        return
    comparison = _Comparison(event, reply, before)
    comparison.save()
    changed, findings, foreign = comparison.blame()
    # Parallel hooks see the same change, and one of them reports it.
    if not (changed or findings or foreign) or not event.notes.claim("guard", repr(comparison.stamps)):
        return
    if lines := advice_lines(findings):
        lead = f"memlint: this command changed {_listed(changed) or 'memory'}. Put this right:"
        reply.context.append("\n".join([lead, *lines]))
    # It may be the user's own edit, so it is for the user to judge.
    reply.faults += [f"memory has changed: {headline(found)}" for found in foreign[:1]]
    if changed:
        context = comparison.context
        count(context.environ, context.home, dsh_owner(context) or context.cwd, "bash")


class _Comparison:
    """Only the stores that have changed are read."""

    def __init__(self, event: Event, reply: Reply, before: dict[str, Any]) -> None:
        self._event = event
        # The agent's shell may have wandered off, as into a submodule. Its memory is where it started.
        session = session_for(event, reply, cwd=event.notes.read(_START))
        self.context = session.context
        stores = reachable(self.context)
        self.stamps = {path: stamp(path) for path in watched(stores, self.context)}
        self._now: dict[str, Any] = {}
        #: The shown name of each changed file, by its path.
        self._changed: dict[str, str] = {}
        self._new: list[Diagnostic] = []
        for store in stores:
            key = hashed(repr(store.location.key))
            old = before.get(key) or {"files": {}, "findings": {}}
            stamps = {file.path: self.stamps[file.path] for file in store.checked}
            changed = {
                path for path, now in stamps.items() if old["files"].get(hashed(path), [None])[-1] != now
            }
            if not changed and len(stamps) == len(old["files"]):
                self._now[key] = old
                continue
            report = session.check([store], "guard")
            report_crashes(report.crashes, reply)
            self._now[key] = record(store, stamps, report.findings)
            self._changed |= {file.path: file.public_path for file in store.checked if file.path in changed}
            self._new += tally_of(old).new_among(report.findings)
        present = {name for store in self._now.values() for name in store["files"]}
        gone = [
            shown
            for store in before.values()
            for name, (shown, _) in store["files"].items()
            if name not in present
        ]
        self._deleted = [
            shown for shown in gone if not os.path.lexists(os.path.join(self.context.cwd, shown))
        ]

    def save(self) -> None:
        self._event.notes.write(_STORES, self._now)
        stamps = self.stamps
        is_clean = redact(listing := "\n".join(stamps)) == listing
        self._event.notes.write(
            STAMPS, {path: stamp for path, stamp in stamps.items() if is_clean or redact(path) == path}
        )

    def blame(self) -> tuple[list[str], list[Diagnostic], list[Diagnostic]]:
        """The files that the command changed, its new findings, and others' new security errors."""
        event, context, stamps = self._event, self.context, self.stamps
        judged = {path for path in self._changed if is_own_write(context.environ, context.home, stamps[path])}
        from_git = self._from_git([path for path in self._changed if path not in judged])
        suspect = {path for path in self._changed if path not in from_git and self._may_have_written(path)}
        changed = [self._changed[path] for path in sorted(suspect - judged)]
        if commands.may_write(event.command):
            changed += [shown for shown in self._deleted if commands.names(event.command, shown)]
        # Without the command's word or its timing, only an error is worth the risk of blaming it wrongly.
        is_timed = "duration_ms" in event.fields and not event.notes.read(BACKGROUND)
        is_sure = is_timed or any(commands.names(event.command, name) for name in changed)
        advised = set(event.notes.read(ADVISED) or [])

        def is_blamed(found: Diagnostic) -> bool:
            path = found.file.path
            if found.severity == "error":
                # A judged write adds no error, so one in its file came from the command.
                return path in suspect or (bool(changed) and path not in self._changed)
            is_its = path in suspect and path not in judged and not found.active.rule.settles_later
            is_effect = bool(changed) and path not in self._changed
            return is_sure and (is_its or is_effect) and identity(found) not in advised

        foreign = [
            found
            for found in self._new
            if is_a_threat(found)
            if found.file.path not in from_git and not is_blamed(found)
        ]
        return changed, [*filter(is_blamed, self._new)], foreign

    def _may_have_written(self, path: str) -> bool:
        event, duration = self._event, self._event.fields.get("duration_ms")
        if not event.name.startswith("PostToolUse"):
            return False
        if event.notes.read(BACKGROUND):
            return True
        if not commands.may_write(event.command):
            return False
        if commands.names(event.command, path) or not isinstance(duration, int | float):
            return True
        changed_at = max((self.stamps[path] or [0, 0])[-2:]) / 1e9
        return changed_at >= event.received_at - duration / 1000 - _HOOK_DELAY

    def _from_git(self, paths: list[str]) -> set[str]:
        """Those that are now exactly as git has them."""
        context, command = self.context, self._event.command
        if not paths or commands.may_have_committed(command):
            return set()
        if not (root := git(context.cwd, context.environ, "rev-parse", "--show-toplevel")):
            return set()
        top = os.fsdecode(root).strip()
        tracked, differing = (
            {
                os.path.join(top, os.path.normpath(name))
                for name in os.fsdecode(git(top, context.environ, *arguments) or b"").split("\0")
            }
            for arguments in (
                ("ls-tree", "-rz", "--name-only", "HEAD"),
                ("diff", "-z", "--name-only", "--no-ext-diff", "HEAD"),
            )
        )
        clean = tracked - differing
        return {path for path in paths if os.path.realpath(path) in clean}


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
    return ", ".join(map(printable, names[:_NAMES_SHOWN])) + more
