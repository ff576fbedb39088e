"""The memory tools, with dsh-memory's names and arguments, and how a call to any tool is answered."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from memlint.api import validate
from memlint.claude_mem import tools as claude_mem
from memlint.credentials import redact
from memlint.engine.masking import printable
from memlint.engine.results import Report, Verdict
from memlint.errors import MemlintError, describe
from memlint.memory.memory import Memory
from memlint.reports.text import render_advice, summary
from memlint.tool import Argument, Tool

_SCOPE = Argument("string", "project or global. Default: project, where there is one.")
_SCOPES = Argument("string", "project or global. Default: both.")
_FILE = Argument("string", "A path in the store, such as topics/cache.md. Default: MEMORY.md.")
_REPLACES = Argument("string", "Words of the one entry that this supersedes.")
_SOURCE_HELP = "Where the fact came from: the user, a file, a commit."
_FINDINGS_SHOWN = 50

MEMORY_TOOLS = (
    Tool(
        "memory_read",
        "read",
        "Read a memory file. Secrets are redacted, and it is cut at 20,000 characters.",
        {"file": _FILE, "scope": _SCOPE},
    ),
    Tool(
        "memory_search",
        "search",
        "Find text in project and global memory. Use it before you answer about earlier work or preferences.",
        {
            "query": Argument(
                "string", "At least 2 characters, matched as text in any letter case.", required=True
            ),
            "scope": _SCOPES,
            "limit": Argument("integer", "The most matches (default 50, at most 100)."),
        },
    ),
    Tool(
        "memory_write",
        "write",
        "Save one lasting fact, with its source. Repeating a call is safe. Never pass a secret.",
        {
            "text": Argument("string", "One fact, in 2 to 2,000 characters.", required=True),
            "source": Argument("string", _SOURCE_HELP, required=True),
            "scope": _SCOPE,
            "file": _FILE,
            "replaces": _REPLACES,
        },
        read_only=False,
    ),
    Tool(
        "memory_health",
        "health",
        "Check memory for secrets, overflow, copies, conflicts, dead links and more.",
        {"scope": _SCOPES},
    ),
    Tool(
        "memory_review",
        "review",
        "List the entries most likely to be out of date, with the code to check each against.",
        {
            "path": Argument("string", "A memory file or folder. Default: all of the project's."),
            "since": Argument("string", "Only entries whose cited code changed after this git revision."),
            "limit": Argument("integer", "The most items (default 20; 0 for all)."),
        },
    ),
    Tool(
        "memory_metrics",
        "metrics",
        "Show how large each store is, and how full its capped files are.",
        {"scope": _SCOPES},
    ),
    Tool(
        "memory_distill",
        "distill",
        "Copy the entries of old daily logs into monthly archives. It previews unless apply is true, and "
        "deletes nothing.",
        {
            "days": Argument("integer", "Take logs older than this (default 30)."),
            "apply": Argument("boolean", "Write the archives (default false)."),
            "limit": Argument("integer", "The most items a call (default 200, at most 1,000)."),
            "scope": _SCOPE,
        },
        read_only=False,
    ),
    Tool(
        "memory_validate",
        "validate",
        "Ask whether a write would be allowed, without making it: an entry (text, source), or a file's new "
        "content (path, content).",
        {
            "text": Argument("string", "The fact to append."),
            "source": Argument("string", _SOURCE_HELP),
            "scope": _SCOPE,
            "file": _FILE,
            "replaces": _REPLACES,
            "path": Argument("string", "A memory file, from the working directory."),
            "content": Argument("string", "Its whole new content."),
        },
    ),
)
TOOLS = {tool.name: tool for tool in (*MEMORY_TOOLS, *claude_mem.TOOLS)}


class Answer:
    def __init__(self, text: str, data: dict[str, Any] | None = None, is_error: bool = False) -> None:
        self.text = text
        self.data = data
        self.is_error = is_error


def answer(name: str, arguments: Mapping[str, Any]) -> Answer:
    """A refusal and a fault are both tool errors, with a reason that the model can act on."""
    try:
        if name not in TOOLS:
            raise MemlintError(f"there is no such tool; there are {', '.join(TOOLS)}")
        tool = TOOLS[name]
        result = _result(tool, tool.accept(arguments))
    except Exception as error:
        return Answer(printable(redact(describe(error)))[:2000], is_error=True)
    data = result.as_json()
    if isinstance(result, Report):
        data |= {
            "ok": result.ok,
            "files": len(result.files),
            "findings": [found.as_json() for found in [*result.errors, *result.warnings][:_FINDINGS_SHOWN]],
        }
        return Answer(
            "\n".join([*render_advice(result, _FINDINGS_SHOWN), summary(result)]),
            data | {"errors": len(result.errors), "warnings": len(result.warnings)},
        )
    if tool.method == "validate":
        return Answer(
            "\n".join([*render_advice(result), "allowed" if result.allowed else "would be refused"]), data
        )
    return Answer(str(result) or "nothing", data, is_error=isinstance(result, Verdict) and not result.allowed)


def _result(tool: Tool, arguments: dict[str, Any]) -> Any:
    if tool.method == "validate":
        return validate(arguments)
    # A new one for each call, so that changes to config and to the project's layout are seen.
    memory = Memory()
    return (
        getattr(memory, tool.method)(**arguments)
        if tool in MEMORY_TOOLS
        else claude_mem.call(tool, memory.session, arguments)
    )
