"""Each real host, wired by `memlint install` alone."""

import json
import os
import sys
import time

import pytest

from tests.support.checking import INDEX
from tests.support.hosts import ClaudeCode, Codex, Dsh
from tests.support.keys import fake_token
from tests.support.mock_model import FINAL_ANSWER, LEAD_TASK
from tests.support.workspace import REPOSITORY

pytestmark = pytest.mark.live

ENTRY = "- [2026-09-01] Releases go out from main (source: user; scope: project)"


@pytest.fixture(params=[Dsh, ClaudeCode, Codex], ids=lambda host: host.name)
def host(request, workspace):
    workspace.git("init", "-q")
    workspace.write(INDEX, f"# Index\n\n{ENTRY}\n")
    workspace.write(".dsh/memory/.gitignore", "????-??-??.md\n")
    return request.param(workspace)


def install(host, *options):
    done = host.workspace.memlint("install", host.name, *options)
    assert done.returncode == 0, done.stderr


def test_writes_are_judged_and_shell_edits_are_reported(host, workspace):
    install(host)
    key, clean = fake_token(), "- [2026-09-02] Installs use pnpm (source: user; scope: project)"
    workspace.write("key.txt", f"- {fake_token(1)}\n")
    model = host.converse(
        host.read(INDEX),
        host.edit(INDEX, ENTRY, f"{ENTRY}\n- [2026-09-02] CI uses {key} (source: user)"),
        host.create(".dsh/memory/topics/keys.md", f"- CI uses {key}\n"),
        host.edit(INDEX, ENTRY, f"{ENTRY}\n{clean}"),
        host.create(".dsh/memory/topics/plans.md", "- We ship tomorrow\n"),
        host.shell("cat key.txt >> .dsh/memory/topics/plans.md; false"),
    )
    assert model.lead[2].count("memlint refused this write") == 1
    assert model.lead[3].count("memlint refused this write") == 2
    assert workspace.read(INDEX) == f"# Index\n\n{ENTRY}\n{clean}\n"
    assert not workspace.path(".dsh/memory/topics/keys.md").exists()
    assert model.lead[5].count("warning[relative-date]") == model.lead[6].count("warning[relative-date]") == 1
    # Claude Code itself shows the model a file that changed after it was read, so only memlint's words count.
    advice = model.lead[6].partition("memlint: this command changed")[2].partition("rotate it")[0]
    assert "topics/plans.md:2:3: error[credential] GitHub token" in advice and fake_token(1) not in advice


def test_hints_brief_digest_and_skill(host, workspace):
    install(host)
    workspace.write("schema.sql", "select 1;\n")
    workspace.write(
        ".dsh/memory/routes.tsv", "trigger\tglob\tpath\tsummary\nSQL\t*.sql\tMEMORY.md\tMind the migrations\n"
    )
    model = host.converse(host.read("schema.sql"), host.read("schema.sql"), *host.delegate())
    assert [request.count("Mind the migrations") for request in model.lead[:3]] == [0, 1, 1]
    assert (
        "Memory brief (read-only)" in model.children[0] and "Releases go out from main" in model.children[0]
    )
    assert not any("Memory brief" in request for request in model.lead)
    assert "memory-hub" in model.lead[0]
    log = workspace.read(f".dsh/memory/{time.strftime('%Y-%m-%d')}.md")
    assert f"- user: {LEAD_TASK}" in log and f"- assistant: {FINAL_ANSWER}" in log
    assert log.count("### Conversation") == 1
    counters = json.loads(workspace.memlint("metrics", "--format", "json").stdout)["counters"]
    assert (counters["route"], counters["subagent"]) == (1, 1)


@pytest.mark.parametrize("how", ["project", "global", "off PATH"])
def test_a_fact_saved_over_mcp_reaches_the_next_conversation(host, workspace, how):
    if how != "project":
        workspace.environ["PATH"] = os.defpath
    install(host, *["--global"] * (how == "global"))
    first = host.converse(*host.remember({"text": "The mascot is a heron", "source": "user"}))
    assert "The mascot is a heron" not in first.lead[0]
    assert "The mascot is a heron (source: user; scope: project)" in workspace.read(INDEX), first.lead[-1][
        -3000:
    ]
    assert "The mascot is a heron" in host.converse().lead[0]


def test_the_persona_server_reaches_the_host_and_doctor_agrees(host, workspace):
    install(host, "--persona", f"{sys.executable} {REPOSITORY / 'tests/support/persona_server.py'}")
    assert "stemem" in host.converse().lead[0]
    done = workspace.memlint("doctor", "--format", "json")
    checks = {check["subject"]: check["status"] for check in json.loads(done.stdout)["checks"]}
    assert [checks[f"{host.name} {role}"] for role in ("hook", "tools", "persona")] == ["ok"] * 3
