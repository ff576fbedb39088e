import json

import pytest

import memlint

AUTO = "~/.claude/projects/-x/memory/MEMORY.md"


def lines(count, width=9, letter="x", end="\n"):
    return "".join(f"{number:06}{letter * (width - 6)}{end}" for number in range(count))


def budget(workspace, name, text, **others):
    for other, content in others.get("beside", {}).items():
        workspace.write(other, content)
    findings = memlint.check(workspace.write(name, text), keyword="budget").findings
    return [(finding.severity, finding.line, finding.end_line) for finding in findings]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (".dsh/memory/MEMORY.md", lines(179), []),
        (".dsh/memory/MEMORY.md", lines(180), [("warning", 180, 180)]),
        (".dsh/memory/MEMORY.md", lines(200).rstrip(), [("warning", 200, 200)]),
        (".dsh/memory/MEMORY.md", lines(216), [("error", 201, 216)]),
        (".dsh/memory/MEMORY.md", lines(50, 99), [("warning", 41, 50)]),
        (".dsh/memory/topics/a.md", lines(4001), [("error", 4001, 4001)]),
        ("~/.dsh/memory/MEMORY.md", lines(121), [("error", 121, 121)]),
        ("~/.dsh/AGENTS.md", lines(151), [("warning", 151, 151)]),
        (AUTO, lines(205), [("error", 201, 205)]),
        (AUTO, "\ufeff---\na: b\n---\n<!-- c -->\n\n" + lines(205), [("error", 206, 210)]),
        (AUTO, lines(150, end="\n\n"), [("error", 201, 299)]),
        (AUTO, lines(150, 249, "字"), [("error", 101, 150)]),
        (AUTO, lines(150, 249, end="\r\n"), [("error", 100, 150)]),
        (AUTO, lines(150, 249, "😀"), [("error", 51, 150)]),
        (AUTO, lines(170, 100, "字"), []),
        (".claude/agent-memory/a/MEMORY.md", "---\na: b\n---\n" + lines(200), [("error", 201, 203)]),
        (".claude/memory/MEMORY.md", lines(205), [("warning", 201, 205)]),
        (".claude/memory/MEMORY.md", lines(195), []),
        ("MEMORY.md", lines(205), [("warning", 201, 205)]),
        ("CLAUDE.md", lines(4200, 999), [("error", 1, 4200)]),
        ("AGENTS.md", lines(400, 99), [("warning", 328, 400)]),
        ("~/.codex/AGENTS.md", lines(400, 99), []),
        ("~/.codex/memories/memory_summary.md", lines(150, 99), [("error", 51, 100)]),
        ("~/.openclaw/workspace/MEMORY.md", lines(300, 99, "字"), [("error", 150, 251)]),
        ("~/.openclaw/workspace/USER.md", lines(50, 99), [("error", 30, 41)]),
        ("~/.hermes/memories/MEMORY.md", "\n§\n".join(["😀" * 100] * 22), [("error", 43, 43)]),
        ("~/.hermes/memories/USER.md", "😀" * 1200, []),
        (".serena/memories/a.md", lines(1600, 99), [("error", 1501, 1600)]),
        (".windsurf/rules/a.md", lines(130, 99), [("error", 121, 130)]),
        ("~/.codeium/windsurf/memories/global_rules.md", lines(70, 99), [("warning", 61, 70)]),
        (".github/copilot-instructions.md", lines(400, 99), []),
        (".codebuddy/memory/MEMORY.md", lines(400, 99), []),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_each_host_counts_in_its_own_way(workspace, name, text, expected):
    assert budget(workspace, name, text) == expected


@pytest.mark.parametrize(
    ("name", "text", "beside", "expected"),
    [
        ("AGENTS.md", lines(400, 99), {".codex/config.toml": ""}, [("error", 328, 400)]),
        ("AGENTS.md", lines(400, 99), {".codex/config.toml": "project_doc_max_bytes = 65536"}, []),
        ("AGENTS.md", lines(400, 99), {".codex/a": "", "AGENTS.override.md": "a"}, []),
        (
            "web/AGENTS.md",
            lines(200, 99),
            {".git/a": "", ".codex/a": "", "AGENTS.md": lines(200, 99)},
            [("error", 128, 200)],
        ),
        ("CLAUDE.md", lines(700, 99), {".dsh/a": ""}, [("error", 656, 700)]),
        (
            "~/.hermes/memories/MEMORY.md",
            "x" * 2500,
            {"~/.hermes/config.yaml": "memory: {memory_char_limit: 5000}"},
            [],
        ),
        (
            "~/.openclaw/workspace/MEMORY.md",
            lines(300, 99),
            {"~/.openclaw/openclaw.json": "{agents: {defaults: {bootstrapMaxChars: 50000,},},} // c"},
            [],
        ),
        (
            "memory/MEMORY.md",
            lines(205),
            {".memlint.yaml": "overrides: [{paths: [memory/], layout: claude-code}]"},
            [("error", 201, 205)],
        ),
        (
            ".dsh/memory/MEMORY.md",
            lines(30),
            {".memlint.yaml": "rules: {budget: {limit-lines: 20}}"},
            [("error", 21, 30)],
        ),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_evidence_and_settings(workspace, name, text, beside, expected):
    assert budget(workspace, name, text, beside=beside) == expected


def test_a_setting_that_points_at_a_folder_is_evidence(workspace):
    setting = {
        ".claude/settings.json": json.dumps({"autoMemoryDirectory": str(workspace.path(".claude/memory"))})
    }
    assert budget(workspace, ".claude/memory/MEMORY.md", lines(205), beside=setting) == [("error", 201, 205)]
