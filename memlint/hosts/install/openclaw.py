"""OpenClaw: a plugin in the user's `extensions` folder, which it loads with no change to its config."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from functools import partial

from memlint import __version__
from memlint.errors import MemlintError
from memlint.hosts.install.editing import dig
from memlint.hosts.install.host import FileEdit, Found, Host, Remark
from memlint.hosts.install.json_file import read_object
from memlint.hosts.install.wiring import HOOK_TIMEOUT_SECONDS, Wiring
from memlint.layouts.roots import expand
from memlint.reading import text_or_nothing
from memlint.render import render

_MANIFEST = {
    "id": "memlint",
    "name": "memlint",
    "activation": {"onStartup": True, "onCapabilities": ["hook"]},
    "configSchema": {"type": "object", "additionalProperties": False},
}


class OpenClaw(Host):
    def edits(self, wiring: Wiring) -> Iterator[FileEdit]:
        package = {
            "name": "memlint",
            "version": __version__,
            "type": "module",
            "openclaw": {"extensions": ["./index.js"]},
            "memlint": {"argv": wiring.hook_words()},
        }
        files = {
            "index.js": render("openclaw-plugin.js.j2", timeout_seconds=HOOK_TIMEOUT_SECONDS // 3),
            "package.json": json.dumps(package, indent=2, ensure_ascii=False) + "\n",
            "openclaw.plugin.json": json.dumps(_MANIFEST, indent=2) + "\n",
        }
        if read_object(path := _path(wiring, "package.json")) and not any(self.wired(wiring)):
            raise MemlintError(f"{path} is a plugin of your own, so nothing was changed")
        for name, text in files.items():
            yield _path(wiring, name), partial(_whole, "" if wiring.remove else text)

    def next_step(self, wiring: Wiring) -> str:
        return "Restart OpenClaw, to guard all its agents. If it has a plugins.allow list, add memlint to it."

    def wired(self, wiring: Wiring) -> Iterator[Found]:
        if command := dig(read_object(path := _path(wiring, "package.json")), "memlint", "argv"):
            is_whole = all(
                os.path.isfile(_path(wiring, name)) for name in ("index.js", "openclaw.plugin.json")
            )
            yield Found(
                "hook", command, path, True, "" if is_whole else "run `memlint install openclaw` again"
            )

    def remarks(self, wiring: Wiring, wired: list[Found]) -> Iterator[Remark]:
        if not wired or "plugins" not in text_or_nothing(
            path := os.path.join(_home(wiring), "openclaw.json")
        ):
            return
        try:
            plugins = read_object(path, comments=True).get("plugins")
        except MemlintError:
            yield "plugin", "note", f"{path} is JSON5; `openclaw plugins list` tells whether memlint is on"
            return
        is_off = False in (dig(plugins, "enabled"), dig(plugins, "entries", "memlint", "enabled"))
        if (
            is_off
            or "memlint" in (dig(plugins, "deny") or ())
            or "memlint" not in (dig(plugins, "allow") or ["memlint"])
        ):
            yield "plugin", "failed", f"{path} keeps it from loading; run `openclaw plugins enable memlint`"


def _whole(text: str, _old: str) -> str:
    return text


def _home(wiring: Wiring) -> str:
    environ = wiring.context.environ
    profile = environ.get("OPENCLAW_PROFILE", "").strip()
    usual = "~/.openclaw" if profile.lower() in ("", "default") else f"~/.openclaw-{profile}"
    return expand(environ.get("OPENCLAW_STATE_DIR") or usual, wiring.context)


def _path(wiring: Wiring, name: str) -> str:
    return os.path.join(_home(wiring), "extensions", "memlint", name)
