"""Which rows are noise or copies, and where the space goes. No worker is needed."""

import json
import sqlite3
from contextlib import closing

import pytest

from memlint.claude_mem.rows import OBSERVATIONS, SUMMARIES
from memlint.claude_mem.space import content_sizes
from memlint.claude_mem.surplus import find_surplus, foresee_import, import_key
from tests.support.claude_mem_rows import export, observation, stamped, write_database


def surplus_of(*rows, table=OBSERVATIONS, sessions=None):
    found, spared = find_surplus(table, reversed(export(rows)["observations"]), sessions or {})
    return [(one.row["id"], one.reason, one.original) for one in found], spared


def saved(text, **fields):
    title = text[:60] + "..." * (len(text) > 60)
    return observation(title, text, subtitle="Manual memory", **fields)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (observation(None), "empty"),
        (observation(" ", "\u3000\n", facts='[""]', files_read="[]"), "empty"),
        (saved("HEARTBEAT_OK", metadata='{"platformSource": "openclaw"}'), "filler"),
        (saved("[bash] NO_REPLY"), "filler"),
        (observation("Heartbeat", "**heartbeat_ok**。\r\n"), "filler"),
        (observation("NO_REPLY"), "filler"),
        (observation("A title alone"), None),
        (observation(None, facts='["Port 8080 is taken"]'), None),
        (observation(None, files_modified='["a.py"]'), None),
        (saved("NO_REPLY", metadata='{"ticket": 7}'), None),
        (observation("What to answer an idle poll", "HEARTBEAT_OK"), None),
        (saved("HEARTBEAT_OK — the disk is full"), None),
        (saved("空闲时回复NO_REPLY"), None),
        (observation("NO_REPLY", "NO_REPLY", facts='["It silences the bot"]'), None),
    ],
)
def test_a_row_that_says_nothing(row, reason):
    assert surplus_of(row)[0] == [(1, reason, None)] * bool(reason)


@pytest.mark.parametrize(
    ("text", "one", "other", "is_noise"),
    [
        ('{"error": "no score", "time": "%s"}', "2026-04-01T10:00:00.1Z", "2026-05-02T09:10:11Z", True),
        ('{"level":"error","msg":"no route","ts":%s}', "1780000000123", "1780000999456", True),
        ("[%s] ERROR connect ECONNREFUSED", "09:00:01", "9:30:44", True),
        ("%s 同步失败：连接被拒绝", "2026年4月1日 10:00", "2026/4/2 11:30:05", True),
        ("TypeError: x is not a function (%s)", "2026-04-01 10:00:00,123", "2026-04-01T10:00:00+08:00", True),
        ("ERROR at 09:00:01: port %s is taken", "8080", "8081", False),
        ("ERROR at 09:00:01: order %s failed", "1780000000", "1780000001", False),
        ("ERROR at 09:00:01 in app.py:%s", "10:20:30", "11:20:30", False),
        ("ERROR at 09:00:01: no device %s:aa:bb:cc", "00:11:22", "00:11:23", False),
        ("The launch failed, and moves to %s", "2026-04-01", "2026-05-01", False),
        ("Failed jobs are retried at %s", "10:30", "11:30", False),
        ("The error budget resets at %s", "2026-04-01T10:00:00Z", "2026-05-01T10:00:00Z", False),
        ("Released at %s", "2026-04-01T10:00:00Z", "2026-05-01T10:00:00Z", False),
    ],
)  # fmt: skip
def test_an_error_that_comes_again(text, one, other, is_noise):
    assert surplus_of(saved(text % one), saved(text % other))[0] == [(2, "repeated-error", 1)] * is_noise


def test_a_copy_goes_only_if_it_holds_nothing_of_its_own():
    sessions = {"m1": {"platform_source": "claude"}, "m2": {"platform_source": "codex"}}
    others = (
        {"day": 3},
        {"type": "bugfix"},
        {"files_read": '["a.py"]'},
        {"files_read": '["a.py"]'},
        {"metadata": '{"ticket": 7}'},
        {"memory_session_id": "m2"},
        {"origin_device_id": "laptop"},
        {"project": "other"},
    )
    rows = [observation("Pool", "Ten at most", **fields) for fields in ({}, *others)]
    assert surplus_of(*rows, sessions=sessions) == ([(2, "copy", 1), (5, "copy", 4)], 5)


def test_summaries_are_sieved_too():
    rows = [stamped(0, request="Tune"), stamped(1, request="tune "), stamped(2), stamped(3, notes="NO_REPLY")]
    assert surplus_of(*rows, table=SUMMARIES)[0] == [(2, "copy", 1), (3, "empty", None), (4, "filler", None)]


def test_the_import_skips_a_row_like_one_that_stays_or_came_back_before_it():
    days = (0, 0, 1, 1)
    rows = export([*(observation("Pool", "Ten", day) for day in days), *[observation(None)] * 2])
    found, _ = find_surplus(OBSERVATIONS, rows["observations"], {})
    foresee_import(found, [import_key(OBSERVATIONS, rows["observations"][0])])
    assert [one.name for one in found if not one.can_be_imported] == ["2", "4"]


@pytest.fixture
def database(workspace):
    errors = [saved(f"ERROR 10:00:0{second} no route to the registry") for second in (1, 2, 1)]
    return write_database(
        workspace.home / "a.db",
        observations=[observation(None), saved("NO_REPLY"), saved("NO_REPLY"), *errors],
        session_summaries=[stamped(0, request="")],
        user_prompts=[{"prompt_text": "NO_REPLY"}],
        tool_uses=[{"tool_response": "heron " * 20_000}] * 3,
    )


def audit(workspace, database, *options):
    return json.loads(
        workspace.memlint("claude-mem", "audit", "--db", database, "--format", "json", *options).stdout
    )


def test_the_audit_has_a_finding_for_each_row_of_noise(workspace, database):
    report = audit(workspace, database)
    assert [(found["path"], found["rule"], found.get("noise")) for found in report["findings"]] == [
        ("observations/1/title", "chat-scrap", "empty"),
        ("observations/2/narrative", "chat-scrap", "filler"),
        ("observations/3/narrative", "chat-scrap", "filler"),
        ("observations/5/narrative", "near-duplicate", "repeated-error"),
        ("observations/6/narrative", "duplicate", None),
        ("session_summaries/1/request", "chat-scrap", "empty"),
    ]
    assert "observations/4" in report["findings"][3]["message"]
    assert report["noise"]["kinds"] == {"empty": 2, "filler": 2, "repeated-error": 1}
    assert audit(workspace, database, "-m", "security")["findings"] == []
    workspace.write(".memlint.yaml", "rules: {chat-scrap: error, near-duplicate: off}\n")
    severities = [found["severity"] for found in audit(workspace, database)["findings"]]
    assert severities == ["error", "error", "error", "warning", "error"]


def test_the_audit_says_where_the_space_goes(workspace, database):
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        connection.execute("DELETE FROM tool_uses WHERE id = 3")
        assert 240_000 <= dict(content_sizes(connection))["tool_uses"] < 240_010
    space = audit(workspace, database)["space"]
    assert space["bytes"] == database.stat().st_size and space["free_pages"] > 0
    assert next(iter(space["tables"])) == "tool_uses"
    assert space["free_bytes"] == pytest.approx(120_000, rel=0.1)
    assert space["tables"]["tool_uses"] == pytest.approx(240_000, rel=0.1)
    text = workspace.memlint("claude-mem", "audit", "--db", database).stdout
    assert "kB: tool_uses 2" in text and "free pages 1" in text
