import re
from collections.abc import Iterator

from memlint import Example, Finding, MemoryFile, Rule, Store
from memlint.documents import Entry, Span
from memlint.documents.spans import last_from
from memlint.engine.comparing import added_statements, lasting, neighbours, related_pairs
from memlint.engine.files import file_of
from memlint.engine.rule import FILE_KINDS
from memlint.facts.notices import BINDING, ENDED, RETIRED, RETIRED_ZH, RULE, RULE_ZH, USING
from memlint.facts.statements import Statements, heading_path, is_live
from memlint.patterns import compile_pattern, holds

_EITHER = f"(?:{RETIRED}|{RETIRED_ZH})"
_NO_WORD = r"[^\w\x{3400}-\x{9fff}]"
#: The word is said of the rule itself: as a tag, or with the rule as its subject.
_CALLED_RETIRED = (
    rf"(?i)[(\[（【] ?(?:now |since |status: |\d[\d 年月日-]*起?)?{_EITHER}"
    rf"(?:[ ,，:：]*(?:since|as of|on|in|by|replaced by|\d)[^)\]）】]*| {RULE})?[)\]）】]"
    r"|[(\[](?:now )?replaced by [^)\]]*[)\]]"
    rf"|^{_NO_WORD}*{_EITHER}(?: {RULE}|的?{RULE_ZH})?\** ?[:：—–-]"
    rf"|(?:[—–;,，；]| -) ?(?:now |this is )?{_EITHER}(?:{_NO_WORD}*$|[,，;] ?(?:see|见|参见))"
    rf"|\b{RULE}\b[^.;]*\b(?:is|was|been) (?:now )?{RETIRED}|\b{RULE} {RETIRED}|(?:^\W*|\(){RETIRED} {RULE}\b"
    rf"|\b(?:this|that) {RULE} (?:is|was|has been) {ENDED}"
    rf"|(?:此条|本条|这条|该条|(?:该|此|本|旧|这个){RULE_ZH})[^，。；]{{0,6}}{RETIRED_ZH}"
    rf"|{RULE_ZH}{RETIRED_ZH}|{RETIRED_ZH}的{RULE_ZH}"
)
_GATE = (
    f"(?i){RETIRED}|(?:rule|policy|ment) (?:is|was|has been) [a-z]+ed|~~"
    "|废[除弃止]|作废|弃用|停用|已.?.?(?:失效|过[时期]|取消|撤销)|取代|替代|不再(?:适用|执行|生效|有效)"
    "|(?:switched|migrated|away) from|stop(?:ped)? using|no longer |replace[sd] |dropped |supersedes"
    "|re(?:tires|vokes) |不再(?:使?用|要求|强制)|停止使用|已经?[从由]"
)
_RETIRED_SECTION = (
    rf"^{_NO_WORD}*(?:(?:{RETIRED} {RULE}s?|retired|superseded|no longer applies)"
    rf"|{RETIRED_ZH}的?{RULE_ZH}|已废[止除]|已作废){_NO_WORD}*(?:$|[(（:：])"
)
_MAY_BE_A_RULE = rf"{BINDING}|{USING}|\d\** ?[:：]"
_WARNS_OFF = (
    r"(?i)\b(?:never|not|don't) (?:be )?(?:use|call|import|follow|apply|rely|touch|edit)"
    r"|(?:不要|禁止|不得|绝不|严禁)再?(?:使用|用|调用|遵循)"
)
_QUOTED = r'`[^`]*`|"[^"]*"|“[^”]*”|「[^」]*」'
_RETIRED_FILE = (
    r"(?im)^ *(?:status: *\W?(?:retired|deprecated|obsolete|superseded|已?废|已停用)"
    r"|(?:deprecated|retired): *true)"
)
# In a longer text, the two words are seldom about the same thing.
_LONGEST_RULE = 400
_HINT = "Remove it, or end it with [retired DATE], so that no agent obeys it."


