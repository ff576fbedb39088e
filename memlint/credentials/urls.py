"""Secrets that are part of a URL: a user's password, or the address of a webhook."""

import re
from collections.abc import Iterator

from memlint.credentials.secret import Secret, Spans, detector, line_before
from memlint.credentials.values import is_placeholder, is_random
from memlint.credentials.wording import look_of, password

# People leave `@` and `#` in a password unescaped, so the host is what follows the last `@`.
_USER_INFO = r"""://(?P<user>[^\s/@:]*)(?::(?P<password>(?!\d+[/?,;)])[^\s`"]{1,300}?))?@(?P<host>[\w.\[\]:${}<>-]*+)(?![^\s/`"]*@)"""
_GO_ADDRESS = r"""[\w.-]+:([^\s`"']{1,100})$"""
_PATH = r"""[\w@./=%-]{16,400}"""
_WEBHOOK = (
    r"/(?i:(?:web)?hooks?|webhookb2)/|hooks\.\w+\.com/"
    r"|(?:alchemy\.com|infura\.io)/v\d/|ftqq\.com/|api\.day\.app/"
)


@detector(r"(://[^\s/@:]*:[^\s/][^\s@]*@|://[\w-]{20,}@)")
def user_info(text: str, spans: Spans) -> Iterator[Secret]:
    for start, _ in spans:
        if not (match := re.compile(_USER_INFO).match(text, start, start + 700)):
            continue
        host, user = match["host"].rpartition(":")[0] or match["host"], match["user"]
        # Sentry's addresses hold a public key.
        if is_random(user, 16) and not is_placeholder(user) and not host.endswith("sentry.io"):
            yield Secret(*match.span("user"), "token in a URL")
        if _is_password(match["password"] or ""):
            yield password(text, *match.span("password"), "password in a URL", host)


@detector(r"@(?:tcp|unix)\(")
def go_address(text: str, spans: Spans) -> Iterator[Secret]:
    for start, end in spans:
        match = re.search(_GO_ADDRESS, line_before(text, start, 160))
        if match and _is_password(match[1]):
            host = re.split(r"[:)]", text[end : end + 100])[0]
            yield password(text, start - len(match[1]), start, "password in a URL", host)


@detector(_WEBHOOK)
def webhook(text: str, spans: Spans) -> Iterator[Secret]:
    for start, end in spans:
        path = re.compile(_PATH, re.ASCII).match(text, end)
        if not path or "://" not in line_before(text, start + 1, 200).rpartition(" ")[2]:
            continue
        parts = (address := path[0].rstrip("./")).split("/")
        is_secret = text.startswith("hooks.zapier", start) or any(
            len(p) >= 16 and is_random(p) for p in parts
        )
        if is_secret and not is_placeholder(parts[-1].removesuffix(".send")):
            yield Secret(end, end + len(address), "webhook address")


def _is_password(value: str) -> bool:
    is_odd = re.search(r"\d", value) and re.search("[A-Za-z]", value) and not value.isupper()
    return value != "x-oauth-basic" and bool(look_of(value) or (is_odd and not is_placeholder(value)))
