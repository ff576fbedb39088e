from collections.abc import Iterator

from memlint import Finding, Ignores, Rule, unknown

_FORM = "Write <!-- memlint: ignore[rule-id] reason -->, or ignore-file[rule-id] for the whole file."


class UnusedIgnore(Rule):
    """A suppression silences nothing, or names no rule that exists.

    Left in place, it would hide the next real fault on that line. A suppression of a rule that did not run
    is left alone.
    """

    id = "unused-ignore"
    marks = ("hygiene",)
    on_write = False
    passes = ("- Write `<!-- memlint: ignore[budget] reason -->` to silence a finding.",)
    fails = (
        "- Releases go out from main <!-- memlint: ignore[duplicat] kept on purpose -->",
        "- Releases go out from main <!-- memlint: ignore -->",
    )

    def check(self, ignores: Ignores) -> Iterator[Finding]:
        for ignore in ignores:
            if not ignore.rules:
                yield Finding(ignore.comment, "this suppression names no rule", _FORM)
            for rule_id in ignore.rules:
                if rule_id not in ignores.known:
                    message = f"this suppression names an {unknown('rule', rule_id, ignores.known)}"
                    yield Finding(ignore.comment, message, "`memlint rules` lists the rules.", key=rule_id)
                elif rule_id in ignores.ran and rule_id not in ignore.used and rule_id != self.id:
                    yield Finding(
                        ignore.comment, f"no {rule_id} finding to suppress here", "Remove it.", key=rule_id
                    )
