import json
import os

import pytest

import memlint
from memlint.layouts.auto_memory import slug
from memlint.layouts.model import Context
from memlint.layouts.resolver import Resolver
from tests.support.checking import INDEX, places
from tests.support.keys import fake_token

IN_A_PROJECT = {
    INDEX: "dsh",
    ".dsh/memory/topics/a.md": "dsh",
    ".dsh/memory/notes.json": "dsh",
    "PROJECT_CONTEXT.md": "dsh",
    ".claude/memory/MEMORY.md": "claude-code",
    ".claude/agent-memory/build/a.md": "claude-code",
    ".claude/agent-memory-local/scout/MEMORY.md": "claude-code",
    ".claude/rules/web/a.md": "claude-code",
    ".claude/CLAUDE.md": "claude-code",
    "web/CLAUDE.local.md": "claude-code",
    "web/AGENTS.override.md": "codex",
    "GEMINI.md": "gemini",
    ".serena/memories/a/b.md": "serena",
    "docs/memory-bank/progress.md": "memory-bank",
    ".workbuddy/memory/2026-09-01.md": "workbuddy",
    ".codebuddy/memory/MEMORY.md": "codebuddy",
    ".cursor/rules/a.mdc": "cursor",
    ".cursorrules": "cursor",
    ".windsurf/rules/a.md": "windsurf",
    ".github/copilot-instructions.md": "copilot",
    ".github/instructions/a.instructions.md": "copilot",
    "memories/USER.md": "hermes",
    "notes/MEMORY.md": "generic",
    "notes/deep/a.md": "generic",
    "SOUL.md": "generic",
}
NOT_MEMORY = [
    "README.md",
    "docs/guide.md",
    "docs/memory.md",
    "src/memory/README.md",
    "node_modules/x/CLAUDE.md",
    ".claude/worktrees/a/CLAUDE.md",
]
UNDER_HOME = {
    "~/.dsh/memory/profile.md": "dsh",
    "~/.dsh/AGENTS.md": "dsh",
    "~/.claude/CLAUDE.md": "claude-code",
    "~/.claude/rules/a.md": "claude-code",
    "~/.claude/projects/-other/memory/MEMORY.md": "claude-code",
    "~/.claude/agent-memory/scout/MEMORY.md": "claude-code",
    "~/.codex/AGENTS.md": "codex",
    "~/.codex/memories/memory_summary.md": "codex",
    "~/.openclaw/workspace/SOUL.md": "openclaw",
    "~/.openclaw/workspace/memory/2026-09-01.md": "openclaw",
    "~/.hermes/memories/USER.md": "hermes",
    "~/.gemini/GEMINI.md": "gemini",
    "~/.gemini/tmp/x/memory/MEMORY.md": "gemini",
    "~/.serena/memories/global/a.md": "serena",
    "~/.codeium/windsurf/memories/global_rules.md": "windsurf",
}


def found(*paths, **options):
    return {file.path: file.layout for file in memlint.check(paths, **options).files}


def test_every_layout_is_found_and_nothing_else(workspace):
    workspace.git("init", "-q")
    workspace.write(".gitignore", ".dsh/\n")
    for name in (*IN_A_PROJECT, *NOT_MEMORY, *UNDER_HOME, "~/.openclaw/workspace/code/notes.md"):
        workspace.write(name, "text\n")
    assert found() == IN_A_PROJECT
    assert found(include_global=True) == IN_A_PROJECT | {
        str(workspace.path(name)): layout for name, layout in UNDER_HOME.items()
    }
    for name in (*IN_A_PROJECT, *UNDER_HOME):
        assert Resolver(Context()).by_any_name(str(workspace.path(name))), name
    assert not any(Resolver(Context()).by_any_name(str(workspace.path(name))) for name in NOT_MEMORY[:4])


def test_a_root_index_does_not_make_memory_of_a_projects_other_files(workspace):
    for name in ("MEMORY.md", "memory/a.md", "README.md", "ARCHITECTURE.md", "src/notes.md"):
        workspace.write(name, "text\n")
    assert found().keys() == {"MEMORY.md", "memory/a.md"}


def test_a_named_folder_with_an_index_is_a_store_and_a_named_file_is_always_checked(workspace):
    for name in ("pile/MEMORY.md", "pile/README.md", "pile/a.md", "loose.rst"):
        workspace.write(name, "text\n")
    assert found("pile", "loose.rst").keys() == {"pile/MEMORY.md", "pile/README.md", "pile/a.md", "loose.rst"}


