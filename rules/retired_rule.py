import re
from collections.abc import Iterator

from memlint import Example, Finding, MemoryFile, Rule, Store
from memlint.documents import Entry
from memlint.engine.comparing import lasting, related_pairs
from memlint.engine.files import file_of
from memlint.engine.rule import FILE_KINDS
from memlint.facts.statements import Statements, is_live

_RETIRED = r"(?:deprecated|obsolete|retired|superseded|abolished|revoked|rescinded|withdrawn|outdated|no longer (?:applies|apply|valid|in (?:force|effect)))"
_RETIRED_ZH = r"(?:已经?(?:废除|废弃|弃用|停用|作废|失效|过时|废止|取消)|作废|废止|不再适用)"
_RULE = r"(?:rule|policy|convention|requirement|guideline|constraint|instruction|decision)"
_RULE_ZH = r"(?:规则|规定|铁律|约定|要求|规范|政策|此条|本条|这条|该条)"
#: The word is said of the rule itself: as a tag, or with the rule as its subject.
_CALLED_RETIRED = (
    rf"(?i)[(\[（【] ?(?:now |since )?(?:{_RETIRED}|{_RETIRED_ZH})(?:[ ,，:：]*(?:since|as of|on|in|by|\d)[^)\]）】]*| {_RULE})?[)\]）】]"
    rf"|^\W*(?:{_RETIRED}|{_RETIRED_ZH})(?: {_RULE}|的?{_RULE_ZH})?\** ?[:：—–-]"
    rf"|(?:[—–;,，；]| -) ?(?:now |this is )?(?:{_RETIRED}|{_RETIRED_ZH})\W*$"
    rf"|\b{_RULE}\b[^.;]{{0,60}}\b(?:is|was|been) (?:now )?{_RETIRED}|\b{_RULE} {_RETIRED}|\b{_RETIRED} {_RULE}\b"
    rf"|(?:此条|本条|这条|该条|(?:该|此|本|旧|这个){_RULE_ZH})[^，。；]{{0,6}}{_RETIRED_ZH}|{_RULE_ZH}{_RETIRED_ZH}|{_RETIRED_ZH}的{_RULE_ZH}"
)
_BINDING = r"(?i)\b(?:must|never|always|mandatory|required|shall|do not|don't)\b|铁律|必须|绝不|禁止|严禁|一律|务必|不得|不要"
_WARNS_OFF = r"(?i)\b(?:never|not|don't) (?:be )?(?:use|call|import|follow|apply|rely|touch|edit)|(?:不要|禁止|不得|绝不|严禁)再?(?:使用|用|调用|遵循)"
_GATE = r"(?i)deprecated|obsolete|retired|superseded|abolished|revoked|rescinded|withdrawn|outdated|no longer|废|弃用|停用|失效|过时|取消|不再适用"
_MARKS = ("superseded", "[retired", "已停用", "取代", "~~")


class RetiredRule(Rule):
    """A rule that was retired or superseded still stands as binding.

    Either one entry calls a rule both retired and binding, or an entry is marked as retired in one place and
    stands unmarked in another. An entry that ends in `[retired DATE]` or `→ superseded [DATE]` is retired
    properly, and advice about something deprecated is no retired rule.
    """

    id = "retired-rule"
    marks = ("integrity",)
    kinds = FILE_KINDS
    local = True
    passes = (
        "- Never use the deprecated v1 API",
        "- [2026-07-11] Never release on Fridays (source: user) [retired 2026-10-01]",
    )
    fails = (
        "- Releases must go out from develop (deprecated)",
        "- 铁律：周五绝不发布（已废除）",
        Example(
            "- [2026-07-11] Never release on Fridays (source: user) [retired 2026-10-01]",
            files={"AGENTS.md": "- Never release on Fridays"},
        ),
    )

    def check(self, store: Store) -> Iterator[Finding]:
        checked = lasting(store.checked)
        for file in checked:
            yield from _self_contradicting(file)
        if checked and not store.site.is_instructions:
            yield from _retired_elsewhere(store, [*store.instructions, *store.files])
        elif checked:
            for file in checked:
                yield from _retired_elsewhere(store, [file])


def _self_contradicting(file: MemoryFile) -> Iterator[Finding]:
    entries = {entry: None for hit in file.find(_GATE) if (entry := file.entry_at(hit.start))}
    for entry in entries:
        fact = re.sub(r"`[^`]*`", "`code`", entry.fact[:1000])
        if is_live(entry) and not entry.generated and re.search(_BINDING, fact):
            called = re.search(_CALLED_RETIRED, fact)
            # "Never call the old client (deprecated)" says why not to.
            if called and not (
                re.search(_WARNS_OFF, fact)
                and not re.search(f"(?i){_RULE}|{_RULE_ZH}", fact)
                and called.start() > 2
            ):
                hint = "Remove it, or end it with [retired DATE], so that no agent obeys it."
                yield Finding(entry, "this rule is called retired, yet is worded as binding", hint)


def _retired_elsewhere(store: Store, files: list[MemoryFile]) -> Iterator[Finding]:
    retired = {
        entry.fingerprint.strip("~"): entry for file in files for entry in file.derived(_retired_entries)
    }
    if not retired:
        return
    pairs = [
        (retired[fingerprint], entry)
        for file in lasting(files)
        for statements in [file.derived(Statements)]
        if not statements.first.keys().isdisjoint(retired)
        for fingerprint, entry in zip(statements.fingerprints, statements.entries, strict=True)
        if fingerprint in retired
    ]
    for pair in store.derived(related_pairs):
        if pair.kind == "reworded":
            pairs += [(pair.earlier, pair.later), (pair.later, pair.earlier)]
    for old, standing in pairs:
        if not is_live(old) and is_live(standing) and not _was_adopted_again(old, standing):
            yield _finding(store, old, standing)


def _retired_entries(file: MemoryFile) -> list[Entry]:
    if not any(mark in file.text for mark in _MARKS):
        return []
    return [entry for entry in file.derived(Statements).entries if not is_live(entry)]


def _was_adopted_again(old: Entry, standing: Entry) -> bool:
    """An entry from the day of the retirement on, such as the one that replaced it, is a new decision."""
    dates = re.findall(r"\d{4}-\d\d-\d\d", old.text[-40:]) or [old.date or ""]
    return bool(standing.date and standing.date >= dates[-1])


def _finding(store: Store, old: Entry, standing: Entry) -> Finding:
    hint = "Retire it in both places, or in neither."
    if file_of(standing) in store.checked:
        return Finding(
            standing, f"this was retired at {file_of(standing).mention(old)}, but stands here", hint
        )
    return Finding(old, f"this is retired here, but stands at {file_of(old).mention(standing)}", hint)
