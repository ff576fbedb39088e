"""How two similar statements relate. Where that is unclear, they do not."""

from __future__ import annotations

import re
from enum import Enum
from functools import cache

from memlint.facts import lexicon
from memlint.facts.claim import Claim, Word
from memlint.facts.words import meaning


class Relation(Enum):
    REWORDED = "reworded"
    OPPOSITE = "opposite"
    OTHER_VALUE = "other value"
    #: One frame with another thing in it, as in a list.
    PARALLEL = "parallel"


def _meanings(words: str) -> frozenset[str]:
    return frozenset(map(meaning, words.split()))


_UNITS = _meanings(
    "ms s m h d second minute hour day week month year kb mb gb am pm 秒 分 钟 小时 天 周 月 年 点 午 下"
)
#: A number after one of these says which one, not how much.
_COUNTED = _meanings(
    "step phase stage task issue pr ticket bug item case part chapter section round sprint milestone option "
    "level tier wave batch shard worker server host machine replica slot rule note entry fact line row page figure "
    "table example scenario day week session attempt try lesson question exit code status error adr rfc number no "
    "service module team user customer room group region zone topic decision 第 骤 段 务 案 项 器 点 题 号 例 则 块"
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
_COPULAS = frozenset("is are be = : ： 是 为".split())
_PLACING = frozenset(
    "in on at from to by via with under as 在 到 于 由 从 走 用 使用 采用 放 位于 存放".split()
)
#: Nouns for something of which there is one.
_ATTRIBUTES = _meanings(
    "branch name theme color colour owner lead manager editor language format region day timezone zone default "
    "framework database provider host domain url port version license style shell runner formatter linter level "
    "mode model engine backend channel contact address path directory bucket prefix strategy font tool target "
    "分支 人 称 题 言 式 域 区 时区 架 库 器 具 录 径 型 址 地址 默认"
)
_STATE_VERBS = _meanings(
    "run store host deploy listen default belong own go send write manage point release serve use 放 部署 发布 发 负责 用 跑 写"
)
_EVENT = (
    r"(?i)^(?:\[[ x]\]|[✅✔☑❌⬜]|\W*(?:[a-z]{3,}ed|add|fix|create|update|remove|implement|see|read|ran|wrote|made|found|met|got)\b"
    r"(?! (?:is|are|\w+ (?:is|are))\b))|\b(?:was|were|took|passed|failed)\b|了|^\W*(?:已|新增|修复|完成|添加|实现)"
)
_ORDERING = frozenset(map(meaning, ("before", "after", "前", "后")))


def relate(first: Claim, second: Claim) -> Relation | None:
    shared = first.meanings & second.meanings
    own = [word for word in first.words if word.meaning not in shared]
    other = [word for word in second.words if word.meaning not in shared]
    if not shared:
        return None
    if _differ_in_polarity(first, second):
        is_same_otherwise = len(own) + len(other) <= (len(shared) >= 4) or _is_only_verbs(own + other)
        is_plain = not any(word.is_exact for word in own + other) and len(shared) >= 2 - _has_name(first)
        return (
            Relation.OPPOSITE if is_same_otherwise and is_plain and not _tells_events(first, second) else None
        )
    if own and other and _has_one_slot(first, own) and _has_one_slot(second, other):
        if _are_rival_values(first, own, second, other, len(shared)):
            return Relation.OTHER_VALUE
        if _frame(first, own) == _frame(second, other):
            return Relation.PARALLEL
    if not own and not other and _is_swapped(first, second):
        return None
    return Relation.REWORDED if _is_reworded(own, other, shared) else None


def _differ_in_polarity(first: Claim, second: Claim) -> bool:
    if first.negations % 2 != second.negations % 2:
        return True
    # "pnpm, not npm" against "npm, not pnpm".
    choices = first.denied ^ second.denied
    return (
        first.meanings == second.meanings
        and len(choices) == 2
        and (_in_one_group(lexicon.CHOICES, *choices) or _is_swapped(first, second))
    )


def _is_only_verbs(words: list[Word]) -> bool:
    return all(word.meaning in _meanings("use allow require run 用 允许 能") for word in words)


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
    """The same frame with two words exchanged, as in "A calls B" and "B calls A"."""
    if len(first.pieces) != len(second.pieces):
        return False
    places = [
        n for n, (one, other) in enumerate(zip(first.pieces, second.pieces, strict=True)) if one != other
    ]
    if len(places) != 2 or first.pieces[places[0]] != second.pieces[places[1]]:
        return False
    between = set(first.pieces[places[0] + 1 : places[1]])
    return not between <= {"and", "or", ",", "，", "和", "与", "或"}


def _are_rival_values(first: Claim, own: list[Word], second: Claim, other: list[Word], shared: int) -> bool:
    if _tells_events(first, second) or not _MANY_VALUED.isdisjoint(first.meanings | second.meanings):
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
        and _in_one_group(lexicon.CHOICES, one, another)
        and not is_subject
    ):
        return _is_chosen(first, own, before)
    if not before or _in_one_group(lexicon.CONTRASTS, one, another) or shared < 2:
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
    if follows_directly and before[-1].meaning in _VERSIONED:
        return True
    if follows_directly and before[-1].meaning in _COUNTED:
        return False
    # Ahead of its verb, a number names the subject: "Port 80 is open".
    rest = claim.pieces[number.position + 1 : number.position + 2]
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
        return not rest and (has_attribute or (is_named and lead[-1] not in ":："))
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
    if any(
        _in_one_group(lexicon.CONTRASTS, one.meaning, another.meaning) for one in own for another in other
    ):
        return False
    if any(_in_one_group(lexicon.CHOICES, one.meaning, another.meaning) for one in own for another in other):
        return False
    telling = [word for word in differing if word.meaning not in _STATE_VERBS]
    return len(shared) >= (0.65 if not own or not other else 0.6) * (len(shared) + len(telling))


def _in_one_group(groups: str, one: str, another: str) -> bool:
    index = _groups(groups)
    return one in index and another in index and not index[one].isdisjoint(index[another])


def names_a_variant(title: str) -> bool:
    """A heading such as "Staging" or "Windows", under which the same setting may well differ."""
    return not _groups(lexicon.CONTRASTS).keys().isdisjoint(Claim(title).meanings)


@cache
def _groups(groups: str) -> dict[str, set[int]]:
    index: dict[str, set[int]] = {}
    for number, group in enumerate(groups.split()):
        for word in group.split("/"):
            index.setdefault(meaning(word), set()).add(number)
    return index