def test_auto_memory_follows_the_git_root_and_worktrees(workspace):
    workspace.git("init", "-q")
    workspace.git("commit", "-qm", "start", "--allow-empty")
    workspace.git("worktree", "add", "-q", "../tree")
    index = workspace.write(f"~/.claude/projects/{slug(str(workspace.project))}/memory/MEMORY.md", "text\n")
    workspace.write("src/a.py", "")
    for cwd in (workspace.project / "src", workspace.root / "tree"):
        assert found(cwd=cwd) == {str(index): "claude-code"}


@pytest.mark.parametrize(
    ("variable", "name"),
    [
        ("DSH_MEMORY_HOME", "MEMORY.md"),
        ("CLAUDE_CONFIG_DIR", "agent-memory/a/MEMORY.md"),
        ("HERMES_HOME", "memories/MEMORY.md"),
    ],
)
def test_a_variable_moves_a_hosts_folder(workspace, monkeypatch, variable, name):
    monkeypatch.setenv(variable, str(workspace.root / "moved"))
    workspace.write(workspace.root / "moved" / name, "- a line of twenty-five\n\n" * 110)
    assert ("budget", "error") in [place[:2] for place in places(memlint.check(include_global=True))]


def test_home_is_no_project(workspace):
    workspace.write("~/.dsh/memory/MEMORY.md", "".join(f"- {n}\n" for n in range(130)))
    for cwd in (workspace.home, workspace.write("~/work/a.txt", "").parent):
        report = memlint.check(cwd=cwd, include_global=True)
        assert len(report.files) == 1 and places(report) == [("budget", "error", 121)]


def test_tracked_reads_only_what_git_tracks(workspace):
    workspace.git("init", "-q")
    assert memlint.check(tracked=True).ok
    for name in ("CLAUDE.md", "AGENTS.md", INDEX, "~/.claude/CLAUDE.md"):
        workspace.write(name, "text\n")
    workspace.git("add", "CLAUDE.md", INDEX)
    workspace.path(INDEX).unlink()
    assert found(tracked=True, include_global=True).keys() == {"CLAUDE.md"}


def test_a_link_to_another_memory_file_is_checked_once(workspace):
    workspace.write("AGENTS.md", fake_token())
    os.symlink("AGENTS.md", workspace.path("CLAUDE.md"))
    assert [(finding.path, finding.rule) for finding in memlint.check().findings] == [
        ("AGENTS.md", "credential")
    ]


@pytest.mark.parametrize(
    "link", [".dsh", ".dsh/memory", ".dsh/memory/topics", ".dsh/memory/a.md", "CLAUDE.md"]
)
def test_a_link_out_of_the_project_is_not_followed_unless_the_user_allows_it(workspace, link):
    for name in ("memory/MEMORY.md", "MEMORY.md"):
        workspace.write(f"~/outside/{name}", fake_token())
    workspace.path(link).parent.mkdir(parents=True, exist_ok=True)
    os.symlink(
        workspace.path("~/outside/MEMORY.md" if link.endswith(".md") else "~/outside"), workspace.path(link)
    )
    assert {finding.rule for finding in memlint.check().findings} == {"fence"}
    workspace.write("~/.config/memlint/config.yaml", "allow-links: [~/outside]\n")
    assert {finding.rule for finding in memlint.check().errors} == {"credential"}


def test_a_linked_user_store_is_fine(workspace):
    workspace.write("~/dotfiles/memory/MEMORY.md", "- a fact\n")
    workspace.path("~/.dsh").mkdir()
    os.symlink(workspace.path("~/dotfiles/memory"), workspace.path("~/.dsh/memory"))
    report = memlint.check(include_global=True)
    assert len(report.files) == 1 and not report.findings
    assert memlint.Memory().write("another fact", "user", scope="global").status == "written"


def test_a_repositorys_setting_cannot_lead_out_of_it(workspace):
    workspace.write("~/private/MEMORY.md", fake_token())
    workspace.write(".claude/settings.json", json.dumps({"autoMemoryDirectory": "~/private"}))
    assert [finding.rule for finding in memlint.check().findings] == ["fence"]
    workspace.path(".claude/settings.json").rename(workspace.path(".claude/settings.local.json"))
    assert [finding.rule for finding in memlint.check().findings] == ["credential"]
