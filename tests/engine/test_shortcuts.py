"""The cache and the second process change the time of a check, and nothing else."""

import os
import tempfile
import time
import zlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import memlint
from memlint import Finding, Rule
from memlint.engine import inputs, second_core
from memlint.engine.run import Call
from memlint.engine.session import Session
from tests.support.keys import fake_token
from tests.support.workspace import Workspace

INDEX, TOPIC = ".dsh/memory/MEMORY.md", ".dsh/memory/topics/billing.md"
PASSWORD = "Tr0ub" + "4dor&3x"
START = {
    INDEX: "- [Billing](topics/billing.md)\n- The request timeout is 30 seconds\n",
    TOPIC: "- Invoices go out on the first Monday of the month\n",
    "AGENTS.md": "- `round_cents` is in `src/money.py`\n- [2026-03-02] `RETRY_LIMIT` = 3\n\n"
    "```sh\nnpm run serve\n./tools/deploy.sh\n./tools/lint.sh\n```\n\nWe use React 18.\n",
    "src/money.py": "RETRY_LIMIT = 3\n\ndef round_cents(amount):\n    return amount\n",
    "package.json": '{"scripts": {"serve": "vite"}, "dependencies": {"react": "18.2.0"}}',
    "tools/other.sh": "true\n",
    ".gitignore": "deploy.sh\n",
    ".git/info/exclude": "lint.sh\n",
}
CHANGES = {
    "a fault": (INDEX, START[INDEX] + "- Shipped yesterday\n"),
    "a conflict elsewhere": (TOPIC, "- The request timeout is 60 seconds\n"),
    "a conflict with instructions": ("CLAUDE.md", "- The request timeout is 45 seconds\n"),
    "a copy": (TOPIC, "- The request timeout is 30 seconds\n"),
    "a secret": (TOPIC, f"- The database password is {PASSWORD}\n"),
    "a lost link": (INDEX, "- The request timeout is 30 seconds\n"),
    "a lost topic": (TOPIC, None),
    "a lost name": ("src/money.py", "RETRY_LIMIT = 3\n"),
    "another value": ("src/money.py", START["src/money.py"].replace("3", "4")),
    "a lost file": ("src/money.py", None),
    "a lost script": ("package.json", START["package.json"].replace("serve", "start")),
    "another version": ("package.json", START["package.json"].replace("18", "19")),
    "no longer ignored": (".gitignore", ""),
    "no longer excluded": (".git/info/exclude", ""),
    "an option": (".memlint.yaml", "rules:\n  missing-source: on\n"),
}


def begin(space):
    space.git("init", "-q")
    for name, text in START.items():
        space.write(name, text)
    commit(space)


def commit(space):
    space.git("add", "-A")
    space.git("commit", "-q", "--allow-empty", "-m", "change")


def change(space, name):
    if name == "a commit":
        return commit(space)
    path, text = CHANGES[name]
    return space.path(path).unlink(missing_ok=True) if text is None else space.write(path, text)


def check(space, **options):
    # Nothing about a file is kept until a further change to it would show in its times.
    time.sleep(0.025)
    return memlint.check(cwd=space.project, **options).as_json()


def kept(space):
    return [path for path in space.path("~/.cache").rglob("*") if path.is_file()]


@pytest.fixture
def made(monkeypatch):
    """The rules that this process has really called."""
    rules, make = [], Call.make
    monkeypatch.setattr(Call, "make", lambda call: rules.append(call.rule.id) or make(call))
    return rules


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_shows_through_the_cache(workspace, name):
    begin(workspace)
    assert check(workspace)["findings"] == []
    change(workspace, name)
    expected = check(workspace, cache=False)
    assert expected["findings"] and check(workspace) == expected


@settings(max_examples=6)
@given(names=st.lists(st.sampled_from([*CHANGES, "a commit"]), min_size=3, max_size=6))
def test_the_cache_changes_no_result(workspace, names):
    space = Workspace(Path(tempfile.mkdtemp(dir=workspace.root)))
    begin(space)
    for name in names:
        change(space, name)
        assert check(space) == check(space) == check(space, cache=False)


def test_only_what_found_something_or_has_changed_runs_again(workspace, made):
    begin(workspace)
    change(workspace, "a fault")
    check(workspace)
    made.clear()
    check(workspace)
    assert [rule for rule in made if rule in memlint.rules.CACHED] == ["relative-date"]
    workspace.write(TOPIC, "- Refunds need a second signature\n")
    made.clear()
    check(workspace)
    assert (made.count("injection"), made.count("stale-path"), made.count("near-duplicate")) == (1, 1, 1)


