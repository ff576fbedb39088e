"""Passwords given to a program by position, or with a flag that means "password" to that program alone."""

import re
from collections.abc import Iterator

from memlint.credentials.secret import Secret, Spans, detector
from memlint.credentials.wording import Look, Value

_KIND = "password in a command"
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
_USER = r"""["']?[^\s:%,"']*[:%,]"""
_ECHO = r"""(?:echo|printf)(?: -n| '%s')? +(?=\S)(?:["']?\w+:)?(?P<value>[^|]*)$"""
_BEFORE_A_PASSWORD = (
    r"(?i:requirepass |masterauth |-(?:store|key)pass |-SecureString (?:-String )?|\bsqlplus (?:-s )?\w+/"
    r"""|identified (?:with \w+ )?by (["'])|(?:auth=?|login)\(["'][^,()\n]*, ?(["']))"""
    r"|IDENTIFIED (?:WITH \w+ )?BY | pass:|\bAUTH (?:\w+ (\S*\d))?|\bsecret set \w+ (?:-b|--body)[ =]"
    r"|\bhtpasswd -\w*b\w* (?:\S+ ){1,2}(\S*\d)|\bnet user \S+ (\S*\d)"
)


@detector(rf"\s-(?:[{''.join(_PROGRAMS)}]|-user|-auth)[ =]?([^\s-])")
def after_a_flag(text: str, spans: Spans) -> Iterator[Secret]:
    for start, end in spans:
        letter, lead = text[start + 2].replace("-", "u"), _command_before(text, start)
        programs = list(re.finditer(rf"\b(?:{_PROGRAMS[letter]})(?= |$)", lead))
        # `sshpass -p X ssh -p 22` and `docker run --name mysql -p 3306:3306` pass it to another program.
        if not programs or re.search(r"[|;`]|&&| ssh\b| scp\b", lead[programs[-1].end() :]):
            continue
        if letter not in "uU":
            # After `mysql -p` and a space comes the name of a database.
            is_prompted = programs[-1][0].startswith(("mysql", "mariadb")) and text[end - 1] == " "
            yield from Value(text, end).as_password(Look.STRONG if is_prompted else Look.PLAIN, _KIND)
        elif user := re.compile(_USER).match(text, end, end + 100):
            yield from Value(text, user.end()).as_password(Look.PLAIN, _KIND)


@detector(r"\| *(?:sudo -\w*S|chpasswd|passwd)|--password-stdin")
def piped(text: str, spans: Spans) -> Iterator[Secret]:
    for start, _ in spans:
        lead = _command_before(text, start)
        if echo := re.search(_ECHO, lead if text[start] == "|" else lead.rpartition("|")[0]):
            yield from Value(text, start - len(lead) + echo.start("value")).as_password(Look.PLAIN, _KIND)


@detector(_BEFORE_A_PASSWORD)
def by_position(text: str, spans: Spans) -> Iterator[Secret]:
    for start, end in spans:
        opening, value = text[start:end].lower(), Value(text, end)
        if opening.startswith("sqlplus") and "@" in value.text:
            value.text = value.text.rpartition("@")[0]
            value.end = value.start + len(value.text)
        least = Look.MIXED if opening.startswith(("auth ", " pass")) else Look.PLAIN
        is_unquoted_sql = opening.startswith("identified") and not value.quoted
        yield from value.as_password(Look.STRONG if is_unquoted_sql else least, _KIND)


def _command_before(text: str, offset: int) -> str:
    """A backslash joins two lines of a command."""
    return text[max(0, offset - 300) : offset].replace("\\\n", "  ").rpartition("\n")[2]
