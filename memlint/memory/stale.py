"""The lines of some memory files that the project proves wrong, for whoever is about to rely on them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NamedTuple

from memlint.credentials import Mask
from memlint.engine.inputs import MemoryFile
from memlint.engine.results import Report
from memlint.engine.session import Session
from memlint.layouts.model import relative_to
from memlint.patterns import path_matcher

_RULES = "stale- or dead-link"


class AtHand(NamedTuple):
    """What a caller has at hand that would take a look at all memory to find again."""

    files: Mapping[str, MemoryFile]
    mask: Mask


def stale_lines(
    session: Session, paths: Sequence[str], seconds: float, at_hand: AtHand | None = None
) -> Report | None:
    """None where it takes longer, as the first look at a long history may. The work then goes on unseen."""
    context, outcome = session.context, SimpleQueue[Report | Exception]()
    if context.excludes:
        is_excluded = path_matcher(tuple(context.excludes))
        paths = [path for path in paths if not is_excluded(relative_to(path, context.config_root))]

    def work() -> None:
        try:
            # A Session of its own, since the caller goes on with the other.
            own = Session(context, session.config, keyword=_RULES)
            if at_hand:
                stores = [own.files.store_around(at_hand.files[path]) for path in paths]
                outcome.put(own.check(stores, mask=lambda: at_hand.mask))
            else:
                outcome.put(own.check(own.stores(paths)) if paths else Report())
        except Exception as error:
            outcome.put(error)

    Thread(target=work, daemon=True).start()
    try:
        report = outcome.get(timeout=seconds)
    except Empty:
        return None
    if isinstance(report, Exception):
        raise report
    report.findings = [found for found in report.findings if found.file.was_read]
    return report