def test_the_cache_ends_with_the_day(workspace, made, monkeypatch):
    begin(workspace)
    check(workspace)
    first, strftime = made.copy(), time.strftime
    monkeypatch.setattr(time, "strftime", lambda *given: strftime(*given) if given[1:] else "2099-01-01")
    made.clear()
    check(workspace)
    assert made == first


def test_a_rule_of_ones_own_always_runs(workspace):
    class Moody(Rule):
        id, is_cross = "injection", False

        def check(self, file):
            return [Finding(file.line_span(1), "no")] * Moody.is_cross

    workspace.write(INDEX, "- A fact\n")
    assert check(workspace, rules=[Moody])["findings"] == []
    Moody.is_cross = True
    assert len(check(workspace, rules=[Moody])["findings"]) == 1


def test_a_damaged_cache_changes_no_result(workspace):
    begin(workspace)
    change(workspace, "a lost name")
    expected = check(workspace)
    assert expected["findings"] and kept(workspace)
    for damage in (lambda data: data[: len(data) // 2], lambda data: data[::-1], lambda data: b""):
        for path in kept(workspace):
            path.write_bytes(damage(path.read_bytes()))
        assert check(workspace) == expected


def test_no_cache_leaves_no_trace(workspace):
    begin(workspace)
    assert workspace.memlint("check", "--no-cache").returncode == 0
    assert not kept(workspace)


def test_the_mask_searches_only_files_that_may_hold_a_secret(workspace, monkeypatch):
    begin(workspace)
    workspace.write(".dsh/memory/topics/long.md", "- A plain line of text\n" * 5000)
    change(workspace, "a secret")
    Session().mask()
    searched, find = [], inputs.find_secrets
    monkeypatch.setattr(inputs, "find_secrets", lambda text, utf8: searched.append(text) or find(text, utf8))
    assert PASSWORD in Session().mask().known
    assert searched == [workspace.read(TOPIC)]


@pytest.fixture
def shared(workspace, monkeypatch):
    """A project with findings of many rules, of which the second process takes all that it can."""
    begin(workspace)
    for name in ("a fault", "a lost name"):
        change(workspace, name)
    workspace.write(TOPIC, f"- The request timeout is 60 seconds\n- The password is {PASSWORD}\n")
    monkeypatch.setattr(second_core, "WORTH_A_FORK", 0)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    fork = os.fork

    def fork_and_wait():
        if child := fork():
            os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        return child

    monkeypatch.setattr(os, "fork", fork_and_wait)
    return workspace


needs_fork = pytest.mark.skipif(not hasattr(os, "waitid"), reason="no fork")


@needs_fork
def test_a_second_process_finds_the_same(shared, made):
    expected = check(shared, cache=False)
    assert {"conflict", "credential", "relative-date", "stale-symbol"} <= {
        finding["rule"] for finding in expected["findings"]
    }
    made.clear()
    assert check(shared, fork=True) == expected
    assert "conflict" not in made and "injection" not in made
    assert check(shared, fork=True) == expected


@needs_fork
def test_the_work_of_a_second_process_that_dies_is_done_again(shared, monkeypatch):
    expected = check(shared, cache=False)
    monkeypatch.setattr(second_core, "_packed", lambda *given: os._exit(1))
    assert check(shared, fork=True) == expected


@pytest.mark.parametrize("holder", ["~/.dsh/memory/MEMORY.md", "~/.claude/CLAUDE.md", "~/.claude/logins.md"])
def test_a_check_of_the_whole_project_masks_the_secrets_of_the_users_own_memory(workspace, holder):
    workspace.write("~/.claude/CLAUDE.md", "@logins.md\n")
    workspace.write(holder, f"- The database password is {PASSWORD}\n")
    workspace.write(INDEX, f"- We tried {PASSWORD} yesterday\n")
    shown = workspace.memlint("check").stdout
    assert "We tried [redacted] yesterday" in shown and PASSWORD not in shown


def test_a_secret_in_the_name_of_a_file_is_not_kept(workspace):
    token = fake_token()
    workspace.write(f"src/{token}.py", "x = 1\n")
    workspace.write("AGENTS.md", f"- See `src/{token}.py`\n")
    check(workspace)
    contents = [zlib.decompress(path.read_bytes()) for path in kept(workspace)]
    assert contents and not any(token.encode() in content for content in contents)
