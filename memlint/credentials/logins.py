"""A user and a password side by side, where nothing says "password": `login: ann / secret`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from memlint.credentials.secret import Secret
from memlint.credentials.wording import Look, Value, look_of, password

_USER = r"""[`"'*]{0,2}(?P<user>[A-Za-z][\w.@+-]{1,60}|1\d{10})[`"'*]{0,2}"""
_NAMED = r"(?:log-?(?:in|on)|cred(?:ential)?s?|account|_?auth|账号|帐号|账户|账密|登录)"
_LOGIN = (
    rf"(?i)(?:{_NAMED}(?:[^\n:：/]{{0,40}}?(?:[:：=是为]\**| is| are))?"
    rf"|(?:log|sign)\w* ?(?:in|on)[^\n:/]{{0,40}}? (?:as|with|using)"
    rf"|(?=admin|root|[\w.+-]+@)) *{_USER}(?P<joint> / |[/:]| (?:with|and|using) )"
)


def detect(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Secret]:
    for start, _ in spans:
        login = re.compile(_LOGIN).match(text, start, start + 160)
        if not login or text.endswith(("/", "-", "."), 0, start):
            continue
        value = Value(text, login.end())
        look, has_symbol = look_of(value.text), re.search(r"[!@#$%^&*]", value.text)
        if "/" in value.text or re.search(r"@[\w-]+\.\w|@v?\d\d?(?:\.|$)|^[\w.-]+\.[a-z]+\b", value.text):
            continue
        is_spaced = login["joint"] == " / "
        # Without spaces it may be a path or a branch, as in `auth: feature/login2`.
        is_unlike_a_name = has_symbol or (
            re.search(r"\d\d|^[a-z]{6,}\d$", value.text) and "-" not in value.text
        )
        is_own_name = value.text == login["user"] and look > Look.NOT
        if is_own_name or (look >= Look.MIXED and (is_unlike_a_name or (is_spaced and look is Look.STRONG))):
            yield password(text, value.start, value.end)
