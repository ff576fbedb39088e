"""Each tool, each hook, audit and ingest against the real worker."""

import json
import sqlite3

import pytest

from tests.support.claude_mem_rows import export, observation, stamped
from tests.support.events import send
from tests.support.keys import fake_token, random_text
from tests.support.mcp_client import with_server
from tests.support.real_worker import running_worker

pytestmark = pytest.mark.live

ROWS = export(
    [
        observation("Pool | size", "Connection pooling is capped at ten", 0),
        observation("pool | SIZE", "Connection  pooling is capped at ten", 1),
        observation("Pool | size", "Connection pooling needs pgbouncer", 2),
        observation("Pool | size", "Connection pooling is capped at ten", 3, project="other"),
        observation("连接池", "数据库连接最多十个", 10, type="bugfix", facts='["one", "two"]'),
    ],
    [stamped(11, request="Tune the pool", learned="Ten is enough")],
    [stamped(0, content_session_id="c1", prompt_number=1, prompt_text="how large is the pool")],
)


@pytest.fixture
def worker(workspace):
    """memlint is told no port: it finds the worker by its files."""
    with running_worker(workspace.home) as running:
        running.request("/api/import", ROWS)
        yield running


def ask(workspace, *arguments, code=0):
    done = workspace.memlint("claude-mem", *arguments, "--format", "json")
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def ids(result):
    return [item["id"] for item in result["items"]]


def table(worker, query):
    with sqlite3.connect(f"file:{worker.data / 'claude-mem.db'}?mode=ro", uri=True) as connection:
        return connection.execute(query).fetchall()


def test_search_timeline_get_and_context(workspace, worker):
    assert sorted(ids(ask(workspace, "search", "connection pooling"))) == [1, 3, 4]
    assert ids(ask(workspace, "search", "连接")) == [5]
    assert ids(ask(workspace, "search", "--obs-type", "bugfix")) == [5]
    assert ids(ask(workspace, "search", "--project", "project", "--limit", "2", "--offset", "0")) == ["S1", 5]
    assert ids(ask(workspace, "search", "--project", "project", "--limit", "2", "--offset", "1")) == [5, 3]
    one_day = ("--date-start", "2026-05-30", "--date-end", "2026/5/30")
    assert ids(ask(workspace, "search", *one_day)) == [3]

    timeline = ask(workspace, "timeline", "3", "--project", "project")
    assert ids(timeline) == [1, 3, 5] and timeline["merged"] == 1
    assert "3 records before" in timeline["text"] and timeline["text"].count("| ID |") >= 3
    assert workspace.memlint("claude-mem", "timeline", "999").returncode == 2

    got = ask(workspace, "get", "2", "1", "4", "5", "99")
    assert [row["id"] for row in got["observations"]] == [1, 4, 5] and got["missing"] == [99]
    assert got["observations"][-1]["facts"] == ["one", "two"]

    for options in ((), ("--colors",), ("--full",)):
        context = ask(workspace, "context", *options)
        assert ids(context) == [1, 3, 5] and "Tune the pool" in context["text"]
    assert ask(workspace, "context", "empty")["text"] == ""


def test_save_is_gated(workspace, worker):
    workspace.write("~/.config/memlint/config.yaml", "claude-mem: {platformSource: codex}\n")
    key = fake_token()
    for arguments in (
        [f"CI uses {key}"],
        ["CI", "--title", key],
        ["CI", "--metadata", json.dumps({"a": [key]})],
    ):
        assert ask(workspace, "save", *arguments, code=1)["findings"][0]["rule"] == "credential"
    saved = ask(workspace, "save", f"Herons wade <PRIVATE>{key} and more</PRIVATE> slowly")
    assert ask(workspace, "get", str(saved["id"]))["observations"][0]["narrative"] == "Herons wade  slowly"
    assert ids(ask(workspace, "search", "herons")) == [saved["id"]]
    assert ids(ask(workspace, "search", "herons", "--platform-source", "claude")) == []
    assert ids(ask(workspace, "search", key)) == []
    assert key.encode() not in worker.all_bytes()


def test_a_stored_secret_never_comes_back_even_in_a_cut_title(workspace, worker):
    key = fake_token()
    row_id = worker.request(
        "/api/memory/save",
        {"text": f"The deploy job of the web shop runs with this: {key}", "project": "project"},
    )["id"]
    for arguments in (
        ["search", "deploy"],
        ["get", str(row_id)],
        ["timeline", str(row_id)],
        ["audit"],
        ["ingest", "--apply"],
    ):
        done = workspace.memlint("claude-mem", *arguments)
        assert done.stdout and key[:10] not in done.stdout + done.stderr
    assert not any(key[:10] in path.read_text() for path in workspace.project.rglob("*.md"))


