import json

import pytest

import memlint
from memlint.engine.session import Session
from memlint.layouts.resolver import Resolver
from tests.support.checking import INDEX, assert_one_line_refusal, places, reported
from tests.support.keys import fake_token

OLD_KEY, NEW_KEY = f"- CI uses {fake_token(1)}\n", f"- CI uses {fake_token(2)}\n"


def steps(count):
    return "".join(f"- step {number}\n" for number in range(count))


@pytest.mark.parametrize(
    ("before", "after", "errors"),
    [
        (OLD_KEY, f"- Use pnpm\n{OLD_KEY}", []),
        (OLD_KEY, "- CI uses the key in the vault\n", []),
        (OLD_KEY, NEW_KEY, [("credential", 1)]),
        (OLD_KEY, f"- The mirror is reached with {fake_token(1)}\n{OLD_KEY}", [("credential", 1)]),
        (steps(200), steps(201), [("budget", 201)]),
        (steps(210), steps(211), [("budget", 201)]),
        (steps(210), steps(205), []),
        ("", "a\0b", [("unreadable", 1)]),
        ("", "\ud800", [("unreadable", 1)]),
    ],
)
def test_only_what_a_write_adds_counts(workspace, before, after, errors):
    workspace.write(INDEX, before)
    verdict = memlint.validate(path=INDEX, content=after)
    assert [(finding.rule, finding.line) for finding in verdict.errors] == errors
    assert verdict.allowed == (not errors)
    assert workspace.read(INDEX) == before


def test_a_kept_session_sees_each_change_on_disk(workspace):
    path = workspace.write(INDEX, OLD_KEY)
    session = Session()
    location = Resolver(session.context).locate(str(path))
    for on_disk in (OLD_KEY, NEW_KEY) * 5:
        path.write_text(on_disk)
        assert session.judge([session.files.write_of(location, OLD_KEY)]).allowed == (on_disk == OLD_KEY)


def test_the_command_prints_a_verdict(workspace):
    refused = workspace.memlint("validate", stdin={"path": INDEX, "content": OLD_KEY})
    assert (refused.returncode, reported(refused)) == (1, [("credential", 1)])
    assert fake_token(1)[4:] not in refused.stdout
    allowed = workspace.memlint(
        "validate", stdin="\ufeff" + json.dumps({"text": "Use pnpm", "source": "user"})
    )
    assert (allowed.returncode, json.loads(allowed.stdout)) == (0, {"allowed": True, "findings": []})
    assert list(workspace.project.iterdir()) == list(workspace.home.iterdir()) == []


def test_an_entry_needs_a_source():
    assert [place[:2] for place in places(memlint.validate(text="Use pnpm"))] == [("missing-source", "error")]


@pytest.mark.parametrize(
    ("request_text", "words"),
    [
        ("", "expected a write request"),
        ("{", "not JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        ("[]", "a JSON object"),
        ("{}", "either text"),
        ('{"path": "a.md"}', "either text"),
        ('{"text": "ab", "path": "a.md", "content": ""}', "either text"),
        ('{"text": 1}', "must be text"),
        ('{"text": "ab", "sauce": "c"}', "did you mean 'source'"),
        ('{"path": ".", "content": ""}', "is a folder"),
        ('{"path": "a\\u0000", "content": ""}', "not a file name"),
        pytest.param(" " * (33 << 20), "32 MiB", id="huge"),
    ],
)
def test_a_malformed_request_gets_one_line(workspace, request_text, words):
    assert_one_line_refusal(workspace.memlint("validate", stdin=request_text), words)
