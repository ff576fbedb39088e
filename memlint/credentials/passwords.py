"""Passwords that are called so: in a field, in a sentence."""

import re
from collections.abc import Iterator

from memlint.credentials.secret import Secret, Spans, detector, line_before
from memlint.credentials.values import is_random
from memlint.credentials.wording import (
    CHOSEN,
    FOREIGN_PASSWORD_WORD,
    PASSWORD_WORD,
    WRAP,
    Look,
    Value,
    is_bare_passphrase,
    password,
)

_SHORT_WORD = r"pword|pw|passw?|pswd?|p/w|psk|(?-i:mdp)"
_PIN = "pin(?: code|码)?"
_LABEL = rf"(?i)_?(?:(?P<full>{PASSWORD_WORD})|{_SHORT_WORD}|(?P<pin>{_PIN}))"
#: A short word labels a password only where a sign, a verb or a number follows it.
_SHORT_LABEL = rf"(?:(?:\b|_)(?:{_SHORT_WORD}|{_PIN})|(?-i:Pass)){WRAP}(?: ?[:=：是为]| is | +`?\S*[0-9])"
_SUFFIX = (
    r"""(?:s|_(?:prod|dev|staging|test|old|new|admin|root|\d)\w{0,10})?"""
    r"""(?:(?![a-z0-9_])|(?<![!-~]))[*"'`\]\\]{0,3}"""
)
_ASIDE = r"(?: ?[(（][^()（）\n]{1,40}[)）]\**)?"
_OWNER = r"(?: (?:for|of|on|to|in|at|used|we|I|after|since|from|d[eouai]|für|для|от) [^\n:=,;]{1,60}?)?"
_SIGN = r" ?(?:=>|:=|[:：]\**|=(?!=))|>(?=[^<\s]+</)"
_VERB = (
    r" (?:ist|lautet|est|es|é)(?= )|[は는은]|"
    r"(?: was)? (?:changed|rotated|updated) from(?= )|已?[从由](?= ?[!-~]+ ?[修更]?[改换])|"
    r"(?: (?:was|got|has been) \w+ and)? (?:is|was|are|remains|stays|becomes"
    r"|became|will be|should be|has been|got)"
    r"(?: (?:now|still|currently|just|always|simply|actually|temporarily))?"
    r"(?: (?:set|changed|reset|rotated|updated) to)?:?(?:\n|(?= ))|'s(?= )"
    r"|(?: (?:set|changed|reset|rotated|updated|defaults))? to(?= )"
    r"| ?(?:[现目当][在前]|已经?|统一|默认|暂时|仍然?|也|都|就|还|被|一直|均|我|刚|又)*"
    r"(?:(?:修?改|更[改换新]|换|设[置定]?|重[置设]|变更?)(?:[为成到]了?|了)|是|为|為|用的是|使用|用)[:：]?"
)
_TAIL = (
    rf"(?i){_SUFFIX}{_ASIDE}(?:{_OWNER}(?:(?P<sign>{_SIGN})|(?P<verb>{_VERB}))"
    r"|(?P<dash> ?(?:->|→|[|—–]| - )))?"
    r"[ \t\u3000]*"
)
_NEXT_LINE = r"(?:[|>][-+]?)?\n\s*(?:```\w*\n\s*|[-*>] )?"
_PAIR = r"[\w.@+-]{2,60}`? ?/ ?(?=\S)"
#: In "password: ann2 / Secret-77", the first is the user.
_USER_FIRST = r"`?[a-z][a-z_.-]{1,30}\d{0,2}`? / (?=`?[A-Za-z]+[\d!@#$%]{2})"
_ABOUT_PASSWORDS = (
    r"(?i)(?:forgot|reset|change|confirm|show|hide|enter|invalid|wrong|\bno|hash|\bon|\bper|忘记|修改|重置|找回|确认|输入)"
    r"[ _-]?$"
)
_AFTER_A_USER = r"(?i)(?:with|and|using|,|/|--|login \S+|user(?:name)? \S+) ?(?:the )?$"
_CLOSING = r"""["'`*~]{0,2}(?: ?[(（][^()（）\n]{1,30}[)）])?"""
_SUCCESSOR = (
    rf"(?i){_CLOSING}(?: ?(?:-+>|=>|→) ?|[,;]? \(?(?:and |but )?"
    r"(?:now(?: it is| it's)?|to|then|was|previously|formerly|(?:new|old)(?: one)?(?: is| was)?):? "
    r"|[ ，（]?(?:现在是|原来是|[新旧]的?[是：]|[修更]?[改换][成为]了?) ?)"
)
_NEXT_IN_A_LIST = (
    rf"(?i){_CLOSING}(?:(?:[,;]| /|,? or|,? and) |[，、或])(?:(?!user|login|host|db|name)[a-z]+:? )?"
)
_TAKES_A_PHRASE = r"(?i)(?:phrase|(?:wi-?fi|wlan|master) ?\w+)$"
_PHRASE = r"[A-Za-z]+(?: [A-Za-z0-9]+){2,11}!?(?=[.,;]?[ \t]*(?:\n|$|[(（|→]|[-=]+>)|[.,;] )"
#: "密码用 X 加密" names a means, not the password.
_PURPOSE = r" ?(?:来|进行|做)?(?:加密|存储|保存|校验|验证|管理|哈希|散列|接口|算法|编码|生成)"
#: "The password meter" is no password.
_OF_PASSWORDS = (
    r" (?:meter|manager|hash|field|input|form|page|screen|polic|rule|reset|strength|length|check|valid|librar"
    r"|encod|scheme|store|storage|vault|file|column|generator|prompt|flow|grant|algorithm|change|endpoint|test)"
)
_MAYBE_A_NOUN = (
    r" (?!(?:for|on|in|to|at|of|when|and|if|with|there|here|now|from|because|until|going|but|we|I|you|that|so"
    r"|after|before|since|while|then|instead|again|too|everywhere)\b)[a-z]"
)
_NO_LABEL_AFTER = ("1", "/etc/", "$")
#: With these, nginx's `_pass` names an upstream.
_PROXIES = ("fastcgi", "proxy", "uwsgi", "grpc", "scgi")
_VALUE_FIRST = (
    r"""(?i)([!-~]{6,80}) ?(?:(?:as|is|for) (?:the|a|my|our|its)(?: \w+){0,3} |(?:作为|当作|是)\w{0,8})$"""
)


