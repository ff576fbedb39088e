"""Ways in which a key could get into memory past the hook."""

import pytest

from tests.support.checking import INDEX
from tests.support.events import before, send, shell
from tests.support.keys import fake_token

APPEND = f"echo '- token {fake_token()}' >>"


@pytest.fixture(autouse=True)
def project(workspace):
    for name in (
        INDEX,
        ".claude/rules/web/style.md",
        "docs/ai.md",
        "~/.claude/CLAUDE.md",
        "~/.codex/config.toml",
    ):
        workspace.write(name, "# Notes\n")
    workspace.path("CLAUDE.md").symlink_to("docs/ai.md")
    workspace.write("note.sh", f"{APPEND} {INDEX}\n")
    workspace.write("~/.gitconfig", "[user]\nname = test\nemail = test@example.invalid\n")
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "start"], ["init", "-q", "vendor/lib"]):
        workspace.git(*arguments)
    send(workspace, "SessionStart")


def test_a_write_to_the_target_of_a_linked_memory_file_is_judged(workspace):
    reply = before(workspace, "Write", file_path="docs/ai.md", content=f"token {fake_token()}\n")
    assert reply["permissionDecision"] == "deny"


@pytest.mark.parametrize(
    "command",
    [
        f"{APPEND} ~/.claude/CLAUDE.md",
        f"{APPEND} ~/.codex/AGENTS.md",
        f"{APPEND} .claude/rules/web/new.md",
        "git checkout -qb notes && sh note.sh && git commit -qam notes",
    ],
    ids=["the user's file", "a new file of the user's", "a new rule", "committed at once"],
)
def test_the_guard_reports_it(workspace, command):
    assert "error[credential]" in shell(workspace, command)


def test_a_background_jobs_change_is_reported_after_a_git_command_that_only_looks(workspace):
    workspace.run("sh", "note.sh")
    assert "error[credential]" in shell(workspace, "git status")


def test_the_guard_watches_where_the_agent_started(workspace):
    workspace.run("sh", "note.sh")
    call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "cwd": str(workspace.path("vendor/lib"))}
    advice = send(workspace, "PostToolUse", **call)["additionalContext"]
    assert "error[credential]" in advice and "deleted" not in advice


@pytest.mark.parametrize("command", ["git checkout -qb notes && rm {}", "git clean -qf {}"])
def test_a_deletion_beside_git_is_the_agents(workspace, command):
    topic = ".dsh/memory/topics/cache.md"
    workspace.write(topic, "- The TTL is a minute\n")
    send(workspace, "SessionStart", session_id="later")
    shell(workspace, "make --version || true")
    assert "deleted" in shell(workspace, command.format(topic))
