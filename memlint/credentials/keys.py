"""Keys and tokens that are called so: `API_KEY=…`, `"client_secret": "…"`, `Bearer …`, `密钥：…`."""

import re
from binascii import Error, a2b_base64
from collections.abc import Iterator

from memlint.credentials.secret import Secret, Spans, detector, line_before
from memlint.credentials.values import RESOURCE_ID, is_hexadecimal, is_placeholder, is_random, token_end
from memlint.credentials.wording import KEY_WORD, WRAP, Look, Value, look_of, password

_LABEL = (
    rf"(?i)(?:{KEY_WORD}|\b[as]k|\bsig(?:nature)?|\bauth|_auth|\bcookie|sessdata)(?:_[a-z0-9]+)?{WRAP}"
    r"""(?: ?(?:=>|:=|[:=：是为])|>| is)(?:\*\*)? *(["'`“「*]{0,3}[!-~]{8})"""
)
#: Keys and tokens that are no credentials.
NOT_SECRET = (
    r"(?i)(?:public|\bpub|publishable|anon|site|cache|primary|foreign|sort|partition|idempotency|dedupe?|lock|row|host"
    r"|gpg|pgp|object|s3|storage|map|hash|index|issue|project|routing|design|page|next|cursor|continuation|kms|i18n"
    r"|translation|redis|config|query|unique|folder|node|spreadsheet|file|doc|obj"
    r"|wiki|recv|公|缓存|文档)[ _-]?(?:key|token|密?钥)"
    r"|(?:gpg|pgp|git) signing key|(?:key|token|secret)[ _-]?(?:ids?|name|path"
    r"|file|dir|folder|ref|hash|arn|url|uri|type"
    r"|address|fingerprint|prefix|count|sha\d*)\b"
)
_SURELY_SECRET = (
    r"(?i)(?:api|access|auth|app|client|private|secret|master|admin|bot|refresh|session|license|signing|encryption"
    r"|account|service|deploy|webhook|personal|bearer)[ _-]?(?:key|token)"
    r"|secret|[钥鑰牌码]$|(?-i:[A-Z]_(?:KEY|TOKEN))"
)
_PUBLIC_VALUE = (
    r"pk_|pk\.|sb_publishable_|phc_|bascn|ssh-|ecdsa-|age1|(?i:sha\d*[:-]|md5:)|0x[0-9a-fA-F]{40}$|AAAA[BCE]"
    f"|{RESOURCE_ID}"
)


@detector(_LABEL)
def labelled(text: str, spans: Spans) -> Iterator[Secret]:
    for start, end in spans:
        label, value = text[start:end], Value(text, end)
        word = re.split(r"""[ *"'`\]:=：是为>]""", label)[0].rstrip("_")
        name = line_before(text, start, 24) + word
        # "monkey:" ends in "key".
        if re.search(r"(?i)(?:mon|hot|tur|don)key$", name) or re.search(NOT_SECRET, name[-32:]):
            continue
        if "arn:" in line_before(text, start, 100).rpartition(" ")[2]:
            continue
        if is_key(value.text, surely=bool(re.search(_SURELY_SECRET, name[-len(word) - 12 :]))):
            yield Secret(value.start, value.end, "key or token")
        elif _is_chosen_secret(name, label, value):
            yield password(text, value.start, value.end, "secret")


def is_key(value: str, surely: bool) -> bool:
    """Whether a value is a key, given a label that is `surely` about a credential or only may be."""
    if not re.fullmatch(r"[!-~]+", value) or is_placeholder(value) or re.match(_PUBLIC_VALUE, value):
        return False
    if is_hexadecimal(value):
        return len(value) >= (16 if surely else 32) and not value.replace("-", "").isdigit()
    if re.match(r"\w+://|[~.]{0,2}/[a-z.]+/|arn:|[\w.]+[(\[]|[\w./-]+\.[a-z]{1,4}$", value):
        return False
    return len(value) >= (12 if surely else 20) and is_random(value, 8 if surely else 10)


def _is_chosen_secret(name: str, label: str, value: Value) -> bool:
    """A secret that a person made up, as in `JWT_SECRET=winter-Garden-42`."""
    if not re.search(_SURELY_SECRET, name[-20:]) or " " in value.text:
        return False
    # `CART_KEY = "shop.cart.v2"` names a place in some storage.
    if name.endswith("KEY") and "SECRET" not in name and re.fullmatch(r"(?:[a-z]+[.:]){2,}v\d", value.text):
        return False
    look = look_of(value.text)
    if look is Look.STRONG and re.search(r"[!@#$%^&*]|\d\d", value.text):
        return True
    is_variable = "=" in label and re.search(r"[A-Z]_(?:SECRET|KEY|TOKEN)$", name) is not None
    if re.search(r"(?i)test|dev|local|mock|demo|change", value.text):
        return False
    is_unbroken = value.text.isalnum() and len(value.text) >= 12
    return (look >= Look.MIXED and (is_variable or is_unbroken)) or (
        look is Look.PLAIN and is_variable and is_unbroken and "SECRET" in name
    )


@detector(r"(?i)\b(?:bearer|basic) ([\w+/.~=-]{12})")
def in_a_header(text: str, spans: Spans) -> Iterator[Secret]:
    for scheme, start in spans:
        value = text[start : token_end(text, start)]
        if text[scheme:start].lower() == "bearer ":
            if is_key(value, surely=True):
                yield Secret(start, start + len(value), "bearer token")
        elif _is_encoded_login(value):
            yield Secret(start, start + len(value), "encoded password")


def _is_encoded_login(value: str) -> bool:
    try:
        login = a2b_base64(value + "=" * (-len(value) % 4), strict_mode=True)
    except Error:
        return False
    user, _, secret = login.decode("latin-1").partition(":")
    return (
        login.isascii() and (user + secret).isprintable() and (look_of(secret) > Look.NOT or is_random(user))
    )
