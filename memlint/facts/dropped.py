"""Rules that a notice ends in a few words: "we switched from Yarn", "supersedes rule 3"."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memlint.documents import Document, Entry
from memlint.documents.spans import last_from
from memlint.facts.index import facts_in
from memlint.facts.notices import BINDING, ENDED, RETIRED_ZH, RULE, RULE_ZH, USING, retired_words
from memlint.facts.statements import Statements, heading_path, is_history, is_live
from memlint.facts.words import keywords
from memlint.patterns import holds, matching

_NAME = r"[`*]*([A-Za-z][\w.+#-]*\w)[`*]*"
_SUCCESSOR = rf"(?:{_NAME})?"
_OPENING = r"(?:^\W*|[.;:] )(?:(?:we|(?:the )?(?:team|project|repo|user))(?:['’]ve| have| has)? )?"
#: Each captures the name that is given up, and any that takes its place.
_DROPPING = tuple(
    f"(?i){notice}"
    for notice in (
        rf"{_OPENING}(?:switched|migrated|moved away) from {_NAME}(?: to {_NAME})?",
        rf"{_OPENING}replaced {_NAME} (?:with|by) {_SUCCESSOR}",
        rf"{_OPENING}(?:stop(?:ped)? using|no longer uses?|dropped) {_NAME}",
        rf"^\W*{_NAME} (?:is no longer used"
        rf"|(?:was|has been) (?:dropped|retired|replaced (?:by|with) {_NAME}))",
        rf"\bthe (?:old )?{_NAME} {RULE} (?:(?:is|was|has been) (?:now )?)?{ENDED}",
        rf"(?:不再使?用|停止使用|已弃用|已停用) ?{_NAME}",
        rf"已经?[从由] ?{_NAME} ?(?:迁移?|切换?|换|改)[到为成用至] ?{_SUCCESSOR}",
        rf"{_NAME} ?的?{RULE_ZH}{RETIRED_ZH}",
    )
)
_COMMANDING = rf"{BINDING}|^\W*(?:use|write|run|build|deploy|install|format|lint|manage|track|使?用)|统一"
#: The entry forbids the thing, makes an exception, or knows of the change.
_QUALIFYING = (
    rf"(?i)n['’]t\b|\b(?:not?|never|avoid|stop|instead|legacy|old|still|only"
    rf"|except|until|unless|if|when)\b|{ENDED}"
    r"|[不勿别禁旧老仍除仅]|改用|替代|取代"
)
#: "Python 2" and "Docker Desktop" are not Python and Docker.
_NARROWED = r"[`*]*(?: ?v?\d| [A-Z]|@)"
_GENERAL_TITLE = (
    r"rule|convention|decision|note|memory|tool|preference|规[则范]|约定|决[定策]|记忆|备忘|工具|偏好"
)
_UNDOING = r"(?i)\b(?:remove|delete|drop|replace|still|only|except|legacy)\b|[删仍仅除]|去掉"
_REASON = r"(?i)\b(?:because|since)\b|因为|由于|原因"
_NO_SCOPE = (
    "we ve team project repo user switched migrated moved away replaced replaces stop stopped use using used "
    "longer dropped retired old rule policy applies now instead always must all new "
    "every everywhere write run 1 "
    "january february march april may june july august september october november december "
    "再使用停止已弃经从由迁移切换改到为成至规则定作废原来替代取一律必须统务全部所有年月起现在"
).encode()

_LABEL = r"((?:\b(?:rule |decision |R|ADR|RULE)|规则 ?|决策 ?)[#-]?\d+)\b"
_SUPERSEDING = (
    rf"(?i)(?:\b(?:supersedes|replaces|retires|revokes) |(?:取代|替代|废止|废除)了? ?){_LABEL}(?:[^'’的]|$)",
    rf"(?i){_LABEL} ?(?:(?:is|was|has been) (?:now )?{ENDED}|no longer applies|{RETIRED_ZH})",
)
_PARTLY = r"(?i)\bpart|\b(?:will|would|if|once|not?|nothing|never)\b|\d (?:for|in) [a-z]|部分|将|如果|不会"
_LONGEST = 300
#: A name that is given up more often than this is a step in many stories.
_MOST_NOTICES = 4


def ended_by_name(notices: Sequence[Entry], files: Sequence[Document]) -> Iterator[tuple[Entry, Entry]]:
    """Each notice, with a rule that still stands."""
    notices = [entry for entry in notices if len(entry.fact) <= _LONGEST and is_live(entry)]
    yield from _by_label(notices)
    yield from _by_subject(notices, files)
    yield from _by_tool(notices, files)


def _by_subject(notices: Sequence[Entry], files: Sequence[Document]) -> Iterator[tuple[Entry, Entry]]:
    """The notice names what the rule is about, and is too unlike it for the index to pair them."""
    subjects: defaultdict[int, list[tuple[Entry, str, set[int]]]] = defaultdict(list)
    for notice in notices:
        if (words := retired_words(notice.fact)) and len(keys := keywords(words.encode())) > 1:
            subjects[max(keys)].append((notice, words, keys))
    filed_under = frozenset(subjects)
    for fact in (fact for file in (files if subjects else ()) for fact in file.derived(facts_in)):
        for key in filed_under.intersection(fact.keys):
            for notice, words, keys in subjects[key][-_MOST_NOTICES:]:
                if (
                    keys.issubset(fact.keys)
                    and _is_about(words, fact.entry)
                    and _is_one_scope(notice, fact.entry)
                ):
                    yield notice, fact.entry


def _is_about(words: str, rule: Entry) -> bool:
    from memlint.facts.claim import Claim

    if not holds(BINDING, rule.fact) or holds(_UNDOING, rule.fact) or is_history(rule):
        return False
    subject, claim = Claim(words), Claim(rule.fact)
    is_within = subject.meanings <= claim.meanings and len(claim.meanings - subject.meanings) <= 2
    return is_within and not claim.retires and subject.negations % 2 == claim.negations % 2


def _by_tool(notices: Sequence[Entry], files: Sequence[Document]) -> Iterator[tuple[Entry, Entry]]:
    dropped: defaultdict[str, list[tuple[Entry, list[str]]]] = defaultdict(list)
    for notice, match in _matches(_DROPPING, notices):
        if not re.match(_NARROWED, notice.fact[match.end(1) :]):
            names = [name for name in match.groups() if name]
            dropped[names[0].lower()].append((notice, names))
            for successor in names[1:]:
                dropped.pop(successor.lower(), None)
    for file in files if dropped else ():
        for name, rule in file.derived(_uses):
            known = dropped.get(name, [])[-_MOST_NOTICES:]
            yield from ((notice, rule) for notice, names in known if _ends(notice, names, rule))


def _uses(file: Document) -> list[tuple[str, Entry]]:
    entries = file.derived(Statements).entries
    return [
        (re.findall(rf"{_NAME}$", hit.raw, re.ASCII)[0].lower(), entry)
        for hit in file.find(USING + _NAME)
        if (entry := last_from(entries, hit.start)) and hit.end <= entry.end
    ]


def _ends(notice: Entry, names: list[str], rule: Entry) -> bool:
    fact = rule.fact
    if len(fact) > _LONGEST or not holds(_COMMANDING, fact) or holds(_QUALIFYING, fact) or is_history(rule):
        return False
    is_the_notice = notice.start <= rule.start < notice.end and notice.document is rule.document
    if is_the_notice or not _is_one_scope(notice, rule):
        return False
    if names[0].lower() in ("the", "it", "this", "that", "them") or any(name in fact for name in names[1:]):
        return False
    # "Switched from Redis for sessions" leaves "use Redis for queues" alone.
    shared = keywords(_NO_SCOPE + b" " + " ".join(names).encode())
    one, other = (keywords(re.split(_REASON, text)[0].encode()) - shared for text in (notice.fact, fact))
    return not one or (bool(other) and 2 * len(one & other) > min(len(one), len(other)))


def _is_one_scope(notice: Entry, rule: Entry) -> bool:
    """Sections such as "Web" and "Mobile" may each have a tool of their own."""
    titles = {title for entry in (notice, rule) for title in heading_path(entry)[-1:]}
    return len(titles) < 2 or all(holds(_GENERAL_TITLE, title) for title in titles)


def _by_label(notices: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    for notice, match in _matches(_SUPERSEDING, notices):
        rules = notice.document.derived(_labelled).get(_plain(match[1]), [])
        # Where sections number their rules alike, it is unclear which one is meant.
        if len(rules) != 1 or len(rules[0].fact) > _LONGEST or holds(_PARTLY, notice.fact):
            continue
        if not holds(f"(?i){ENDED}|{RETIRED_ZH}", rules[0].fact):
            yield notice, rules[0]


def _matches(patterns: tuple[str, ...], notices: Sequence[Entry]) -> Iterator[tuple[Entry, re.Match[str]]]:
    for notice in notices:
        for pattern in matching(patterns, notice.fact.encode()):
            if match := re.search(pattern, notice.fact, re.ASCII):
                yield notice, match


def _labelled(file: Document) -> dict[str, list[Entry]]:
    opening = re.compile(rf"(?i)\**{_LABEL}\** ?[:：]", re.ASCII)
    labelled: dict[str, list[Entry]] = {}
    for entry in file.derived(Statements).entries:
        if match := opening.match(entry.fact):
            labelled.setdefault(_plain(match[1]), []).append(entry)
    return labelled


def _plain(label: str) -> str:
    return re.sub(r"[ #-]", "", label.lower())
