"""The `hooks` object, which Claude Code and Codex share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from memlint.hosts.install.editing import dig, parse_json, put
from memlint.hosts.install.wiring import HOOK_TIMEOUT_SECONDS, Found, Wiring, is_our_hook
from memlint.reading import text_or_nothing

#: Events that concern no tool, and so take no matcher.
CONVERSATION_EVENTS = dict.fromkeys(("SessionStart", "UserPromptSubmit", "SubagentStart", "Stop"), "")


def set_hooks(matchers: Mapping[str, str], wiring: Wiring, settings: dict[str, Any]) -> None:
    handler = {"type": "command", "command": wiring.hook_command(), "timeout": HOOK_TIMEOUT_SECONDS}
    for event, matcher in matchers.items():
        groups = dig(settings, "hooks", event) or []
        if not isinstance(groups, list):
            raise ValueError(f"hooks.{event} is not a list")
        ours = {**({"matcher": matcher} if matcher else {}), "hooks": [handler]}
        if wiring.remove or ours not in groups:
            others = [rest for group in groups if (rest := _without_ours(group)) is not None]
            if others != groups or not wiring.remove:
                put(settings, ("hooks", event), [*others, *[ours] * (not wiring.remove)] or None)


def hooks_in(path: str, is_users: bool) -> Iterator[Found]:
    events = dig(parse_json(text_or_nothing(path)), "hooks")
    groups = (
        [group for listed in events.values() if isinstance(listed, list) for group in listed]
        if isinstance(events, dict)
        else []
    )
    commands = (dig(handler, "command") for group in groups for handler in dig(group, "hooks") or ())
    return (
        Found("hook", command, path, is_users) for command in dict.fromkeys(filter(is_our_hook, commands))
    )


def _without_ours(group: Any) -> Any:
    handlers = dig(group, "hooks")
    if not isinstance(handlers, list):
        return group
    others = [handler for handler in handlers if not is_our_hook(dig(handler, "command"))]
    return group if others == handlers else {**group, "hooks": others} if others else None
