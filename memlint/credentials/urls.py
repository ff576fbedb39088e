"""Secrets that are part of a URL: a user's password, or the address of a webhook."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from memlint.credentials.secret import Secret, line_before
from memlint.credentials.values import is_placeholder, is_random
from memlint.credentials.wording import Look, look_of, password

# People leave `@` and `#` in a password unescaped, so the host is what follows the last `@`.
_USER_INFO = r"""://(?P<user>[^\s/@:]*)(?::(?P<password>(?!\d+[/?,;)])[^\s`"]{1,300}?))?@(?P<host>[\w.\[\]:${}<>-]*+)(?![^\s/`"]*@)"""
_GO_ADDRESS = r"""[\w.-]+:([^\s`"']{1,100})$"""
_PATH = r"""[\w@./=%-]{16,400}"""
_PUBLIC_KEY_HOSTS = ("sentry.io",)


def detect(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Secret]:
    for start, end in spans:
        if text.startswith("://", start):
            yield from _user_info(text, start)
        elif text.startswith("@", start):
            yield from _go_address(text, start, end)
        else:
            yield from _webhook(text, start, end)


def _user_info(text: str, start: int) -> Iterator[Secret]:
    match = re.compile(_USER_INFO).match(text, start, start + 700)
    if not match:
        return
    host, value = match["host"].rpartition(":")[0] or match["host"], match["password"] or ""
    if (
        is_random(match["user"], 16)
        and not is_placeholder(match["user"])
        and not host.endswith(_PUBLIC_KEY_HOSTS)
    ):
        yield Secret(*match.span("user"), "token in a URL")
    if value != "x-oauth-basic" and _is_password(value):
        yield password(text, *match.span("password"), "password in a URL", host)


def _go_address(text: str, start: int, end: int) -> Iterator[Secret]:
    match = re.search(_GO_ADDRESS, line_before(text, start, 160))
    if match and _is_password(match[1]):
        host = re.split(r"[:)]", text[end : end + 100])[0]
        yield password(text, start - len(match[1]), start, "password in a URL", host)


def _is_password(value: str) -> bool:
    is_odd = re.search(r"\d", value) and re.search("[A-Za-z]", value) and not value.isupper()
    return look_of(value) > Look.NOT or bool(is_odd and not is_placeholder(value))


def _webhook(text: str, start: int, end: int) -> Iterator[Secret]:
    path = re.compile(_PATH, re.ASCII).match(text, end)
    if not path or "://" not in line_before(text, start + 1, 200).rpartition(" ")[2]:
        return
    address = path[0].rstrip("./")
    last = address.rpartition("/")[2].removesuffix(".send")
    is_zapier = text.startswith("hooks.zapier", start)
    if not is_placeholder(last) and (
        is_zapier or any(len(part) >= 16 and is_random(part) for part in address.split("/"))
    ):
        yield Secret(end, end + len(address), "webhook address")
