import subprocess
import sys

import pytest
from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from hypothesis import given
from hypothesis import strategies as st

from memlint.credentials import find_secrets, redact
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
    ("secret_type", "shape"),
    [
        ("Artifactory Credentials", "AKC{a40}"),
        ("Artifactory Credentials", "AP6{a22}"),
        ("AWS Access Key", "A3TX{U16}"),
        ("Azure Storage Account access key", "AccountKey=«{b86}==»"),
        ("Discord Bot Token", "N{a23}.{a6}.{a38}"),
        ("GitHub Token", "ghr_{a36}"),
        ("GitLab Token", "glimt-{a25}"),
        ("Mailchimp Access Key", "{m32}-us7"),
        ("OpenAI Token", "sk-{a20}T3BlbkFJ{a20}"),
        ("PyPI Token", "pypi-AgENdGVzdC5weXBpLm9yZw{u70}"),
        ("SendGrid API Key", "SG.{u22}.{u43}"),
        ("Slack Token", "xoxs-{d11}-{d12}-{a24}"),
        ("Square OAuth Secret", "sq0csp-{u43}"),
        ("Stripe Access Key", "rk_live_{a24}"),
        ("Telegram Bot Token", "{d10}:AA{a33}"),
        ("Twilio API Key", "AC{h32}"),
        ("Twilio API Key", "SK{m32}"),
    ],
)
def test_what_detect_secrets_finds_is_redacted_whole(secret_type, shape):
    detector = get_mapping_from_secret_type_to_class()[secret_type]()
    marked = shape if "«" in shape else f"«{shape}»"
    for seed in range(20):
        text, token = draw(f'- it is "{marked}" now', seed)
        assert any(detector.analyze_string(text))
        assert redact(text) == text.replace(token, "[redacted]")


def test_a_token_that_is_cut_short_is_still_found():
    assert redact(draw("«ghp_{a16}»", 0)[0]) == "[redacted]"


def test_a_key_with_a_plain_prefix_costs_no_import_of_detect_secrets():
    text = fake_token()
    code = f"import sys, memlint; print(memlint.redact({text!r}), 'detect_secrets' in sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert printed == "[redacted] False\n"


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
