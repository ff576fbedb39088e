import os
import re
from collections.abc import Iterator

from memlint import FILE_KINDS, Example, Finding, MemoryFile, Rule, Store, Write
from memlint.documents import Span, covering, heading_path, is_history, is_live, lead_in
from memlint.patterns import holds
from memlint.repository import Repository
from memlint.similarity import lasting

_PATH = r"[\w.@-]+(?:/[\w.@\[\]-]+)+/?"
#: Anywhere in the entry, these say that the path is gone or is yet to be made.
_KNOWS = (
    r"(?i)\b(?:removed|deleted|renamed|moved|replaced|dropped|migrated|deprecated|superseded|retired|propos"
    r"|no longer|former|previously|used to|gone|there is no|n[o']t (?:yet )?(?:exist|there|present|committed"
    r"|tracked)|todo|planned)|\[ \]|已删|删[除掉]了|被删|删了|已移除|移除了|废弃|弃用|改名|重命名|已迁移"
    r"|移[到至动]|不存在|不再|原来|原先|以前|计划"
)
#: In its sentence, these say the same, or that it is only an example.
_SAYS_SO = (
    r"(?i)\b(?:was\b|were\b|will\b|would\b|future|e\.g|example|such as"
    r"|like `|if (?:it |they )?(?:exists?|present)"
    r"|optional|ignored|upstream|instead of|is (?:created|generated|missing|legacy))|→|->"
    r"|将[来会被]|待[建补实]|例如|比如|示例|如 ?`|可选|自动生成|生成的"
)
#: And so do these before it, or they put it in another repository.
_LEADS_UP = (
    r"(?i)\b(?:remove|delete|rename|move|replace|drop|scaffold|old|legacy"
    r"|missing|add|new (?:file|module|folder|dir)|output|branch|never)"
    r"(?: (?:the|an?|file|folder))*[ :`]*$|\b(?:in|from|of) the \w+ repo|\bplan\b"
    r"|(?:删除|移除|旧的?|新建|新增|分支)[ `：]*$|[^本此该]仓库的"
)
#: A path that something makes need not be there, unless it is the tool that does the making.
_MAKES = r"(?i)\b(?:creat|generat)|创建|生成"
_AS_A_TOOL = r"(?i)(?:\b(?:with|using|via|by|run|call)|用|由|运行|执行|跑|逻辑在|代码在)[ `]*(?:\w+ )?$"
_STAND_IN = (
    r"(?i)\b(?:foo|bar|baz|xxx+|example|your|my|name|path/to|yyyy|nnn+|some\w*)\b|\.\.\.|[/_-][XN]\b|[_-]$"
)
_FULL_STOP = r"(?<!e\.g)[.;]\s|[。；]"
_REACH = 300
_SOURCE = {"src/app.py": ""}


class StalePath(Rule):
    """An entry names a path in the project that no longer exists.

    The rule is silent where it cannot tell: when the store's project is unknown, when neither the project nor
    its recent git history has the path's first folder, when the path exists below another folder, or when
    git ignores it. It is also silent where the entry says that the path is gone, planned or an example, and
    in logs and sections about the past.
    """

    id = "stale-path"
    marks = ("links",)
    kinds = FILE_KINDS
    passes = (
        Example("- The entry point is `src/app.py`", files=_SOURCE),
        Example("- `src/main.py` was renamed to `src/app.py`", files=_SOURCE),
    )
    fails = (
        Example("- The entry point is `src/main.py`", files=_SOURCE),
        Example("- 入口在src/main.py里", files=_SOURCE),
    )

    def applies_to(self, file: MemoryFile) -> bool:
        return (
            file.location.store.project is not None
            and "/" in file.text
            and super().applies_to(file)
            and bool(lasting([file]))
        )

    def check(
        self, file: MemoryFile, store: Store, repo: Repository, write: Write | None = None
    ) -> Iterator[Finding]:
        if not repo.has_source:
            return
        folders = (os.path.dirname(file.path), store.location.root)
        for span in _paths(file):
            if write and (not write.added_text(span) or span.raw in write.before.text):
                continue
            name = _name(span)
            if repo.may_have_lost(name, folders) and not _is_excused(file, span) and repo.is_gone(name):
                hint = "Correct the path, or say that it is gone."
                yield Finding(span, f"{name} does not exist in the project", hint, key=name)


def _paths(file: MemoryFile) -> Iterator[Span]:
    text = file.text
    for hit in file.find(_PATH):
        before, after = text[max(0, hit.start - 1) : hit.start], text[hit.end : hit.end + 1]
        if (before and before in "/\\~$:}>*") or (after and after in "*{<$\\") or hit.end - hit.start > 300:
            continue
        name = _name(hit)
        # Outside backticks, "client/server" is as likely prose as a folder.
        if (
            re.search(r"\.[A-Za-z]\w{0,9}$", name)
            or (before == "`" and after == "`")
            or hit.raw.endswith("/")
        ):
            yield hit


def _name(span: Span) -> str:
    name = span.raw.rstrip(".").removeprefix("@").removeprefix("./").rstrip("/")
    return name.rstrip("]") if "[" not in name else name


def _is_excused(file: MemoryFile, span: Span) -> bool:
    if holds(_STAND_IN, span.raw) or span.start < file.body_start or covering(file.comments, span.start):
        return True
    entry = file.entry_at(span.start)
    if entry and (not is_live(entry) or entry.generated or is_history(entry)):
        return True
    if entry and entry.link and entry.link.start <= span.start < entry.link.end and file.kind == "index":
        return True
    block, label = entry or file.line_span(span.line), entry and lead_in(entry)
    before = file.text[max(block.start, span.start - _REACH) : span.start]
    after = file.text[span.end : min(block.end, span.end + _REACH)]
    above = [label.text[:_REACH] if label else "", *(heading_path(entry)[-1:] if entry else ())]
    lead, rest = re.split(_FULL_STOP, before)[-1], re.split(_FULL_STOP, after)[0][:80]
    if holds(_MAKES, _words(lead, *above)) and not holds(_AS_A_TOOL, lead[-20:]):
        return True
    return (
        holds(_LEADS_UP, lead)
        or holds(_SAYS_SO, _words(lead, rest, *above))
        or holds(_KNOWS, _words(before, after, *above))
    )


def _words(*texts: str) -> str:
    """Without paths, whose names say nothing."""
    return " ".join(word for text in texts for word in text.split() if "/" not in word or not word.isascii())
