"""Statements that say of a rule that it no longer holds."""

from __future__ import annotations

import re

RETIRED = (
    r"(?:deprecated|obsolete|retired|superseded|abolished|revoked|rescinded|withdrawn|outdated|repealed"
    r"|no longer (?:applies|apply|holds|valid|required|enforced|in (?:force|effect)))"
)
RETIRED_ZH = (
    r"(?:现?已经?(?:[于在][\d 年月日-]+)?被?(?:废除|废弃|弃用|停用|作废|失效|过时|过期|废止|取消|撤销)"
    r"|已被[^，。；）]{0,20}(?:取代|替代)"
    r"|作废|废止|不再(?:适用|执行|生效|有效))"
)
RULE = r"(?:rule|policy|convention|requirement|guideline|constraint|instruction|decision|restriction)"
RULE_ZH = r"(?:规则|规定|铁律|约定|要求|规范|政策|限制|此条|本条|这条|该条)"
#: Said of a rule, these mean the same.
ENDED = rf"(?:{RETIRED}|dropped|lifted|removed|cancell?ed|scrapped|replaced|reversed)"
BINDING = (
    r"(?i)\b(?:must|never|always|mandatory|required|shall|do not|don't)\b"
    r"|铁律|必须|绝不|禁止|严禁|一律|务必|一定要|只能|只准|不得|不要"
)
#: What stands before the name of a tool that a rule prescribes.
USING = r"(?i:\b(?:use|using|with|via|through) |[用走] ?|通过 ?)"

#: Every notice holds one of these.
_WORDS = (
    *"deprecated obsolete retired superseded abolished revoked rescinded withdrawn outdated repealed".split(),
    *("no longer", "rule", "policy", "requirement", "instruction", "lifted", "已", "废", "不再", "取消"),
)
#: Each captures what was forbidden.
_BANS = (
    rf"\bban on ([^.;]+?) (?:is|was|has been) (?:now )?{ENDED}",
    rf"^(?:the )?([^.;]+?) ban (?:is|was|has been) (?:now )?{ENDED}",
    rf"([^，。；]+?)的?禁令(?:已经?解除|{RETIRED_ZH})",
)
#: Each captures the words of the rule.
_NOTICES = (
    rf"""{RULE}\W+["“']([^"”]+)["”'][^.;]*{ENDED}""",
    rf"""["“]([^"”]+)["”] (?:{RULE} )?(?:is|was|has been|no)\b[^.;]*?(?:{ENDED}|longer)""",
    rf"""["“「]([^"”」]+)["”」][^，。；]*{RETIRED_ZH}""",
    rf"{RULE} (?:that|to|of|about|on|requiring) ([^.;]+?) (?:(?:is|was|has been) (?:now )?)?{ENDED}",
    rf"\b{ENDED} the (?:old )?{RULE} (?:that|to|of|about|on|requiring) ([^.;]+)",
    rf"(?:取消|废除|废止|撤销)了([^，。；]+?)的{RULE_ZH}",
    rf"""\b{ENDED} the (?:old )?{RULE}\W+["“']([^"”]+)["”']""",
    r"^(?:update|correction)\W+(?:we )?no longer (?:(?:need|have) to )?([^.;]+)",
    r"不再(?:要求|强制)([^，。；]+)",
    *_BANS,
    rf"^(?:the )?([^.;]+?) {RULE} (?:(?:is|was|has been) (?:now )?)?{ENDED}",
    rf"no longer ([^.;,]+)[.;,—–( -]+(?:that|this|the) {RULE} [^.;]*{ENDED}",
    rf"([^，。；]+?)(?:的|这条|这个|，该|，此){RULE_ZH}{RETIRED_ZH}",
    rf"^\W*(?:{RETIRED}|{RETIRED_ZH})(?: {RULE}|的?{RULE_ZH})?[^:：\]】]{{0,20}}[:：\]】]\W*(.+)",
    rf"^(.+?) ?[(（\[【] ?(?:{RETIRED}|{RETIRED_ZH})",
)


def retired_words(fact: str) -> str | None:
    """The rule that a statement retires, in its own words."""
    folded = fact.lower()
    if not any(word in folded for word in _WORDS):
        return None
    from memlint.patterns import matching

    notices = matching(tuple(f"(?i){notice}" for notice in _NOTICES), fact.encode())
    first = next((notice for notice in _NOTICES if f"(?i){notice}" in notices), None)
    match = re.search(first, fact, re.IGNORECASE | re.ASCII) if first else None
    return ("never " * (first in _BANS) + match[1]) if match else None