@detector(f"(?i){PASSWORD_WORD}|{_SHORT_LABEL}")
def labelled(text: str, spans: Spans) -> Iterator[Secret]:
    for start, _ in spans:
        label = re.compile(_LABEL).match(text, start)
        is_upstream = text.startswith("_pass ", start) and text.endswith(_PROXIES, 0, start)
        if label and not is_upstream and not text.endswith(_NO_LABEL_AFTER, 0, start):
            for found in _after(text, label) or _before(text, label):
                yield found
                yield from _further(text, found)


def _further(text: str, last: Secret) -> Iterator[Secret]:
    """As in "was X, now Y", "X -> Y" and "X (staging), Y (production)"."""
    while True:
        change = re.compile(_SUCCESSOR).match(text, last.end)
        if not (joint := change or re.compile(_NEXT_IN_A_LIST).match(text, last.end)):
            return
        phrase = re.compile(_PHRASE).match(text, joint.end())
        if change and last.kind == "passphrase" and phrase and is_bare_passphrase(phrase[0]):
            yield (last := password(text, *phrase.span(), "passphrase"))
            continue
        value = Value(text, joint.end())
        is_likely = value.is_odd and (change or re.search(r"[!@#$%^&*]|[a-z]\d{3}", value.text))
        if not is_likely or not (found := _accept(text, value, Look.MIXED if change else Look.STRONG)):
            return
        yield (last := found[0])


def _after(text: str, label: re.Match[str]) -> list[Secret]:
    tail = re.compile(_TAIL).match(text, label.end(), label.end() + 200)
    if not tail or (label[0].isascii() and not tail[0].strip("s*\"'`]")):
        return []
    lead, offset = line_before(text, label.start(), 60), tail.end()
    if tail["sign"] and (below := re.compile(_NEXT_LINE).match(text, offset, offset + 100)):
        value = Value(text, below.end())
        is_whole_line = not text[value.end : value.end + 3].partition("\n")[0].strip("`\"'")
        is_named = label[0].lower() != "pass" and not re.match(r"[\w.-]+=[^=]", value.text)
        return _accept(text, value, Look.STRONG) if is_whole_line and is_named else []
    # "user/password: ann/secret" and "账号密码：ann/secret"
    if (
        re.search(r"(?i)(?:user(?:name)?|login|账号|帐号|账户|用户名?) ?(?:/|和|and|&)? ?$", lead)
        and (user := re.compile(f"`?{_PAIR}").match(text, offset, offset + 80))
    ) or (user := re.compile(_USER_FIRST).match(text, offset)):
        offset = user.end()
    value, verb = Value(text, offset), tail["verb"] or ""
    may_be_a_means = "用" in verb and re.compile(_PURPOSE).match(text, value.end)
    # "Rotated from Jenkins" names a place.
    may_be_a_place = verb.endswith(" from") and not re.compile(_SUCCESSOR).match(text, value.end)
    if may_be_a_means or may_be_a_place:
        return _accept(text, value, Look.STRONG)
    if label["pin"]:
        is_pin = value.text.isdigit() and 4 <= len(value.text) <= 8 and value.stands_alone
        is_named = label["pin"] != "pin" and label["pin"] != "Pin"
        return [Secret(value.start, value.end, "PIN")] if is_pin and is_named else []
    least = _least_look(label, tail, lead, value)
    if re.fullmatch(f"(?i){FOREIGN_PASSWORD_WORD}", label["full"] or ""):
        least = max(least, Look.MIXED if tail["sign"] or value.is_odd else Look.NEVER)
    elif label["full"] and (tail["sign"] or verb.endswith(" is")) and not re.search(_ABOUT_PASSWORDS, lead):
        phrase = re.compile(_PHRASE).match(text, offset)
        # Three words are as often a remark, except where people do choose phrases.
        spaces = 2 if re.search(_TAKES_A_PHRASE, lead + label[0]) else 3
        if phrase and phrase[0].count(" ") >= spaces and is_bare_passphrase(phrase[0]):
            return [password(text, *phrase.span(), "passphrase")]
    return [] if _names_a_user(label, tail, lead, value) else _accept(text, value, least)


