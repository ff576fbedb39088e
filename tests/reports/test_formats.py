import json
from xml.etree import ElementTree

import pytest

from memlint.reports import FORMATS
from tests.support.checking import INDEX, SOURCELESS
from tests.support.hostile import HOSTILE_NAME, plant_hostile_memory
from tests.support.keys import fake_token


@pytest.mark.parametrize(
    "arguments", [*(["--format", name] for name in FORMATS), ["--diff", "--unsafe-fixes"]]
)
@pytest.mark.parametrize("selection", [[], ["-k", "not credential"]])
def test_hostile_memory_shows_as_harmless_redacted_text(workspace, arguments, selection):
    plant_hostile_memory(workspace)
    done = workspace.memlint(*arguments, *selection)
    output = done.stdout + done.stderr
    assert done.returncode == 1 and "MEMORY.md" in output
    assert fake_token()[4:12].lower() not in output.lower()
    assert not set(output) & {"\x1b", "\x07", "\x9b", "\u202e"}
    if "github" not in arguments:
        assert not any(line.lstrip().startswith("::") for line in output.splitlines())


def test_github_commands_cannot_be_forged(workspace):
    plant_hostile_memory(workspace)
    *commands, summary = workspace.memlint("--format", "github").stdout.splitlines()
    assert len(commands) == len(json.loads(workspace.memlint("--format", "json").stdout)["findings"])
    assert all(
        line.startswith(("::error file=", "::warning file=")) and line.count("::") == 2 for line in commands
    )
    assert "::" not in summary


def test_a_github_annotation(workspace):
    workspace.write(INDEX, SOURCELESS)
    line = workspace.memlint("--format", "github").stdout.splitlines()[0]
    assert line.startswith(
        f"::warning file={INDEX},line=1,endLine=1,col=1,endColumn=41,title=memlint missing-source::dated"
    )


def test_junit_holds_hostile_text_as_text(workspace):
    plant_hostile_memory(workspace)
    root = ElementTree.fromstring(workspace.memlint("--format", "junit").stdout)
    assert "]]>" in "".join(root.itertext()) and root.find(".//script") is None
    assert any(HOSTILE_NAME[:10] in case.get("classname") for case in root.iter("testcase"))


@pytest.mark.parametrize(("flags", "failures"), [([], "0"), (["--strict"], "1")])
def test_junit_agrees_with_the_exit_code(workspace, flags, failures):
    workspace.write(INDEX, SOURCELESS)
    workspace.write("AGENTS.md", "# Rules\n\nUse pnpm.\n")
    done = workspace.memlint("--format", "junit", *flags)
    root = ElementTree.fromstring(done.stdout)
    assert (root.get("tests"), root.get("failures"), str(done.returncode)) == ("2", failures, failures)


def test_a_sarif_fingerprint_survives_moved_lines(workspace):
    def result(text):
        workspace.write(INDEX, text)
        (run,) = json.loads(workspace.memlint("--format", "sarif").stdout)["runs"]
        (found,) = run["results"]
        assert run["tool"]["driver"]["rules"][found["ruleIndex"]]["id"] == found["ruleId"] == "missing-source"
        return found["partialFingerprints"], found["locations"][0]["physicalLocation"]["region"]["startLine"]

    (first, first_line), (second, second_line) = result(SOURCELESS), result(f"# Title\n\n{SOURCELESS}")
    assert (first, first_line, second_line) == (second, 1, 3)
