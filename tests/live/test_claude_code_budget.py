"""`budget` names the same last loaded line as the real Claude Code."""

import re

import pytest

import memlint
from memlint.layouts.auto_memory import slug
from tests.support.hosts import ClaudeCode
from tests.support.mock_model import CHILD_TASK

pytestmark = pytest.mark.live

FRONTMATTER = "---\nname: index\ntype: project\n---\n"


def lines(count, filler="", end="\n"):
    return "".join(f"L{number:04}:{filler}{end}" for number in range(1, count + 1))


CASES = {
    "short lines": lines(205),
    "frontmatter": FRONTMATTER + lines(205),
    "BOM and invalid frontmatter": "\ufeff---\na: b: c\n---\n" + lines(205),
    "frontmatter after a blank line": "\n" + FRONTMATTER + lines(205),
    "leading comment": "<!-- one\ntwo -->\n\n\n" + lines(205),
    "comment in the middle": "first\n\n<!-- gone -->\n\n" + lines(205),
    "inline comment": "text <!-- stays -->\n" + lines(205),
    "fenced comment": "```\n<!-- stays -->\n```\n" + lines(205),
    "unclosed comment": "<!-- stays\n" + lines(205),
    "comment under an item": "- item\n  <!-- stays -->\n" + lines(205),
    "double-spaced": lines(150, end="\n\n"),
    "long ASCII": lines(150, "x" * 243),
    "long Chinese": lines(150, "字" * 243),
    "long with CRLF": lines(150, "x" * 243, "\r\n"),
    "long with CRLF and a comment": "<!-- c -->\r\n" + lines(150, "x" * 243, "\r\n"),
    "emoji": lines(150, "😀" * 243),
    "55 KB that fits": lines(190, "字" * 94),
}


def last_line_seen(request):
    # The host's warning quotes the first line that it dropped.
    return max(map(int, re.findall(r"\\n(?:> )?L(\d{4}):", request)))


def last_line_by_memlint(path, text):
    errors = memlint.check(path, keyword="budget").errors
    kept = text.split("\n")[: errors[0].line - 1] if errors else [text]
    return max(map(int, re.findall(r"L(\d{4}):", "\n".join(kept))))


@pytest.mark.parametrize("case", CASES)
def test_auto_memory(workspace, case):
    workspace.git("init", "-q")
    path = workspace.write(f"~/.claude/projects/{slug(str(workspace.project))}/memory/MEMORY.md", CASES[case])
    assert last_line_by_memlint(path, CASES[case]) == last_line_seen(ClaudeCode(workspace).converse().lead[0])


@pytest.mark.parametrize("body", [lines(205), lines(150, "x" * 243)], ids=["lines", "size"])
def test_a_subagents_memory_counts_its_frontmatter(workspace, body):
    text = FRONTMATTER + "<!-- counted -->\n" + body
    path = workspace.write(".claude/agent-memory/scout/MEMORY.md", text)
    workspace.write(
        ".claude/agents/scout.md", "---\nname: scout\ndescription: Looks\nmemory: project\n---\nLook.\n"
    )
    call = (
        "Agent",
        {"description": "Look", "prompt": CHILD_TASK, "subagent_type": "scout", "run_in_background": False},
    )
    assert last_line_by_memlint(path, text) == last_line_seen(
        ClaudeCode(workspace).converse(call).children[0]
    )


def test_a_long_project_path_gets_the_hosts_slug(workspace):
    workspace.project = workspace.path("项目 " + "a" * 120 + "/" + "b" * 120)
    workspace.project.mkdir(parents=True)
    workspace.write(f"~/.claude/projects/{slug(str(workspace.project))}/memory/MEMORY.md", "\n" + lines(3))
    assert last_line_seen(ClaudeCode(workspace).converse().lead[0]) == 3
