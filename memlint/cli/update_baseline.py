"""`check --update-baseline`: accept the present findings."""

from __future__ import annotations

import os

from memlint.cli.console import complain
from memlint.engine.baseline import baseline_path, baseline_text, updated_baseline
from memlint.engine.check import Check
from memlint.engine.engine import Engine
from memlint.engine.files import Store
from memlint.errors import MemlintError
from memlint.layouts.model import relative_to
from memlint.places import BASELINE_NAME
from memlint.reports.style import counted
from memlint.writer import save_file


def update_baseline(collected: list[tuple[Engine, list[Store]]]) -> None:
    for engine, stores in collected:
        check = Check().add(engine, stores, baseline=False)
        if crashes := check.report().crashes:
            raise MemlintError(f"the baseline is unchanged, because {crashes[0]}")
        path = os.path.join(engine.config.root, BASELINE_NAME)
        ran = {
            (baseline_path(file), rule.id)
            for store in stores
            for file in store.checked
            for rule in engine.plan.rules_for(file.path)
        }
        known = updated_baseline(path, check.results, ran)
        save_file(path, baseline_text(known))
        shown = relative_to(path, engine.context.cwd)
        complain(f"{shown} holds {counted(sum(seen.count for seen in known.values()), 'finding')}")
