"""How two similar statements relate. Where that is unclear, they do not."""

from __future__ import annotations

import re
from typing import Literal

from memlint.facts import lexicon
from memlint.facts.claim import Claim, Word, in_one_group
from memlint.facts.words import meaning

#: What the second statement is to the first. "parallel" is one frame with another thing in it, as in a list.
Relation = Literal["reworded", "opposite", "other value", "parallel", "retires", "retired by"]


def _meanings(words: str) -> frozenset[str]:
    return frozenset(map(meaning, words.split()))


_UNITS = _meanings(
    "ms s m h d second minute hour day week month year kb mb gb am pm 秒 分 钟 小时 天 周 月 年 点 午 下"
)
#: A number after one of these says which one, not how much.
_COUNTED = _meanings(
    "step phase stage task issue pr ticket bug item case part chapter section round sprint milestone option "
    "level tier wave batch shard worker server host machine replica slot rule note entry fact line row page "
    "figure table example scenario day week session attempt try lesson question exit code status error adr "
    "rfc number no service module team user customer room group region zone topic decision 第 骤 段 务 案 项 "
    "器 点 题 号 例 则 块"
)
#: Things of which a project has one version at a time.
_VERSIONED = _meanings(
    "node nodejs python java jdk go ruby php rust postgres mysql redis react vue version 版本"
)
#: What these are said of can hold for several values at once.
_MANY_VALUED = _meanings(
    "support contain accept also see handle cover offer provide expose depend import known example available "
    "todo 支持 包含 见"
)
_BOUNDS = _meanings("minimum min max lowest oldest least default 低 高 少 最多 默认")
_COPULAS = frozenset("is are be = : ： 是 为".split())
_PLACING = frozenset(
    "in on at from to by via with under as 在 到 于 由 从 走 用 使用 采用 放 位于 存放".split()
)
#: Nouns for something of which there is one.
_ATTRIBUTES = _meanings(
    "branch name theme color colour owner lead manager editor language format region day timezone zone "
    "default framework database provider host domain url port version license style shell runner formatter "
    "linter level mode model engine backend channel contact address path directory bucket prefix strategy "
    "font tool target 分支 人 称 题 言 式 域 区 时区 架 库 器 具 录 径 型 址 地址 默认"
)
_STATE_VERBS = _meanings(
    "run store host deploy listen default belong own go send write manage point release serve use 放 部署 "
    "发布 发 负责 用 跑 写"
)
_EVENT = (
    r"(?i)^(?:\[[ x]\]|[✅✔☑❌⬜]|\W*(?:[a-z]{3,}ed|add|fix|create|update|remove"
    r"|implement|see|read|ran|wrote|made|found|met|got)\b"
    r"(?! (?:is|are|\w+ (?:is|are))\b))|\b(?:was|were|took|passed|failed)\b"
    r"|了|^\W*(?:已|新增|修复|完成|添加|实现)"
)
#: Words that only say that a value is set.
_SETTING = _STATE_VERBS | _meanings("set config require reach fix default value 配置 要求 达到 定 值 默认")
_PERMITTING = _meanings("use allow require run 用 允许 能")
_SYMMETRIC = _COPULAS | {"and", "or", ",", "，", "和", "与", "或"}
_LONGEST_NAME = 4
_ORDERING = frozenset(map(meaning, ("before", "after", "前", "后")))


def relate(first: Claim, second: Claim) -> Relation | None:
    shared = first.meanings & second.meanings
    own = [word for word in first.words if word.meaning not in shared]
    other = [word for word in second.words if word.meaning not in shared]
    if not shared:
        return None
    if _is_retired_by(first, second):
        return "retires"
    if _is_retired_by(second, first):
        return "retired by"
    if _differ_in_polarity(first, second):
        is_same_otherwise = len(own) + len(other) <= (len(shared) >= 4) or _is_only_verbs(own + other)
        is_plain = not any(word.is_exact for word in own + other) and len(shared) >= 2 - _has_name(first)
        return "opposite" if is_same_otherwise and is_plain and not _tells_events(first, second) else None
    slots = [[word for word in words if word.meaning not in _SETTING] for words in (own, other)]
    if (
        all(slots)
        and slots != [own, other]
        and _has_one_slot(first, slots[0])
        and _has_one_slot(second, slots[1])
    ):
        if _are_rival_values(first, slots[0], second, slots[1], len(shared)):
            return "other value"
    if own and other and _has_one_slot(first, own) and _has_one_slot(second, other):
        if _are_rival_values(first, own, second, other, len(shared)):
            return "other value"
        if _frame(first, own) == _frame(second, other):
            return "parallel"
    if not own and not other and _is_swapped(first, second):
        return None
    return "reworded" if _is_reworded(own, other, shared) else None


def _differ_in_polarity(first: Claim, second: Claim) -> bool:
    if first.negations % 2 != second.negations % 2:
        return True
    # "pnpm, not npm" against "npm, not pnpm".
    choices = first.denied ^ second.denied
    return (
        first.meanings == second.meanings
        and len(choices) == 2
        and (in_one_group(lexicon.CHOICES, *choices) or _is_swapped(first, second))
    )


def _is_only_verbs(words: list[Word]) -> bool:
    return all(word.meaning in _PERMITTING for word in words)


