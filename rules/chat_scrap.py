import re
from collections.abc import Iterator

from memlint import Example, Finding, MemoryFile, Rule
from memlint.documents import Block, Span
from memlint.documents.inline import is_quoted
from memlint.documents.spans import covering, last_from
from memlint.patterns import holds, matching

_LEAD = r"(?im)^[ \t>]*(?:[-*+] +)?(?:\[[\d :T/-]+\] *)?"
_ASKERS = "user|human|me|用户|我"
_ANSWERERS = "assistant|ai|claude|chatgpt|gpt|codex|bot|model|助手|助理"
_ROLE = f"(?:{_ASKERS}|{_ANSWERERS})"
_TURN = (
    rf"{_LEAD}(?:(?:\*\*|\[)?{_ROLE}(?:\*\*|\])? ?[:：]|<{_ROLE}>|【{_ROLE}】|\[{_ROLE}\] )"
    r"|[.?!。？！] ?(?:assistant|助手) ?[:：]| 助手 ?[:：]"
)
_ASSENT = (
    r"(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|alright|got it|understood|great|perfect|done)"
)
_SMALL_TALK = (
    rf"{_ASSENT}(?:[!,.]| —) +(?:i['’](?:ll|d|ve|m)|i (?:will|can|have|see)"
    r"|here(?:['’]s| is| are)|let me|let['’]s|now )"
    r"|(?:that['’]s a )?(?:great|good|excellent) (?:question|catch)[!,.]"
    r"|you(?:['’]re| are) (?:absolutely )?right[!,.]"
    r"|(?:i apologi[sz]e|(?:my )?apologies|(?:i['’]m )?sorry) for (?:the|any|that)"
    r"|i['’]m sorry, but|as an ai\b"
    r"|(?:i['’]d be |i['’]m )?(?:happy|glad) to help|thanks for (?:clarifying|pointing|letting me|the clarif)"
    r"|(?:hi|hello)(?: there)?[!,.] +(?:how|what) can i"
    r"|(?:now,? |first,? )?let me (?:check|look|take a look|read|run"
    r"|search|start|fix|try|see)\b|here(?:['’]s| is) "
    r"(?:the (?:updated|revised|corrected)|what i (?:found|did))"
    r"|(?:好的|好嘞|明白了?|收到|没问题|当然)[，！,!。] ?"
    r"(?:我(?:来|会|将|已|这就|现在|马上|先|帮)|让我|以下是|下面是|这就)"
    r"|当然可以[！，!,]|[你您]说得对[，！]|(?:非常|很)?抱歉[，,！]? ?(?:我|刚才|给[你您]|[你您]说)"
    r"|作为一个? ?(?:AI|人工智能|语言模型)"
    r"|(?:这是一?个)?(?:很好的|好)问题[！，]|让我(?:先|来)+(?:看|检查|查|帮)|[你您]好[！，](?:请问)?有什么|感谢[你您]的(?:提问|指正|耐心)"
)
_SIGN_OFF = (
    r"let me know if (?:you(?: need| have| want| would|['’]d)|there['’]s anything|that works)"
    r"|hope (?:this|that) helps"
    r"|is there anything else (?:i can|you)|would you like me to|do you want me to"
    r"|feel free to (?:ask|reach out) if you|希望(?:这|以上)?[^\n。]{0,6}(?:对[你您]有所?帮助|能帮到[你您])"
    r"|还有什么(?:我)?(?:可以|需要我?)帮|如果[你您]?还有(?:其他|任何)(?:问题|需要)[，,]|需要我[^\n。]{0,20}吗[？?]"
    r"|请随时告诉我"
)
_ENVELOPE = (
    r"<system-reminder>|<\|im_start\|>|<function_calls>|<tool_(?:call|result|use)>|<task-notification>|<thinking>"
    r"|<command-name>|<local-command-stdout>"
    r"|\[?\{ ?\"role\": ?\"(?:user|assistant)\"|\[\[reply_to_current\]\]"
    r"|Conversation info \(untrusted metadata\)|\[Request interrupted by user|\*\*Session Key\*\*: agent:"
    r"|This session is being continued from a previous|⏺ \w+\("
)
_NOD = (
    r"(?:ok(?:ay)?|thanks|thank you|thx|yeah|yep|hmm+|lol|cool|sounds good|go ahead"
    r"|嗯+|好的|好嘞|谢谢|哈哈+|行吧)"
)
_NUDGE = (
    r"(?:yes|no|please|pls|try|that|it|again|continue|go on|do|works|now|then|just|great"
    r"|继续|可以|就这样|再试|试试|一下|一次|辛苦|[吧了啦好行])"
)
#: A whole line of a user's nods, which says nothing without the conversation.
_FILLER = rf"{_NOD}(?:[ ,.!，。！]*(?:{_NOD}|{_NUDGE}))+[ .!。！~]*(?:[(（](?:source|来源).*)?$"
_SCRAP = rf"{_LEAD}(?:(?:{_ANSWERERS})[:：] *)?(?:{_SMALL_TALK}|{_ENVELOPE}|{_FILLER})|{_SIGN_OFF}"
_NOTHING = (
    r"[(（\[]?(?:none|n/a|tbd|todo|nothing|empty|null|undefined|暂无|无|空|待补充|待定|待填写)[)）\]]?[.。]?"
)
_STUB = (
    # A summary with nothing in any of its fields.
    rf"(?im)^#+ (?:(?:session|conversation|chat|daily) |会话|对话|今日)?(?:summary|recap|总结|摘要)"
    rf"[^a-z\n]*\n+(?:(?:[-*] [^\n:：]+[:：][* ]*{_NOTHING}\n+){{2,}}"
    rf"|(?:[-*] )?(?:{_NOTHING}|\W?no (?:summary|content)(?: available| generated)?\W*"
    r"|（?暂无(?:内容|摘要)）?)\n+)"
    r"|^(?:[-*] )?(?:[\[<(](?:insert|your) [^\n\]>)]+ here[\]>)]"
    r"|[\[【（]请?在此处?(?:填写|插入|输入)[^\n\]】）]*[\]】）])$"
)
_SHOWS_EXAMPLES = (
    r"(?i)example|sample|template|tone|style|format|phrase|avoid|don['’]t|never|\bsay"
    r"|示例|例子|模板|语气|格式|话术|避免|不要"
)
_SPOKEN = r"(?i)[?？!！吗]|\b(?:you|please|thanks|i['’]ll)\b|帮我|请|一下|好的|没问题"
# Turns this many lines apart still belong to one conversation.
_TURN_REACH = 12
_HINT = "Keep the fact that it led to, in one line, and remove the rest."


