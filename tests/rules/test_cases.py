"""Model-labelled cases, a file for each rule: faults, and healthy memory that looks like them."""

import json
import time
from pathlib import Path

import pytest

import memlint
from tests.support.checking import INDEX

CASES = [
    pytest.param(path.stem, json.loads(line), id=f"{path.stem}:{number}")
    for path in sorted(Path(__file__).with_name("cases").iterdir())
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
]
# The cases take 2027-01-01 for today.
NOW = time.mktime((2027, 1, 1, 12, 0, 0, 0, 0, -1))
WRITTEN_IN_TWO_STEPS = ("dead-link", "orphan")


@pytest.mark.parametrize(("rule", "case"), CASES)
def test_on_files_and_on_writes(workspace, monkeypatch, rule, case):
    monkeypatch.setattr(time, "time", lambda: NOW)
    workspace.path(".git").mkdir()
    files = case.get("files") or {INDEX: case["index"]}
    for name, text in files.items():
        workspace.write(name, text)
    report = memlint.check()
    found = [finding for finding in report.findings if finding.rule == rule]
    assert (bool(found), report.crashes) == (case["reported"], [])
    if found and rule not in WRITTEN_IN_TWO_STEPS:
        workspace.path(name := found[0].path).unlink()
        assert rule in {finding.rule for finding in memlint.validate(path=name, content=files[name]).findings}
