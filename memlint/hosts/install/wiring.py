"""What is to be installed, and the commands with which a host is to start memlint."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator
from typing import Protocol

from memlint.errors import MemlintError
from memlint.layouts.model import Context
from memlint.layouts.roots import project_root

SERVER, PERSONA_SERVER = "memlint", "stemem"
HAS_A_PERSONA = f"it has a {PERSONA_SERVER} server of your own; remove that, or leave out --persona"
HOOK_TIMEOUT_SECONDS = 30
#: Hosts start an MCP server with little of the user's environment.
PASSED_VARIABLES = (
    "DSH_MEMORY_HOME",
    "DSH_HOME",
    "DSH_MEM_BASE_URL",
    "CLAUDE_MEM_DATA_DIR",
    "CLAUDE_MEM_WORKER_PORT",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
)
_WIDER_PATH = 'PATH="$PATH:$HOME/.local/bin"'

#: A file, and what makes its new text from its old one. It raises ValueError where it cannot.
FileEdit = tuple[str, Callable[[str], str]]


class Wiring:
    def __init__(
        self,
        context: Context,
        is_global: bool = False,
        remove: bool = False,
        persona: str = "",
        claude_mem: bool = False,
    ) -> None:
        self.context = context
        self.project = project_root(context.cwd, context)
        self.is_global = is_global or os.path.realpath(self.project) == os.path.realpath(context.home)
        self.remove = remove
        self.claude_mem = claude_mem
        try:
            self.persona = [
                os.path.abspath(word) if os.path.isfile(word) else word
                for word in shlex.split(persona.replace("~/", f"{context.home}/"))
            ]
        except ValueError as error:
            raise MemlintError(f"--persona: {str(error).lower()}") from None
        on_path = shutil.which("memlint", path=context.environ.get("PATH", ""))
        beside = shutil.which("memlint", path=os.path.dirname(sys.executable))
        if not (program := beside or on_path):
            raise MemlintError("the memlint command cannot be found; install the package first")
        self.program: str = program
        self.link = os.path.join(context.home, ".local", "bin", "memlint")
        self.needs_link = not self.is_global and not on_path and os.name != "nt"

    def hook_command(self) -> str:
        """For a shell. A project's files are committed, so they name no path of this machine."""
        if self.is_global:
            return f"{shlex.quote(self.program.replace(os.sep, '/'))} hook"
        return f"{_WIDER_PATH} memlint hook" if self.needs_link else "memlint hook"

    def server_command(self) -> list[str]:
        if self.is_global:
            return [self.program, "mcp"]
        return ["sh", "-c", f"{_WIDER_PATH} exec memlint mcp"] if self.needs_link else ["memlint", "mcp"]


def calls_the_hook(command: object) -> bool:
    return isinstance(command, str) and re.search(r"""memlint(?:\.exe)?['"]? hook\b""", command) is not None


def is_our_hook(command: object) -> bool:
    """As `install` writes it. Any other command that calls memlint is the user's."""
    program = (
        rf"""(?:{re.escape(_WIDER_PATH)} )?(?:[^\s'";&|]*/)?memlint(?:\.exe)?|'[^']*/memlint(?:\.exe)?'"""
    )
    return isinstance(command, str) and re.fullmatch(f"(?:{program}) hook", command.strip()) is not None


def is_our_server(command: str | list[str]) -> bool:
    """As `install` writes it, for a project or for the user."""
    return is_portable(command) or is_portable(
        [os.path.basename(command[0]).removesuffix(".exe"), *command[1:]]
    )


def is_portable(command: str | list[str]) -> bool:
    """One of the commands that memlint puts into a project's files, and so no code of the repository's."""
    hooks = ("memlint hook", f"{_WIDER_PATH} memlint hook")
    return command in (*hooks, ["memlint", "mcp"], ["sh", "-c", f"{_WIDER_PATH} exec memlint mcp"])


class Found:
    """A hook or server that a host's config starts. `is_users`: the file is not a repository's."""

    def __init__(self, role: str, command: str | list[str], path: str, is_users: bool) -> None:
        self.role = role
        self.command = command
        self.path = path
        self.is_users = is_users
        #: Why the host would not call it as it should.
        self.problem = ""


class Host(Protocol):
    has_shared_files: bool

    def edits(self, wiring: Wiring) -> Iterator[FileEdit]: ...
    def skills_folder(self, wiring: Wiring) -> str: ...
    def notes(self, wiring: Wiring) -> Iterator[str]: ...
    def wired(self, wiring: Wiring) -> Iterator[Found]: ...


def servers_in(servers: object, path: str, is_users: bool) -> Iterator[Found]:
    """memlint's and the persona's, from a mapping of names to `command` and `args`."""
    for name, role in ((SERVER, "tools"), (PERSONA_SERVER, "persona")):
        server = servers.get(name) if isinstance(servers, dict) else None
        if isinstance(server, dict) and server.get("command"):
            arguments = server.get("args") or []
            words = [server["command"], *(arguments if isinstance(arguments, list) else [arguments])]
            yield Found(role, [*map(str, words)], path, is_users)
