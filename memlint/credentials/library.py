"""The providers that detect-secrets knows and memlint's own tables do not.

Its import takes over 100 ms, so it sees random-looking candidates alone. Only its patterns are used: never
its online verification, and never its `pragma: allowlist`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from memlint.credentials.secret import Secret
from memlint.credentials.values import is_placeholder, is_random, token_end, token_start

_LONGEST = 400


@cache
def detectors() -> list[Any]:
    from detect_secrets.plugins import artifactory, discord, mailchimp, square_oauth, twilio

    return [
        artifactory.ArtifactoryDetector(),
        discord.DiscordBotTokenDetector(),
        mailchimp.MailchimpDetector(),
        square_oauth.SquareOAuthDetector(),
        twilio.TwilioKeyDetector(),
    ]


def detect(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Secret]:
    end = 0
    for start, matched in spans:
        if start < end:
            continue
        start, end = token_start(text, start), token_end(text, matched - text.endswith(".", 0, matched))
        token = text[start:end]
        # Within base64, as in a checksum, any prefix turns up sooner or later.
        if len(token) > _LONGEST or text.endswith(("+", "/"), 0, start):
            continue
        if is_random(token, 11, most_natural=0.7) and not is_placeholder(token):
            # Some detectors match a part of the token only, so the span is the candidate's.
            if found := next((one for one in detectors() if any(one.analyze_string(token))), None):
                yield Secret(start, end, found.secret_type)
