"""Whether two statements give one thing two values, or are about two things."""

from __future__ import annotations

import re

from memlint.facts import lexicon
from memlint.facts.claim import Claim, Word, in_one_group
from memlint.facts.words import meaning, meanings

_UNITS = meanings(
    "ms s m h d second minute hour day week month year kb mb gb am pm 秒 分 钟 小时 天 周 月 年 点 午 下"
)
#: A number after one of these says which one, not how much.
_COUNTED = meanings(
    "http step phase stage task issue pr ticket bug item case part chapter section round sprint milestone "
    "option level tier wave batch shard worker server host machine replica slot rule note entry fact line "
    "row page figure table example scenario day week session attempt try lesson question exit code status "
    "error adr rfc number no service module team user customer room group region zone topic decision 第 骤 "
    "段 务 案 项 器 点 题 号 例 则 块"
)
#: Things of which a project has one version at a time.
_VERSIONED = meanings(
    "node nodejs python java jdk go ruby php rust postgres mysql redis react vue version 版本"
)
#: What these are said of can hold for several values at once.
_MANY_VALUED = meanings(
    "support contain accept also see cover offer provide expose depend import known example available "
    "todo 支持 包含 见"
)
_BOUNDS = meanings("minimum min max lowest oldest least default 低 高 少 最多 默认")
COPULAS = frozenset("is are be = : ： 是 为".split())
_PLACING = frozenset(
    "in on at from to by via with under as 在 到 于 由 从 走 用 使用 采用 放 位于 存放".split()
)
_SKIPPED = frozenset("the a an now our 上 中".split())
#: Nouns for something of which there is one.
_ATTRIBUTES = meanings(
    "branch name theme color colour owner lead manager editor language format region day timezone zone "
    "licence deadline timeout approver vendor supplier registry cluster currency encoding default framework "
    "database provider host domain url port version license style shell runner formatter linter level mode "
    "model engine backend channel contact address path directory bucket prefix strategy font tool target "
    "分支 人 称 题 言 式 域 区 时区 架 库 器 具 录 径 型 址 地址 默认"
)
STATE_VERBS = meanings(
    "住 schedule track log base assign handle report route forward sign run store host deploy listen default "
    "belong own go send write manage point release serve use 放 部署 发布 发 负责 用 跑 写"
)
#: Words that only say that a value is set.
_SETTING = STATE_VERBS | meanings(
    "set config require reach fix default value start 配置 要求 达到 定 值 默认"
)


def are_rivals(first: Claim, own: list[Word], second: Claim, other: list[Word], shared: int) -> bool:
    """`own` and `other` are the words in which they differ."""
    # "One" is a filler, except across from a number.
    if not own and all(word.is_number for word in other):
        own = first.ones[-1:]
    elif not other and all(word.is_number for word in own):
        other = second.ones[-1:]
    telling = [[word for word in words if word.meaning not in _SETTING] for words in (own, other)]
    return any(
        is_one_slot(one) and is_one_slot(another) and _are_rival_values(first, one, second, another, shared)
        for one, another in (telling, (own, other))
    )


def is_one_slot(words: list[Word]) -> bool:
    """They stand together."""
    return 0 < len(words) <= 3 and words[-1].position - words[0].position < len(words) + 1


def _are_rival_values(first: Claim, own: list[Word], second: Claim, other: list[Word], shared: int) -> bool:
    has_many = not _MANY_VALUED.isdisjoint(first.meanings | second.meanings)
    if (has_many and _BOUNDS.isdisjoint(first.meanings)) or first.tells_an_event or second.tells_an_event:
        return False
    before = [word for word in first.words if word.position < own[0].position]
    if all(any(word.is_number for word in slot) and _is_quantity(slot) for slot in (own, other)):
        return _is_an_amount(first, own[0], before)
    values = [[word for word in slot if word.meaning not in STATE_VERBS] or slot for slot in (own, other)]
    one, another = values[0][0].meaning, values[1][0].meaning
    is_subject = (
        not before
        and not one.startswith("周")
        and not re.match(r"(?:is|are) (?:the|our|used)|是|用", " ".join(first.frame(own)[1]))
    )
    if (
        len(values[0]) == len(values[1]) == 1
        and in_one_group(lexicon.CHOICES, one, another)
        and not is_subject
    ):
        return _is_chosen(first, own, before)
    if (
        not before
        and shared >= 2
        and first.pieces[own[-1].position + 1 :][:1] in (["owns"], ["leads"], ["负责"])
    ):
        return first.frame(own)[1] == second.frame(other)[1] and not in_one_group(
            lexicon.CONTRASTS, one, another
        )
    if not before or in_one_group(lexicon.CONTRASTS, one, another) or shared < 2:
        return False
    return _is_value_position(first, own, before) and _is_value_position(second, other, before)


def _is_quantity(slot: list[Word]) -> bool:
    return all(word.is_number or word.meaning in _UNITS for word in slot)


def _is_an_amount(claim: Claim, number: Word, before: list[Word]) -> bool:
    if re.search(rf"#{re.escape(number.spelled)}\b", claim.fact) or re.match(
        r"\d{4}-\d\d|[0-9a-f]{7,}$", number.spelled
    ):
        is_stated = number.position and claim.pieces[number.position - 1] in ("is", "是", "为")
        return bool(is_stated)
    if not before:
        return "are" in claim.pieces
    follows_directly = before[-1].position == number.position - 1
    rest = claim.pieces[number.position + 1 : number.position + 3]
    if follows_directly and before[-1].meaning in _VERSIONED:
        return len(before) > 1 or rest[:1] != ["is"] or rest[-1] in ("required", "used", "the", "our")
    if follows_directly and before[-1].meaning in _COUNTED:
        return False
    # Ahead of its verb, a number names the subject: "Port 80 is open".
    return not (follows_directly and len(before) <= 2 and rest and rest[0] in COPULAS | {"has", "的"})


def _is_chosen(claim: Claim, slot: list[Word], before: list[Word]) -> bool:
    """The word is what the statement settles on, not what it is about."""
    lead = claim.pieces[max(0, slot[0].position - 2) : slot[0].position]
    rest = claim.pieces[slot[-1].position + 1 :]
    is_topic = bool({"for", "in", "on"} & set(lead)) and len(before) == 0
    is_purpose = "for" in lead and not rest[1:]
    return not is_topic and not is_purpose and not (len(before) == 1 and COPULAS.intersection(rest[:2]))


def _is_value_position(claim: Claim, slot: list[Word], before: list[Word]) -> bool:
    lead = [piece for piece in claim.pieces[: slot[0].position] if piece not in _SKIPPED]
    rest = [word for word in claim.words if word.position > slot[-1].position]
    if not lead or len(rest) > 2:
        return False
    # Chinese has no capitals, so there a few characters in a value's place count as a name.
    is_named = all(word.is_exact or (len(word.spelled) == 1 and not word.spelled.isascii()) for word in slot)
    has_attribute = before[-1].meaning in _ATTRIBUTES or any(word.meaning in _ATTRIBUTES for word in rest)
    if lead[-1] in COPULAS:
        # After a label, paths and ids come in lists.
        is_listed = lead[-1] in ":：" and not all(word.spelled.isalpha() for word in slot)
        return not rest and (has_attribute or (is_named and not is_listed))
    if meaning(lead[-1]) == meaning("use"):
        return bool({"for", "as", "to"}.intersection(claim.pieces[slot[-1].position :])) and is_named
    says_how = any(word.meaning in STATE_VERBS for word in (*before[1:], *rest))
    return lead[-1] in _PLACING and (says_how or has_attribute) and (is_named or has_attribute)