def _names_a_user(label: re.Match[str], tail: re.Match[str], lead: str, value: Value) -> bool:
    """As in `passwd ann2`, or where the text around uses the value as a user's name."""
    if tail["sign"] or tail["verb"] or not re.fullmatch(r"[a-z][a-z0-9_.-]*", value.text):
        return False
    if (label[0] == "passwd" and not lead.endswith("-")) or re.search(_ABOUT_PASSWORDS, lead):
        return True
    name, text = re.escape(value.text), label.string
    as_a_user = (
        rf"(?:(?i:user(?:name)?|account|用户名?|账号)\W{{1,4}}|-[uU] ?|/home/){name}\b|(?<![:\w]){name}@"
    )
    return bool(re.search(as_a_user, text[max(0, value.start - 2000) : value.end + 2000]))


def _least_look(label: re.Match[str], tail: re.Match[str], lead: str, value: Value) -> Look:
    """How much the value must look like a password, given how plainly the text says that it is one."""
    is_stated = bool(tail["sign"] or tail["verb"])
    if lead.endswith("--") and not is_stated and tail[0].strip():
        # The flag is named, in quotes, and not used.
        return Look.NEVER
    if not label["full"]:
        # "pass" is an everyday word, unless it ends a variable's name or follows a user's.
        above = label.string[max(0, label.start() - 100) : label.start()]
        is_field = label[0].startswith("_") or re.search(r"(?i)\b(?:user|login|admin|root|wi-?fi)", lead)
        is_field = is_field or re.search(
            r"(?i)(?:(?:db|sql|redis|smtp|mail|ftp|ssh|vpn) ?|\buser(?:name)?:.*\n *)$", above
        )
        if label[0].lower() == "pass" and not is_field:
            is_evident = re.search(r"[!@#$%^&*]", value.text) and re.search(r"\d", value.text)
            is_first = not lead.strip(" -*") and re.fullmatch(CHOSEN, value.text)
            return Look.STRONG if is_stated and (is_evident or is_first) else Look.NEVER
        return Look.MIXED if is_stated or value.stands_alone else Look.STRONG
    if (
        tail["sign"]
        and re.search(_ABOUT_PASSWORDS, lead)
        and re.fullmatch(r"(?:[A-Z][a-z]+\w){2}\w*", value.text)
    ):
        # "Reset password: ResetFormV2" names a feature.
        return Look.NEVER
    is_variable = label[0].isupper() and tail[0] == "="
    if not (value.stands_alone or is_variable) or re.search(_ABOUT_PASSWORDS, lead):
        if re.search(r"[a-z][-_][a-z]", value.text):
            return Look.STRONG if is_stated or value.is_odd else Look.NEVER
        return Look.MIXED if is_stated or value.is_odd else Look.NEVER
    if is_stated:
        is_remark = (
            " " in tail[0].strip() and re.match(r" (?:for|of|on|in|at|to)\b", tail[0]) and not tail["verb"]
        )
        is_target = (tail["verb"] or "").strip() == "to" or (tail["verb"] or "").endswith(" from")
        return Look.MIXED if is_target or (is_remark and not value.quoted) else Look.PLAIN
    if (re.search(_AFTER_A_USER, lead) and value.quoted) or lead.endswith("--") or not label[0].isascii():
        return Look.PLAIN if value.quoted or value.text.isdigit() or lead.endswith("--") else Look.MIXED
    return Look.MIXED if value.is_odd else Look.NEVER


def _before(text: str, label: re.Match[str]) -> list[Secret]:
    """As in "use X as the password"."""
    lead = line_before(text, label.start(), 120)
    match = re.search(_VALUE_FIRST, lead) if label["full"] and re.search(r"[\d!@#$%]", lead) else None
    if not match or re.compile(_OF_PASSWORDS).match(text, label.end()):
        return []
    value = Value(text, label.start() - len(lead) + match.start())
    least = Look.STRONG if re.compile(_MAYBE_A_NOUN).match(text, label.end()) else Look.MIXED
    return _accept(text, value, least) if value.is_odd else []


def _accept(text: str, value: Value, least: Look) -> list[Secret]:
    # Mail providers hand out application passwords in groups of four letters.
    groups = re.compile(r"[a-z]{4}(?: [a-z]{4}){3}\b").match(text, value.start)
    if groups and least < Look.NEVER and is_random(groups[0].replace(" ", ""), most_natural=0.75):
        return [password(text, *groups.span())]
    return value.as_password(least)