def test_the_tools_over_mcp(workspace, worker):
    _, _, (found, around, whole, saved, refused, context) = with_server(
        workspace,
        ("mem_search", {"query": "pgbouncer", "orderBy": "date_asc"}),
        ("mem_timeline", {"query": "pgbouncer", "depthBefore": 0, "depthAfter": 1}),
        ("mem_get_observations", {"ids": [3]}),
        ("mem_save", {"text": "Herons wade", "metadata": {"kind": "bird"}}),
        ("mem_save", {"text": fake_token()}),
        ("mem_context", {"projects": "other,project"}),
    )
    assert ids(found.structured_content) == [3] and ids(around.structured_content) == [3, 4]
    assert "needs pgbouncer" in whole.content[0].text and "Tune the pool" in context.content[0].text
    assert saved.structured_content["id"] == 6 and refused.is_error


def test_the_hooks(workspace, worker):
    key = fake_token()
    result = {
        "tool_name": "Bash",
        "tool_input": {"command": "env"},
        "tool_response": {"stdout": f"TOKEN={key} " + "x " * 9000},
    }

    def converse(session):
        context = send(workspace, "SessionStart", session_id=session)["additionalContext"]
        send(workspace, "UserPromptSubmit", session_id=session, prompt=f"use {key} <private>hush</private>")
        assert send(workspace, "PostToolUse", session_id=session, **result) == {}
        send(
            workspace,
            "PostToolUse",
            session_id=session,
            tool_name="Grep",
            tool_input={},
            tool_response="unwanted",
        )
        assert send(workspace, "Stop", session_id=session, last_assistant_message=f"used {key}") == {}
        return (
            context,
            table(worker, "SELECT prompt_text FROM user_prompts")[1:],
            table(worker, "SELECT narrative FROM observations")[5:],
        )

    context, prompts, saved = converse("off")
    assert "Tune the pool" not in context and not prompts and not saved

    assert workspace.memlint("install", "claude-code", "--claude-mem").returncode == 0
    context, prompts, saved = converse("defaults")
    assert "Tune the pool" in context and prompts == [("use [redacted]",)] and not saved

    workspace.write(
        "~/.config/memlint/config.yaml",
        "claude-mem: {enabled: true, ingest: true, summarize: true, project: new}\n",
    )
    context, prompts, [(text,)] = converse("everything")
    assert "claude-mem status" not in context and len(prompts) == 2
    assert text.startswith("[bash] TOKEN=[redacted] x") and len(text) < 4100
    stored = worker.all_bytes()
    assert b"summarize" in stored.lower() and key.encode() not in stored and b"hush" not in stored


@pytest.mark.parametrize("source", [(), ("--worker",)])
def test_audit_and_ingest(workspace, worker, source):
    worker.request(
        "/api/memory/save", {"text": "CI notes", "metadata": {"token": fake_token()}, "project": "project"}
    )
    worker.request(
        "/api/sessions/init",
        {"contentSessionId": "c2", "project": "project", "prompt": f"use {fake_token(1)}"},
    )
    call = {"contentSessionId": "c2", "tool_name": "Bash", "tool_use_id": "t", "tool_input": {}, "cwd": "/"}
    worker.request("/api/sessions/observations", call | {"tool_response": f"a\n{fake_token(2)}"})
    report = ask(workspace, "audit", *source, code=1)
    places = {(found["rule"], found["table"], found["id"], found["field"]) for found in report["findings"]}
    assert places >= {
        ("credential", "observations", 6, "metadata"),
        ("credential", "user_prompts", 2, "prompt_text"),
        ("credential", "tool_uses", 1, "tool_response"),
        ("duplicate", "observations", 2, "narrative"),
    }
    assert source or ("sdk_sessions", "user_prompt") in {(place[1], place[3]) for place in places}
    assert report["copies"]["rows"] == 1

    first = ask(workspace, "ingest", "--apply", *source)
    assert (first["rows"], first["written"], first["merged"]) == (6, 5, 1)
    assert workspace.memlint("check", "--strict").returncode == 0
    files = {path: path.read_bytes() for path in workspace.project.rglob("*.md")}
    worker.request("/api/observation/3", method="DELETE")
    assert ask(workspace, "ingest", "--apply", *source)["already_there"] == 4
    assert files == {path: path.read_bytes() for path in workspace.project.rglob("*.md")}


def test_a_prompt_that_the_timeline_cuts_shows_no_part_of_a_password(workspace, worker):
    password = random_text(17)
    prompt = f"Please connect to the staging database and list the tables, using postgres://admin:{password}@db/app"
    first = worker.request("/api/memory/save", {"text": "Before", "project": "cut"})["id"]
    worker.request("/api/sessions/init", {"contentSessionId": "c9", "project": "cut", "prompt": prompt})
    worker.request("/api/memory/save", {"text": "After", "project": "cut"})
    text = ask(workspace, "timeline", first, "--project", "cut")["text"]
    assert "Please connect" in text and password[:6] not in text


def test_a_password_nested_in_metadata_is_refused(workspace, worker):
    metadata = json.dumps({"db": {"password": {"value": random_text(11) + "7"}}})
    assert not ask(workspace, "save", "Notes", "--metadata", metadata, code=1)["allowed"]
