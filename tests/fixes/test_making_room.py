"""What `--unsafe-fixes` takes out of an index, and what it leaves."""

import pytest

from tests.support.checking import INDEX

WORDS = ["".join(chr(97 + int(digit)) for digit in f"{n:03}") for n in range(400)]
IDENTITY = "# Memory\n\n## Who\n- I am Wren, the release assistant.\n\n"
DECISIONS = "## Decisions\n" + "".join(f"- We chose {word} for the queue.\n" for word in WORDS[:110]) + "\n"
APPENDED = {
    "copies": "## Sync\n- The inbox is empty.\n- No job failed.\n\n" * 40,
    "days": "".join(f"## Promoted (2026-03-{n + 1:02})\n- Saw {WORDS[n]}.\n- Slept.\n\n" for n in range(28)),
    "template": "## Scores\n" + "".join(f"- run {n} score=0.{n}\n" for n in range(100)),
    "nested": "### Run\n".join(["## Jobs\n", *(f"- Built {word}.\n\n" for word in WORDS[:35])]),
}


def fix(workspace, rules):
    return workspace.memlint("-k", rules, "--fix", "--unsafe-fixes")


@pytest.mark.parametrize("kind", APPENDED)
def test_what_a_program_appended_goes_before_the_larger_section_of_decisions(workspace, kind):
    before = IDENTITY + DECISIONS + APPENDED[kind]
    workspace.write(INDEX, before)
    assert fix(workspace, "budget").returncode == 0
    assert workspace.read(INDEX).startswith(IDENTITY + DECISIONS)
    files = list(workspace.path(".dsh/memory").rglob("*.md"))
    assert {line for file in files for line in file.read_text().split("\n")} >= set(before.split("\n"))
    assert len(files) == (1 if kind == "copies" else 2)


def test_a_pointer_goes_only_when_its_target_is_gone_for_good(workspace):
    kept = (
        "- [Moved](topics/Build_Notes.md) — how to build\n"
        "- [Renamed](topics/old.md) — the queue\n"
        "- Deploys need two approvals, see [why](topics/why.md)\n"
        "- [Both](topics/lost.md) and [more](topics/new.md)\n"
        "- [Parent](topics/parent.md)\n  - Backups run nightly\n"
    )
    gone = "- [Cache](topics/cache.md) — when to flush\n- Billing → `topics/billing.md`\n"
    workspace.git("init")
    workspace.write(INDEX, gone + kept)
    workspace.write(".dsh/memory/archive/build-notes.md", "Run make.\n")
    workspace.write(".dsh/memory/topics/old.md", "The queue drains at noon.\n")
    workspace.git("add", ".")
    workspace.git("commit", "-m", "Start")
    workspace.git("mv", ".dsh/memory/topics/old.md", ".dsh/memory/topics/new.md")
    workspace.git("commit", "-m", "Rename")
    workspace.memlint("-k", "dead-link", "--fix")
    assert workspace.read(INDEX) == gone + kept
    fix(workspace, "dead-link")
    assert workspace.read(INDEX) == kept
