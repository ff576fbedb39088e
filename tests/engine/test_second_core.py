import json
import os
import shutil

import pytest

import memlint
from memlint.engine import second_core
from memlint.reports import View, render_report
from tests.support.checking import INDEX
from tests.support.keys import fake_token
from tests.support.workspace import REPOSITORY

pytestmark = pytest.mark.skipif(
    not hasattr(os, "sched_getaffinity") or len(os.sched_getaffinity(0)) < 2, reason="needs two cores"
)

RULE = """
import os, memlint
parent = os.getpid()
class Elsewhere(memlint.Rule):
    id, parallel = "elsewhere", True
    def check(self, file):
        if file.kind == "index":
            {action}
            yield memlint.Finding(file.line_span(1), "here" if os.getpid() == parent else "there")
"""


@pytest.fixture(autouse=True)
def large_example(workspace):
    shutil.copytree(REPOSITORY / "example", workspace.project, dirs_exist_ok=True)
    filler = "word " * second_core._LEAST_CHARACTERS
    workspace.write(
        "CLAUDE.md", f"- {filler}\n  - Ship it tomorrow <!-- memlint: ignore[relative-date] -->\n"
    )
    workspace.write(INDEX, workspace.read(INDEX) + f"  - Never use {fake_token()} (retired rule)\n" * 2)


def test_the_command_reports_what_one_process_does(workspace):
    done = workspace.memlint("--format", "json")
    assert json.loads(done.stdout) == memlint.check().as_json()
    forked, alone = workspace.memlint().stdout, render_report(memlint.check(), "text", View())
    assert forked.splitlines()[:-1] == alone.splitlines()[:-1] and fake_token()[4:] not in forked


@pytest.mark.parametrize(
    ("action", "code", "words"),
    [
        ("pass", 0, "there"),
        ("os.getpid() == parent or os.kill(os.getpid(), 9)", 0, "here"),
        ("1 / 0", 2, "ZeroDivisionError"),
    ],
)
def test_a_rule_runs_in_the_second_process_and_no_failure_there_goes_unnoticed(
    workspace, action, code, words
):
    workspace.write("rule.py", RULE.format(action=action))
    done = workspace.memlint("--rules-from", "rule.py", "-k", "elsewhere")
    assert done.returncode == code and f" {words}" in done.stdout