class RetiredRule(Rule):
    """A rule that was retired or superseded still stands as binding.

    Either one entry or file calls a rule both retired and binding, or a rule is retired in one place and
    stands unmarked in another. The notice may repeat the rule, give its number, or name the tool that it
    prescribes. An entry that ends in `[retired DATE]` or `→ superseded [DATE]` is retired properly, and
    advice about something deprecated is no retired rule.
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
        if not (checked := lasting(store.checked)):
            return
        for file in checked:
            yield from _self_contradicting(file)
        if store.site.is_instructions:
            groups = [[file] for file in checked]
        else:
            archives = [file for file in store.files if "superseded" in file.name]
            groups = [[*store.derived(neighbours), *checked, *archives]]
        pairs = [pair for files in groups for pair in _marked_elsewhere(files)]
        if not store.write or any(map(_is_a_rule_or_notice, store.derived(added_statements))):
            pairs += [pair for files in groups for pair in _named_elsewhere(files)]
        reported = set()
        for old, standing in [*pairs, *_reworded_elsewhere(store)]:
            if standing not in reported and _stands(standing) and not _was_adopted_again(old, standing):
                reported.add(standing)
                yield _finding(store, old, standing)


def _hits(file: MemoryFile) -> list[Span]:
    return [*file.find(_GATE)]


def _suspects(file: MemoryFile) -> list[Entry]:
    entries = {entry: None for hit in file.derived(_hits) if (entry := file.entry_at(hit.start))}
    return [entry for entry in entries if not entry.generated]


def _self_contradicting(file: MemoryFile) -> Iterator[Finding]:
    suspects = file.derived(_suspects)
    # A note in the text itself reaches the agent.
    if file.frontmatter and holds(_RETIRED_FILE, file.frontmatter.raw):
        first = next((entry for entry in file.entries if holds(BINDING, entry.fact)), None)
        if first and not any(holds(f"(?i){_EITHER}|~~|replaced by", entry.raw) for entry in suspects):
            yield Finding(first, "the frontmatter calls this retired, yet it is worded as binding", _HINT)
    for entry in suspects:
        fact = entry.fact
        if len(fact) <= _LONGEST_RULE and holds(BINDING, fact) and is_live(entry) and _is_both(fact):
            yield Finding(entry, "this rule is called retired, yet is worded as binding", _HINT)


def _is_both(fact: str) -> bool:
    fact = re.sub(_QUOTED, "`quoted`", fact)
    called = compile_pattern(_CALLED_RETIRED).search(fact.encode())
    if not called or not holds(BINDING, fact):
        return False
    # "Never call the old client (deprecated)" says why not to.
    return not holds(_WARNS_OFF, fact) or holds(f"(?i){RULE}|{RULE_ZH}", fact) or called.start() <= 2


def _marked_elsewhere(files: list[MemoryFile]) -> list[tuple[Entry, Entry]]:
    retired = {
        entry.fingerprint.strip("~"): entry for file in files for entry in file.derived(_retired_entries)
    }
    return [
        (retired[fingerprint], entry)
        for file in (lasting(files) if retired else ())
        if not (statements := file.derived(Statements)).first.keys().isdisjoint(retired.keys())
        for fingerprint, entry in zip(statements.fingerprints, statements.entries, strict=True)
        if fingerprint in retired
    ]


def _is_a_rule_or_notice(entry: Entry) -> bool:
    return holds(_GATE, entry.fact) or holds(_MAY_BE_A_RULE, entry.fact)


def _named_elsewhere(files: list[MemoryFile]) -> list[tuple[Entry, Entry]]:
    files = lasting(files)
    if not (notices := [entry for file in files for entry in file.derived(_suspects)]):
        return []
    from memlint.facts.dropped import ended_by_name

    return [*ended_by_name(notices, files)]


def _reworded_elsewhere(store: Store) -> Iterator[tuple[Entry, Entry]]:
    for pair in store.derived(related_pairs):
        if pair.kind == "retires" or (pair.kind == "reworded" and not is_live(pair.later)):
            old, standing = pair.later, pair.earlier
        elif pair.kind == "retired by" or (pair.kind == "reworded" and not is_live(pair.earlier)):
            old, standing = pair.earlier, pair.later
        else:
            continue
        if is_live(old) or not _is_its_successor(old, standing):
            yield old, standing


def _is_its_successor(old: Entry, standing: Entry) -> bool:
    """The rule that takes another's place is often the same, but for one word."""
    from memlint.facts.claim import Claim

    one, other = Claim(old.fact), Claim(standing.fact)
    words = (one.retires or one).meanings
    return bool(words - other.meanings and other.meanings - words)


def _retired_entries(file: MemoryFile) -> list[Entry]:
    is_unmarked = all(is_live(entry) and "\n" not in entry.raw for entry in file.derived(_suspects))
    if is_unmarked and not file.derived(_retired_titles):
        return []
    return [entry for entry in file.derived(Statements).entries if not _stands(entry)]


def _stands(entry: Entry) -> bool:
    return is_live(entry) and file_of(entry).derived(_retired_titles).isdisjoint(heading_path(entry))


def _retired_titles(file: MemoryFile) -> set[str]:
    headings = (last_from(file.headings, hit.start) for hit in file.derived(_hits))
    titles = {heading.text.lower() for heading in {*headings} if heading}
    return {title for title in titles if holds(_RETIRED_SECTION, title)}


def _was_adopted_again(old: Entry, standing: Entry) -> bool:
    """An entry from the day of the retirement on, such as the one that replaced it, is a new decision."""
    is_above_its_notice = is_live(old) and standing.document is old.document and standing.start < old.start
    if is_above_its_notice and standing.date == old.date:
        return False
    dates = re.findall(r"\d{4}-\d\d-\d\d", old.text[-40:]) or [old.date or ""]
    return bool(standing.date and standing.date >= dates[-1] > "")


def _finding(store: Store, old: Entry, standing: Entry) -> Finding:
    hint = "Retire it in both places, or in neither."
    if standing.document in store.derived(_checked):
        message = f"this was retired at {file_of(standing).mention(old)}, but stands here"
        return Finding(standing, message, hint)
    return Finding(old, f"this is retired here, but stands at {file_of(old).mention(standing)}", hint)


def _checked(store: Store) -> set[MemoryFile]:
    return set(store.checked)
