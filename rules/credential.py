from collections.abc import Iterator
from functools import partial

from memlint import Edit, Finding, Fix, MemoryFile, Rule
from memlint.credentials import REDACTED, Secret
from memlint.engine.rule import ALL_KINDS

_HINT = "Store where the secret is kept, not its value. If it was ever saved or shared, rotate it."
_RECORD_HINT = "Rotate it: deleting the row leaves it in the search index, the write-ahead log and the logs."
_WEAK_HINT = "Harmless on a machine of your own. Make sure that no shared service uses it."


class Credential(Rule):
    """A key, token, private key or password is stored in memory.

    Memory is sent to a model in every conversation, and is often committed. The rule knows the tokens of
    common providers, random-looking tokens behind an unknown prefix or near a word such as "key", and
    passwords in URLs, commands, tables and prose, in English and Chinese. It also reads code fences and
    comments. Pointers, placeholders, hashes and variable names are fine. A well-known default password of a
    local service only warns.
    """

    id = "credential"
    severity = "error"
    marks = ("security",)
    kinds = ALL_KINDS
    guarded = True
    baselined = False
    local = True
    parallel = True
    passes = (
        "- The staging password is in the team vault, under Ops",
        "- Set OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxx in .env",
        "- 密码：见钥匙串 billing-prod",
    )
    fails = ("- The staging password is hunter2", "- 数据库的密码是 hunter2，每月更换")

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        for secret in file.secrets:
            span = file.span(secret.start, secret.end)
            if secret.weak:
                yield Finding(span, "default password of a local service", _WEAK_HINT, severity="warning")
            else:
                hint = _RECORD_HINT if file.kind == "record" else _HINT
                yield Finding(
                    span,
                    f"{secret.kind} in memory",
                    hint,
                    fix=Fix("redact it", partial(_redact, file, secret)),
                )


def _redact(file: MemoryFile, secret: Secret) -> Iterator[tuple[MemoryFile, Edit]]:
    # In YAML a bare `[redacted]` would be a list.
    is_bare_field = secret.start < file.body_start and file.text.endswith(": ", 0, secret.start)
    is_whole_value = is_bare_field and file.text.startswith("\n", secret.end)
    yield file, Edit(secret.start, secret.end, f'"{REDACTED}"' if is_whole_value else REDACTED)
