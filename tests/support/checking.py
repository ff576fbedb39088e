"""Short forms for what tests of the engine and the command line keep asking."""

import json

from memlint.layouts.auto_memory import slug

INDEX = ".dsh/memory/MEMORY.md"
SOURCELESS = "- [2026-09-01] Releases go out from main\n"


def places(outcome):
    return [(finding.rule, finding.severity, finding.line) for finding in outcome.findings]


def reported(done):
    return [(finding["rule"], finding["line"]) for finding in json.loads(done.stdout)["findings"]]


def assert_one_line_refusal(done, *words):
    assert done.returncode == 2, done
    assert done.stderr.startswith("memlint: ") and done.stderr.count("\n") == 1, done.stderr
    assert "internal error" not in done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def auto_memory(workspace):
    """The folder of Claude Code's memory for the project."""
    return workspace.path("~/.claude/projects") / slug(str(workspace.project)) / "memory"
