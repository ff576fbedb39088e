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


def listed(title, words):
    return f"{title}\n" + "".join(f"- About {word} there is a note.\n" for word in words) + "\n"


LASTING = {
    "plain": DECISIONS,
    "chinese": listed("## 关键决策", WORDS[:110]),
    "identity": listed("## About me", WORDS[:110]),
    "dated": "## Decisions\n" + "".join(listed(f"### 2026-03-{n + 1:02}", [WORDS[n]]) for n in range(28)),
}


@pytest.mark.parametrize("kind", LASTING)
def test_smaller_sections_go_before_decisions_and_identity(workspace, kind):
    others = listed("## Build", WORDS[200:260]) + listed("## Layout", WORDS[300:360])
    workspace.write(INDEX, IDENTITY + LASTING[kind] + others)
    assert fix(workspace, "budget").returncode == 0
    assert workspace.read(INDEX).startswith(IDENTITY + LASTING[kind])


def test_decisions_go_before_a_larger_identity(workspace):
    identity = listed("# Memory\n\n## Identity", WORDS[200:320])
    workspace.write(INDEX, identity + DECISIONS)
    assert fix(workspace, "budget").returncode == 0
    assert workspace.read(INDEX).startswith(identity)


def test_decisions_stay_when_the_section_around_them_goes(workspace):
    decisions = listed("### Decisions", WORDS[:110])
    workspace.write(INDEX, IDENTITY + listed("## Shop", WORDS[200:300]) + decisions)
    assert fix(workspace, "budget").returncode == 0
    assert workspace.read(INDEX).endswith(decisions)


def test_room_is_made_for_more_orphans_than_an_index_can_hold(workspace):
    workspace.write(INDEX, IDENTITY)
    for word in WORDS[:230]:
        workspace.write(f".dsh/memory/topics/{word}.md", f"# All that is known about {word}\n")
    fix(workspace, "orphan or budget")
    assert workspace.memlint("-k", "orphan or budget", "--strict").returncode == 0
    assert workspace.read(INDEX).startswith(IDENTITY)


def test_no_new_file_is_too_large_to_read(workspace):
    workspace.write(INDEX, "".join(f"- {' '.join(WORDS[n : n + 100])}\n" for n in range(300)) * 2)
    fix(workspace, "budget")
    assert workspace.memlint("-k", "budget or not-loaded").stdout.count("[not-loaded]") == 0
    assert workspace.read(INDEX).count("\n") < 200


def test_a_rule_that_found_nothing_before_can_still_stop_a_fix(workspace):
    workspace.write(INDEX, "# Memory\n")
    workspace.write(".dsh/memory/topics/outage.md", "# The outage\n")
    workspace.write(
        "links.py",
        "from memlint import Finding, Rule\n\n\n"
        "class NoLinks(Rule):\n"
        '    """A link."""\n\n'
        '    id = "no-links"\n\n'
        "    def check(self, file):\n"
        '        return [Finding(link, "a link") for link in file.links]\n',
    )
    workspace.memlint("-k", "orphan or no-links", "--rules-from", "links.py", "--fix")
    assert workspace.read(INDEX) == "# Memory\n"
    workspace.memlint("-k", "orphan", "--rules-from", "links.py", "--fix")
    assert "outage.md" in workspace.read(INDEX)
