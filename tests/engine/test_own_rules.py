import sys

import pytest

import memlint
from memlint import Finding, Option, Rule
from memlint.testing import check_examples, run_rule
from tests.support.checking import INDEX, SOURCELESS, assert_one_line_refusal, places, reported
from tests.support.keys import fake_token

RULE_SOURCE = '''
from memlint import Finding, Rule

class NoTodo(Rule):
    """A task is no memory."""
    id = "no-todo"

    def check(self, file):
        for hit in file.find("TODO"):
            yield Finding(hit, "a task")
'''


class LongEntry(Rule):
    id = "long-entry"
    marks = ("style",)
    most = Option(20, "The most characters.")
    passes = ("- short",)
    fails = ("- " + "long " * 9,)

    def check(self, file):
        for entry in file.entries:
            if len(entry.text) > self.most:
                yield Finding(entry, "too long")


def install_plugin(folder):
    (folder / "team_rules.py").write_text(RULE_SOURCE)
    metadata = folder / "team_rules-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: team-rules\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[memlint.rules]\nteam = team_rules\n")


def test_a_pattern_rule(workspace):
    workspace.write(INDEX, "- a\n- TODO b\n```\n- TODO c\n```\n")
    workspace.write(
        ".memlint.yaml", "patterns: [{id: no-todo, pattern: '^- TODO', message: m, severity: error}]"
    )
    assert places(memlint.check()) == [("no-todo", "error", 2)]


def test_rules_from_a_file(workspace):
    workspace.write(INDEX, "- TODO\n")
    workspace.write("mine.py", RULE_SOURCE)
    assert reported(workspace.memlint("--rules-from", "mine.py", "--format", "json")) == [("no-todo", 1)]
    assert "A task is no memory." in workspace.memlint("rules", "--rules-from", "mine.py", "no-todo").stdout


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import absent", "ModuleNotFoundError"),
        ("x = 1", "defines no subclass"),
        (RULE_SOURCE.replace("self, file", "self, fille"), "did you mean 'file'"),
        (RULE_SOURCE.replace('id = "no-todo"', ""), "needs an id"),
    ],
)
def test_a_faulty_rule_file_is_named(workspace, source, words):
    workspace.write(INDEX, "- a\n")
    workspace.write("mine.py", source)
    assert_one_line_refusal(workspace.memlint("--rules-from", "mine.py"), "mine.py", words)


def test_a_plugin_runs_only_when_config_names_it(workspace):
    workspace.write(INDEX, "- TODO\n")
    install_plugin(workspace.home)
    options = {"env": {"PYTHONPATH": str(workspace.home)}}
    assert reported(workspace.memlint("--format", "json", **options)) == []
    workspace.write(".memlint.yaml", "plugins: [team]")
    assert reported(workspace.memlint("--format", "json", **options)) == [("no-todo", 1)]


def test_a_repository_cannot_pose_as_a_plugin(workspace):
    workspace.write(INDEX, "- TODO\n")
    workspace.write(".memlint.yaml", "plugins: [team]")
    install_plugin(workspace.project)
    assert_one_line_refusal(workspace.run(sys.executable, "-m", "memlint"), "unknown plugin")


def test_a_crashed_rule_is_named_and_the_others_go_on(workspace):
    class Crashes(Rule):
        id = "crashes"

        def check(self, file):
            raise ValueError(file.text)

    workspace.write(INDEX, f"{SOURCELESS}- {fake_token()}\n")
    report = memlint.check(rules=[Crashes])
    assert [crash.rule for crash in report.crashes] == ["crashes"]
    assert fake_token()[4:12] not in report.crashes[0].message
    assert ({finding.rule for finding in report.findings}, report.exit_code) == (
        {"credential", "missing-source"},
        2,
    )


def test_a_store_rule_sees_the_whole_store_but_reports_on_the_named_file(workspace):
    class Counts(Rule):
        id = "counts"

        def check(self, store):
            for file in store.files:
                yield Finding(file.line_span(1), f"one of {len(store.files)}")

    workspace.write(INDEX, "- a\n")
    workspace.write(".dsh/memory/topics/b.md", "- b\n")
    report = memlint.check(INDEX, rules=[Counts], keyword="counts")
    assert [(finding.path, finding.message) for finding in report.findings] == [(INDEX, "one of 2")]


def test_a_careless_rule_cannot_leak_a_secret(workspace):
    class Quotes(Rule):
        id = "quotes"

        def check(self, file):
            for entry in file.entries:
                yield Finding(entry, entry.text[:25], hint=entry.fingerprint[10:] + "\x1b[2J")

    workspace.write(INDEX, f"- {fake_token()}\n")
    (finding,) = memlint.check(rules=[Quotes], keyword="quotes").findings
    assert (finding.message, finding.hint) == ("[redacted]", "[redacted]<U+001B>[2J")
    assert "".join(finding.excerpt) == "- [redacted]"


def test_the_testing_helpers():
    class Mislabelled(LongEntry):
        fails = ("- short",)

    check_examples(LongEntry)
    assert [finding.line for finding in run_rule(LongEntry, "- a\n- short", most=3)] == [2]
    with pytest.raises(AssertionError, match=r"fails\[0\] is not reported"):
        check_examples(Mislabelled)