class ChatScrap(Rule):
    """Raw conversation, or an empty generated stub, is stored as memory.

    The rule finds exchanges between a user and an assistant, an assistant's small talk, the wrappers that
    hosts put around messages, and summaries and claude-mem blocks with nothing in them. memlint's own digest
    block is exempt, and so are persona files, quotations and sections of examples.
    """

    id = "chat-scrap"
    marks = ("hygiene",)
    kinds = frozenset({"index", "topic", "log", "instructions"})
    local = True
    parallel = True
    passes = ("- User: a backend engineer who prefers short answers\n- Model: the default one",)
    fails = (
        "User: can you fix the build?\nAssistant: Sure, one moment.",
        "- 好的，我来帮你检查一下配置文件。",
        Example(
            "<claude-mem-context>\n# Recent Activity\n\n*No recent activity*\n</claude-mem-context>",
            "CLAUDE.md",
        ),
    )

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        yield from _stubs(file)
        if not (present := matching((_TURN, _SCRAP, _STUB), file.utf8)):
            return
        if _STUB in present:
            yield from _unfilled(file)
        exchanges = [span for span in _exchanges(file) if not _is_meant(file, span)]
        for span in exchanges:
            yield Finding(span, "raw conversation", _HINT, key=file.line_span(span.line).raw)
        lines = {}
        for hit in file.find(_SCRAP):
            last = file.span(hit.end - 1, hit.end)
            is_cited = not hit.raw.endswith('"') and is_quoted(file, last)
            if not covering(exchanges, hit.start) and not _is_meant(file, hit) and not is_cited:
                lines[hit.line] = file.line_span(hit.line)
        for line in lines.values():
            yield Finding(line, "a scrap of conversation", _HINT)


def _stubs(file: MemoryFile) -> Iterator[Finding]:
    for block in file.generated:
        if block.name == "claude-mem-context" and block.closed and _is_empty(block):
            hint = f"Delete the {'file' if len(file.text.strip()) <= len(block.raw) else 'block'}."
            yield Finding(block, "an empty claude-mem stub", hint, key="stub")


def _unfilled(file: MemoryFile) -> Iterator[Finding]:
    for hit in file.find(_STUB):
        goes_on = hit.raw.startswith("#") and file.text[hit.end : hit.end + 1] not in ("", "#")
        if not goes_on and not _is_meant(file, hit):
            yield Finding(
                file.line_span(hit.line), "a stub that was never filled in", "Fill it in, or delete it."
            )


def _exchanges(file: MemoryFile) -> Iterator[Span]:
    """Runs of turns in which someone asks and an assistant answers."""
    runs: list[list[Span]] = []
    for hit in file.find(_TURN):
        if not runs or hit.line > runs[-1][-1].line + _TURN_REACH:
            runs.append([])
        runs[-1].append(hit)
    for turns in runs:
        roles = [re.findall(r"[^\W\d]+", turn.raw)[-1].lower() for turn in turns]
        answers = [role for role in roles if role not in _ASKERS.split("|")]
        # "User:" and "Model:" are also the fields of a profile.
        is_evident = (
            not {"assistant", "助手"}.isdisjoint(answers) or len(turns) > 2 or _has_a_question(file, turns)
        )
        if answers and len(answers) < len(roles) and is_evident:
            yield file.span(turns[0].start, file.line_span(turns[-1].line).end)


def _has_a_question(file: MemoryFile, turns: list[Span]) -> bool:
    return any(holds(_SPOKEN, file.line_span(turn.line).raw[:500]) for turn in turns)


def _is_meant(file: MemoryFile, span: Span) -> bool:
    heading = last_from(file.headings, span.start)
    above = file.text[max(0, span.start - 120) : span.start].rstrip().rpartition("\n")[2]
    label = (
        above
        if above.rstrip("*").endswith((":", "：")) or not file.text.endswith("\n", 0, span.start)
        else ""
    )
    shows_examples = holds(_SHOWS_EXAMPLES, f"{heading.text[:200] if heading else ''} {label}")
    return bool(shows_examples or covering(file.generated, span.start)) or span.start < file.body_start


def _is_empty(block: Block) -> bool:
    lines = block.raw.split("\n")[1:-1]
    return all(
        not line.strip() or line.startswith(("#", "<!--")) or re.match(r"(?i)\W*no (?:recent|previous)", line)
        for line in lines
    )
