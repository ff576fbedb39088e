from collections.abc import Iterator
from functools import partial

from memlint import ALL_KINDS, Edit, Finding, Fix, MemoryFile, Option, Rule
from memlint.credentials import REDACTED, Secret

_HINT = "Store where the secret is kept, not its value. If it was ever saved or shared, rotate it."
_ALLOW_HINT = " If it is harmless, the user can list it under rules.credential.allow in their own config."
_RECORD_HINT = "Rotate it: deleting the row leaves it in the search index, the write-ahead log and the logs."
_WEAK_HINT = "Harmless on a machine of your own. Make sure that no shared service uses it."


class Credential(Rule):
    """A key, token, private key or password is stored in memory.

    Memory is sent to a model in every conversation, and is often committed. The rule knows the tokens of
    common providers, random-looking tokens behind an unknown prefix or near a word such as "key", and
    passwords in URLs, commands, tables and prose, in the common languages. It also reads code fences and
    comments. Pointers, placeholders, hashes and variable names are fine. A login for localhost or for a
    seeded test user only warns. `check` honours `pragma: allowlist secret`; a write does not.
    """

    id = "credential"
    severity = "error"
    marks = ("security",)
    kinds = ALL_KINDS
    guarded = True
    baselined = False
    passes = (
        "- The staging password is in the team vault, under Ops",
        "- Set OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxx in .env",
        "- 密码：见钥匙串 billing-prod",
    )
    fails = ("- The staging password is hunter2", "- 数据库的密码是 hunter2，每月更换")

    allow: Option[tuple[str, ...]] = Option(
        (), "Values that are no secrets. For a write, only the list in your own config counts."
    )

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        for secret in file.secrets:
            span = file.span(secret.start, secret.end)
            if span.raw in self.allow:
                continue
            if secret.weak:
                yield Finding(
                    span, "password of a local service or test user", _WEAK_HINT, severity="warning"
                )
            else:
                hint = _RECORD_HINT if file.kind == "record" else _HINT + _ALLOW_HINT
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
