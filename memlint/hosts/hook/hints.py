"""Route hints: when the agent touches a file, the notes that `routes.tsv` has for it."""

from __future__ import annotations

import os

from memlint.layouts.catalogue import ROUTES
from memlint.layouts.dsh_store import dsh_project, dsh_root, dsh_site
from memlint.layouts.model import Location, relative_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.hosts.hook.event import Event
    from memlint.hosts.hook.reply import Reply
    from memlint.routes import Route

_SHOWN = 3
_MOST_WORDS = 40
_HINT_CHARACTERS = 400


def give(event: Event, reply: Reply) -> None:
    paths = _named_in_command(event) if event.is_shell else event.paths()
    if not paths:
        return
    context = event.context
    project = dsh_project(context)
    owners = [
        owner
        for owner in dict.fromkeys((project, None))
        if os.path.isfile(os.path.join(dsh_root(owner, context), ROUTES))
    ]
    tables = [
        (owner, route)
        for owner in owners
        for route in _routes(os.path.join(dsh_root(owner, context), ROUTES))
    ]
    for path in paths:
        name = relative_to(path, project or context.cwd)
        matching = [(owner, route) for owner, route in tables if route.matches(name)]
        if lines := _new_hints(event, name, matching) if matching else []:
            from memlint.hosts.hook.engines import engine_for
            from memlint.state import count

            heading = f"memlint: memory has notes on {name}:"
            more = [f"… and {len(lines) - _SHOWN} more in {ROUTES}"] * (len(lines) > _SHOWN)
            mask = engine_for(event, reply).mask()
            visible = ("".join(filter(str.isprintable, line)) for line in (heading, *lines[:_SHOWN], *more))
            reply.context.append("\n".join(mask.redact(line)[:_HINT_CHARACTERS] for line in visible))
            count(context.environ, context.home, project or context.cwd, "route")


def _named_in_command(event: Event) -> list[str]:
    """Codex has no tool for reading, so there the files that a command names count."""
    if event.host != "codex":
        return []
    words = [word.strip("\"';") for word in event.command[:2000].split()[:_MOST_WORDS] if "\0" not in word]
    return [path for word in dict.fromkeys(words) if os.path.isfile(path := event.resolve(word))]


def _routes(path: str) -> list[Route]:
    from memlint.errors import MemlintError, UnreadableError
    from memlint.reading import read_text
    from memlint.routes import RouteTable

    try:
        return RouteTable(read_text(path)).routes
    except UnreadableError as error:
        raise MemlintError(f"{path} cannot be read: {error}") from None


def _new_hints(event: Event, name: str, matching: list[tuple[str | None, Route]]) -> list[str]:
    """Each is given once for an agent, a file and a row."""
    from memlint.layouts.fence import escape

    context, lines = event.context, []
    for owner, route in matching:
        site = dsh_site(owner, context)
        if escape(Location(os.path.join(site.root, ROUTES), "routes", "dsh", site), context):
            continue
        if event.notes.claim("route", event.agent, name, site.root, *route.globs, route.path, route.summary):
            inside = os.path.join(site.root, route.path)
            target = (
                relative_to(inside, context.cwd) if os.path.exists(inside.partition("#")[0]) else route.path
            )
            parts = (
                f"{route.trigger}: " * bool(route.trigger),
                f"read {target}",
                f" ({route.summary})" * bool(route.summary),
            )
            lines.append(f"- {''.join(parts)}")
    return lines
