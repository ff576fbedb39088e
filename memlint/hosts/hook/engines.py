"""The engine for an event. With a broken config it is the default one, so that memory stays guarded."""

from __future__ import annotations

from memlint.credentials import redact
from memlint.engine.config import Config, load_config
from memlint.engine.engine import Engine
from memlint.engine.masking import printable
from memlint.engine.results import Crash
from memlint.errors import MemlintError
from memlint.hosts.hook.event import Event
from memlint.hosts.hook.reply import Reply


def engine_for(event: Event, reply: Reply, start: str | None = None) -> Engine:
    """`start` is the folder whose config holds, where that is not the agent's own."""
    context = event.context
    try:
        return Engine(context, load_config(context, start))
    except MemlintError as error:
        fault = printable(redact(f"{error}; using the default rules"))[:500]
        reply.faults += [] if fault in reply.faults else [fault]
    try:
        return Engine(context, load_config(context, start, project=False))
    except MemlintError:
        return Engine(context, Config(context.cwd))


def report_crashes(crashes: list[Crash], reply: Reply) -> None:
    reply.faults += [printable(str(crash)) for crash in crashes[:1]]
