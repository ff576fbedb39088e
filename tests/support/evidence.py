"""The proof that a rule gives, as the rule itself words it."""

import memlint


def evidence_of(rule, monkeypatch):
    found, check = [], rule.check

    def recording(self, file, repo, write=None):
        found.extend(findings := list(check(self, file, repo, write)))
        return findings

    with monkeypatch.context() as patch:
        patch.setattr(rule, "check", recording)
        memlint.check(keyword=rule.id)
    return [finding.evidence for finding in found]
