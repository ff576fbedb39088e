import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memlint.credentials import find_secrets, library, redact
from tests.support.keys import fake_token
from tests.support.secret_shapes import HARMLESS, PHRASES, TOKEN_CONTEXTS, TOKENS, draw

SEEDS = range(5)
WITH_A_SECRET = [context.replace("@", token) for token in TOKENS for context in TOKEN_CONTEXTS] + PHRASES


@pytest.mark.parametrize("shape", WITH_A_SECRET)
def test_a_secret_is_found_whole(shape):
    for seed in SEEDS:
        text, secret = draw(shape, seed)
        start = text.index(secret) if "postgres" not in secret else text.index(":postgres") + 1
        found = [s for s in find_secrets(text) if s.start <= start and start + len(secret) <= s.end]
        assert found and not found[0].weak, (text, redact(text))
        assert find_secrets(redact(text)) == []


@pytest.mark.parametrize("shape", HARMLESS)
def test_a_harmless_line_is_left_alone(shape):
    for seed in SEEDS:
        text, _ = draw(shape, seed)
        assert redact(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "postgres://postgres:postgres@localhost/app",
        "amqp://guest:guest@rabbit:5672",
        "Local login: admin / admin",
    ],
)
def test_a_default_password_of_a_local_service_is_weak(text):
    assert [secret.weak for secret in find_secrets(text)] == [True]


def test_redaction_keeps_the_text_around_a_secret():
    assert redact(f"用{fake_token()}。Then `{fake_token(1)}`.") == "用[redacted]。Then `[redacted]`."


@pytest.mark.parametrize(
    "shape", ["AKC{a40}", "AP6{a22}", "N{a23}.{a6}.{a27}", "{m32}-us7", "AC{h32}", "SK{m32}", "sq0csp-{u43}"]
)
def test_the_gate_loses_nothing_that_detect_secrets_finds(shape):
    for seed in range(20):
        text, token = draw(f'- it is "«{shape}»" now', seed)
        assert any(any(detector.analyze_string(text)) for detector in library.detectors())
        assert token not in redact(text)


def test_a_common_key_needs_no_import_of_detect_secrets():
    code = f"import sys, memlint; memlint.redact({fake_token()!r}); print('detect_secrets' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


PIECES = [
    *"=:：/@|`\"' \n-",
    "password",
    "密码",
    "token",
    " is ",
    "://",
    "sk-",
    "mysql -p",
    "\ud800",
    "aB3dE5gH7jK9mN1",
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_secrets_are_sorted_disjoint_and_inside_the_text(text):
    edges = [edge for secret in find_secrets(text) for edge in (secret.start, secret.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
    assert all(start < end for start, end in zip(edges[::2], edges[1::2], strict=True))
