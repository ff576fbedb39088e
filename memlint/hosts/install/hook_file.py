"""The `hooks` object, which Claude Code and Codex share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from memlint.hosts.install.editing import dig, json_object, put
from memlint.hosts.install.wiring import HOOK_TIMEOUT_SECONDS, Found, Wiring, calls_the_hook, is_our_hook
from memlint.reading import text_or_nothing

#: Events that concern no tool, and so take no matcher.
CONVERSATION_EVENTS = dict.fromkeys(("SessionStart", "UserPromptSubmit", "SubagentStart", "Stop"), "")
_RARE_TOOLS = frozenset(("MultiEdit", "PowerShell"))


def set_hooks(matchers: Mapping[str, str], wiring: Wiring, settings: dict[str, Any]) -> None:
    handler = {"type": "command", "command": wiring.hook_command(), "timeout": HOOK_TIMEOUT_SECONDS}
    for event, matcher in matchers.items():
        groups = dig(settings, "hooks", event) or []
        if not isinstance(groups, list):
            raise ValueError(f"hooks.{event} is not a list")
        ours = {**({"matcher": matcher} if matcher else {}), "hooks": [handler]}
        if wiring.remove or handler["command"] not in _calls_in(groups, matcher):
            others = [rest for group in groups if (rest := _without_ours(group)) is not None]
            # A hook that the user wrote to call memlint stays, and is enough.
            wanted = others if wiring.remove or _calls_in(others, matcher) else [*others, ours]
            if wanted != groups:
                put(settings, ("hooks", event), wanted or None)


def hooks_in(path: str, matchers: Mapping[str, str], is_users: bool) -> Iterator[Found]:
    """Each command that calls memlint. All these events should lead to one."""
    settings = json_object(text_or_nothing(path))
    commands = {
        event: _calls_in(dig(settings, "hooks", event), matcher) for event, matcher in matchers.items()
    }
    for command in dict.fromkeys(command for listed in commands.values() for command in listed):
        found = Found("hook", command, path, is_users)
        if settings.get("disableAllHooks") is True:
            found.problem = "disableAllHooks turns it off"
        elif missing := [event for event, listed in commands.items() if not listed]:
            found.problem = f"it is not set up for {', '.join(missing)}; run `memlint install` again"
        yield found


def _covers(matcher: object, tools: str) -> bool:
    if not tools or not matcher or matcher in ("*", ".*"):
        return True
    return set(tools.split("|")) - _RARE_TOOLS <= set(str(matcher).split("|"))


def _calls_in(groups: object, tools: str) -> list[str]:
    """The commands that call memlint for these tools."""
    groups = groups if isinstance(groups, list) else []
    listed = [dig(group, "hooks") for group in groups if _covers(dig(group, "matcher"), tools)]
    commands = (
        dig(handler, "command") for handlers in listed if isinstance(handlers, list) for handler in handlers
    )
    return [*filter(calls_the_hook, commands)]


def _without_ours(group: Any) -> Any:
    handlers = dig(group, "hooks")
    if not isinstance(handlers, list):
        return group
    others = [handler for handler in handlers if not is_our_hook(dig(handler, "command"))]
    return group if others == handlers else {**group, "hooks": others} if others else None
