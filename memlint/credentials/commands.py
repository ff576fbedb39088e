"""Passwords given to a program by position, or with a flag that means "password" to that program alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from memlint.credentials.secret import Secret
from memlint.credentials.wording import Look, Value, look_of, password

#: For each flag, the programs that take a password with it.
_PROGRAMS = {
    "p": (
        r"mysql\w*|mariadb[\w-]*|sshpass|mongo\w*|\w+ login|7za?|unrar|rar"
        r"|cqlsh|rabbitmqadmin|cypher-shell|x?freerdp"
    ),
    "P": r"sqlcmd|bcp|isql|zip|unzip|ipmitool|mosquitto_\w+",
    "a": r"(?:redis|valkey|keydb)-\w+",
    "w": r"ldap\w+|add-generic-password",
    "u": r"curl|wget|lftp|https?",
    "U": r"smbclient|rpcclient|curl",
}
_FLAG = r"\s-(?:(?P<letter>[pPawuU])|-user|-auth)[ =]?"
_USER = r"""["']?[^\s:%,"']*[:%,]"""
_PIPED = r"""(?:echo|printf)(?: -n| '%s')? +(?=\S)(?P<user>["']?\w+:)?[^|]*$"""
_BY_POSITION = (
    r"""(?i)identified (?:with \w+ )?by |requirepass |masterauth """
    r"""|-(?:store|key)pass | pass:|AUTH (?:\w+ (?=\S*\d))?"""
    r"|-SecureString (?:-String )?|sqlplus (?:-s )?\w+/|htpasswd -\w*b\w* (?:\S+ ){1,2}(?=\S*\d)"
    r"|secret set \w+ (?:-b|--body)[ =]|net user \S+ (?=\S*\d)|(?:auth=?|login)\([^,()]{1,60}, ?(?=[\"'])"
)


def detect(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Secret]:
    for start, _ in spans:
        # A backslash joins two lines of a command.
        lead = text[max(0, start - 300) : start].replace("\\\n", "  ").rpartition("\n")[2]
        if text.startswith(("|", "--password-stdin"), start):
            found = _piped(text, start, lead)
        elif text[start].isspace() and text[start + 1] == "-":
            found = _flagged(text, start, lead)
        else:
            found = _positional(text, start)
        if found and look_of(found[0].text) >= found[1]:
            yield password(text, found[0].start, found[0].end, "password in a command")


def _flagged(text: str, start: int, lead: str) -> tuple[Value, Look] | None:
    flag = re.compile(_FLAG).match(text, start)
    if not flag:
        return None
    letter = flag["letter"] or "u"
    programs = list(re.finditer(rf"\b(?:{_PROGRAMS[letter]})(?= |$)", lead))
    # `sshpass -p X ssh -p 22` and `docker run --name mysql -p 3306:3306` give the flag to another program.
    if not programs or re.search(r"[|;`]|&&| ssh\b| scp\b", lead[programs[-1].end() :]):
        return None
    if letter in "uU":
        user = re.compile(_USER).match(text, flag.end(), flag.end() + 100)
        return (Value(text, user.end()), Look.PLAIN) if user else None
    value = Value(text, flag.end())
    # After `mysql -p` and a space comes the name of a database.
    is_prompted = programs[-1][0].startswith(("mysql", "mariadb")) and flag[0].endswith(" ")
    return value, Look.STRONG if is_prompted else Look.PLAIN


def _piped(text: str, start: int, lead: str) -> tuple[Value, Look] | None:
    command = lead if text[start] == "|" else lead.rpartition("|")[0]
    echo = re.search(_PIPED, command)
    if not echo:
        return None
    offset = (
        echo.end("user")
        if echo["user"]
        else echo.start() + len(re.split(r"(?<= )(?![-]n |'%s')", echo[0])[0])
    )
    return Value(text, start - len(lead) + offset), Look.PLAIN


def _positional(text: str, start: int) -> tuple[Value, Look] | None:
    opening = re.compile(_BY_POSITION).match(text, start, start + 300)
    if not opening:
        return None
    value = Value(text, opening.end())
    if opening[0].lower().startswith("sqlplus") and "@" in value.text:
        value.text = value.text.rpartition("@")[0]
        value.end = value.start + len(value.text)
    if opening[0].lower().startswith("identified") and not text.startswith(("'", '"'), opening.end()):
        return (value, Look.STRONG) if opening[0].isupper() else None
    return value, Look.MIXED if opening[0].startswith(("AUTH", " pass")) else Look.PLAIN
