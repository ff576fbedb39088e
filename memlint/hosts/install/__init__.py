"""Wires memlint into a host, and out again. Each host's module lists the files, and how each is edited."""

from __future__ import annotations

from memlint.hosts.install.claude_code import ClaudeCode
from memlint.hosts.install.codex import Codex
from memlint.hosts.install.copilot import Copilot
from memlint.hosts.install.dsh import Dsh
from memlint.hosts.install.gemini import Gemini
from memlint.hosts.install.hermes import Hermes
from memlint.hosts.install.host import Host
from memlint.hosts.install.openclaw import OpenClaw

HOSTS: dict[str, Host] = {
    "dsh": Dsh(),
    "claude-code": ClaudeCode(),
    "codex": Codex(),
    "copilot": Copilot(),
    "gemini": Gemini(),
    "hermes": Hermes(),
    "openclaw": OpenClaw(),
}
