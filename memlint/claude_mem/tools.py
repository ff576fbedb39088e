"""The five tools, with dsh-claude-mem's names and arguments, for the MCP server and the commands."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from memlint.claude_mem.client import Client
from memlint.engine.session import Session
from memlint.errors import MemlintError
from memlint.tool import Argument, Tool

_PROJECT = Argument("string", "Only this project.")
_PLATFORM = Argument("string", "Only rows from this platform, such as claude or codex.")

TOOLS = (
    Tool(
        "mem_search",
        "search",
        "Search claude-mem. Returns an index of id, title and type; fetch the ids that matter with "
        "mem_get_observations.",
        {
            "query": Argument("string", "One phrase, matched in any letter case."),
            "limit": Argument("integer", "The most results (default 20)."),
            "project": _PROJECT,
            "platformSource": _PLATFORM,
            "type": Argument("string", "observations, sessions or prompts."),
            "obsType": Argument("string", "Observation types with commas between, such as decision,bugfix."),
            "dateStart": Argument("string", "From this day on (YYYY-MM-DD)."),
            "dateEnd": Argument("string", "Up to and including this day."),
            "offset": Argument("integer", "Skip this many results."),
            "orderBy": Argument("string", "relevance, date_desc or date_asc."),
        },
    ),
    Tool(
        "mem_timeline",
        "timeline",
        "Show what claude-mem recorded around one observation. Give either an anchor or a query.",
        {
            "anchor": Argument(
                ["integer", "string"], "An observation's id, a summary's such as S3, or an ISO time."
            ),
            "query": Argument("string", "Centre on the best match of this phrase."),
            "depthBefore": Argument("integer", "Rows before it (default 3)."),
            "depthAfter": Argument("integer", "Rows after it (default 3)."),
            "project": _PROJECT,
            "platformSource": _PLATFORM,
        },
    ),
    Tool(
        "mem_get_observations",
        "get",
        "Fetch whole observations from claude-mem by id, several at once.",
        {
            "ids": Argument("array", "Ids from mem_search or mem_timeline.", required=True),
            "project": _PROJECT,
        },
    ),
    Tool(
        "mem_save",
        "save",
        "Save one memory to claude-mem. Text with a credential is refused, and <private> spans are dropped.",
        {
            "text": Argument("string", "What to remember.", required=True),
            "title": Argument("string", "A short title."),
            "project": Argument("string", "Default: this project."),
            "metadata": Argument("object", "Further fields, as a JSON object."),
        },
        read_only=False,
    ),
    Tool(
        "mem_context",
        "context",
        "Get claude-mem's overview of recent work in a project.",
        {
            "projects": Argument(
                "string", "Names with commas between; the last is the main one. Default: this project."
            ),
            "platformSource": _PLATFORM,
            "full": Argument("boolean", "All of it, not only the most recent."),
            "colors": Argument("boolean", "With terminal colours."),
        },
    ),
)


def snake_case(name: str) -> str:
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)


def call(tool: Tool, session: Session, arguments: Mapping[str, Any]) -> Any:
    values = {snake_case(name): value for name, value in arguments.items()}
    if "ids" in values:
        ids = [str(row_id).removeprefix("#") for row_id in values["ids"]]
        if not all(row_id.isdecimal() and len(row_id) < 16 for row_id in ids):
            raise MemlintError("ids are the numbers of observations; summaries and prompts cannot be fetched")
        values["ids"] = [*map(int, ids)]
    return getattr(Client(session), tool.method)(**values)