def _has_name(claim: Claim) -> bool:
    return any(word.is_exact for word in claim.words)


def _tells_events(*claims: Claim) -> bool:
    return any(re.search(_EVENT, claim.fact) for claim in claims)


def _has_one_slot(claim: Claim, words: list[Word]) -> bool:
    """The differing words stand together."""
    return len(words) <= 3 and words[-1].position - words[0].position < len(words) + 1


def _frame(claim: Claim, slot: list[Word]) -> tuple[list[str], list[str]]:
    return claim.pieces[: slot[0].position], claim.pieces[slot[-1].position + 1 :]


def _is_swapped(first: Claim, second: Claim) -> bool:
    """The same frame with two parts exchanged, as in "A calls B" and "B calls A"."""
    one, other = ([piece for piece in claim.pieces if piece != "the"] for claim in (first, second))
    if one == other or sorted(one) != sorted(other):
        return False
    places = [place for place, pair in enumerate(zip(one, other, strict=True)) if pair[0] != pair[1]]
    one, other = (pieces[places[0] : places[-1] + 1] for pieces in (one, other))
    return any(
        other == [*one[-tail:], *between, *one[:head]]
        for head in range(1, _LONGEST_NAME + 1)
        for tail in range(1, _LONGEST_NAME + 1)
        if not _SYMMETRIC.issuperset(between := one[head:-tail])
    )


def _is_retired_by(rule: Claim, notice: Claim) -> bool:
    retired = notice.retires
    if not retired or rule.retires:
        return False
    shared = rule.meanings & retired.meanings
    own, other = ([word for word in claim.words if word.meaning not in shared] for claim in (rule, retired))
    return rule.negations % 2 == retired.negations % 2 and _is_reworded(own, other, shared)


def _are_rival_values(first: Claim, own: list[Word], second: Claim, other: list[Word], shared: int) -> bool:
    has_many = not _MANY_VALUED.isdisjoint(first.meanings | second.meanings)
    if (has_many and _BOUNDS.isdisjoint(first.meanings)) or _tells_events(first, second):
        return False
    before = [word for word in first.words if word.position < own[0].position]
    if all(any(word.is_number for word in slot) and _is_quantity(slot) for slot in (own, other)):
        return _is_an_amount(first, own[0], before)
    values = [[word for word in slot if word.meaning not in _STATE_VERBS] or slot for slot in (own, other)]
    one, another = values[0][0].meaning, values[1][0].meaning
    is_subject = not before and not re.match(
        r"(?:is|are) (?:the|our|used)|是|用", " ".join(_frame(first, own)[1])
    )
    if (
        len(values[0]) == len(values[1]) == 1
        and in_one_group(lexicon.CHOICES, one, another)
        and not is_subject
    ):
        return _is_chosen(first, own, before)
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
    return not (follows_directly and len(before) <= 2 and rest and rest[0] in _COPULAS | {"has", "的"})


def _is_chosen(claim: Claim, slot: list[Word], before: list[Word]) -> bool:
    """The word is what the statement settles on, not what it is about."""
    lead = claim.pieces[max(0, slot[0].position - 2) : slot[0].position]
    rest = claim.pieces[slot[-1].position + 1 :]
    is_topic = bool({"for", "in", "on"} & set(lead)) and len(before) == 0
    is_purpose = "for" in lead and not rest[1:]
    return not is_topic and not is_purpose and not (len(before) == 1 and _COPULAS.intersection(rest[:2]))


def _is_value_position(claim: Claim, slot: list[Word], before: list[Word]) -> bool:
    lead = [
        piece for piece in claim.pieces[: slot[0].position] if piece not in ("the", "a", "an", "now", "our")
    ]
    rest = [word for word in claim.words if word.position > slot[-1].position]
    if not lead or len(rest) > 2:
        return False
    is_named = all(word.is_exact for word in slot)
    has_attribute = before[-1].meaning in _ATTRIBUTES or any(word.meaning in _ATTRIBUTES for word in rest)
    if lead[-1] in _COPULAS:
        # After a label, paths and ids come in lists.
        is_listed = lead[-1] in ":：" and not all(word.spelled.isalpha() for word in slot)
        return not rest and (has_attribute or (is_named and not is_listed))
    if meaning(lead[-1]) == meaning("use"):
        return bool({"for", "as", "to"}.intersection(claim.pieces[slot[-1].position :])) and is_named
    says_how = len(before) > 1 and any(word.meaning in _STATE_VERBS for word in before[1:])
    return lead[-1] in _PLACING and (says_how or has_attribute) and (is_named or has_attribute)


def _is_reworded(own: list[Word], other: list[Word], shared: set[str]) -> bool:
    differing = own + other
    if len(shared) < 2 + bool(differing) or any(
        word.is_exact or word.meaning in _ORDERING for word in differing
    ):
        return False
    if any(in_one_group(lexicon.CONTRASTS, one.meaning, another.meaning) for one in own for another in other):
        return False
    if any(in_one_group(lexicon.CHOICES, one.meaning, another.meaning) for one in own for another in other):
        return False
    telling = [word for word in differing if word.meaning not in _STATE_VERBS]
    return len(shared) >= (0.65 if not own or not other else 0.6) * (len(shared) + len(telling))
