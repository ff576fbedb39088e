"""Turns detect-secrets' patterns into `memlint/credentials/library.py`, since its import takes over 100 ms.

Its other detectors need a label or an address, which memlint reads for every provider, or match too much.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

#: memlint's name for each, and the library's. Only the prefix is kept, as a token cut short leaks too.
BY_PREFIX = {
    "GitHub token": "GitHub Token",
    "GitLab token": "GitLab Token",
    "PyPI token": "PyPI Token",
    "SendGrid key": "SendGrid API Key",
    "Slack token": "Slack Token",
    "Square OAuth Secret": "Square OAuth Secret",
    "Stripe key": "Stripe Access Key",
}
VAGUE = ("Artifactory Credentials", "Discord Bot Token", "Mailchimp Access Key", "Twilio API Key")
BY_SHAPE = {"AWS key": "AWS Access Key"} | {name: name for name in VAGUE}


def patterns_of(secret_type: str) -> list[str]:
    """Those for the token itself, not for a label or an address that holds one."""
    detector: Any = get_mapping_from_secret_type_to_class()[secret_type]
    return [one.pattern for one in detector.denylist if not one.pattern.startswith(("https:", "aws."))]


def prefix(pattern: str) -> str:
    """The literal characters, and choices between them, that a pattern opens with."""
    opening = re.findall(r"^(?:\((?:\?:)?[\w|]+\)|[\w-]|\\\.)+", pattern)[0]
    return re.sub(r"\((?!\?)", "(?:", opening)


def shape(pattern: str) -> str:
    """Between word boundaries, as in Markdown a backtick or a bracket bounds a token as often as a space."""
    bare = pattern.removeprefix(r'(?:\s|=|:|"|^)').removesuffix(r'(?:\s|"|$)')
    # Discord's tokens have grown longer than the library's pattern.
    return rf"\b{bare}" if bare.endswith("_-]{27}") else rf"\b{bare}\b"


def table(title: str, names: dict[str, str], convert: Callable[[str], str]) -> Iterator[str]:
    yield f"{title} = {{"
    for name, secret_type in names.items():
        yield f'    "{name}": r"{"|".join(map(convert, patterns_of(secret_type)))}",'
    yield "}"


def library_module() -> Iterator[str]:
    yield '"""The providers of detect-secrets (Apache-2.0). Written by scripts/generate.py."""\n'
    yield from table("PREFIXES", BY_PREFIX, prefix)
    yield from table("SHAPES", BY_SHAPE, shape)
    yield "#: Shapes that a word or a checksum can have too."
    yield f"VAGUE = {json.dumps(VAGUE)}"
