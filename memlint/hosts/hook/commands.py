"""What a shell command's words say about who changed memory: the agent, git or memlint."""

from __future__ import annotations

import os
import re
import shlex

_LONGEST_COMMAND = 20_000
_SEPARATORS = ";&|()\n"
_HARMLESS_REDIRECTION = r"\d?>&\d|[\d&]?>>? ?/dev/null"
_READERS = frozenset(["cat", "cd", "echo", "grep", "head", "ls", "pwd", "tail", "true", "wc"])
_LAUNCHERS = frozenset(["-m", "env", "pipx", "poetry", "python", "python3", "run", "uv", "uvx"])
#: With these, what git writes or removes comes from the agent, not from the history.
_GIT_WRITERS = frozenset(["am", "apply", "clean", "mv", "rm"])
_LOOKING = frozenset("status log diff show branch add commit push fetch blame read search metrics".split())
_GIT_UPDATERS = r"\b(?:checkout|switch|pull|merge|rebase|reset|cherry-pick)\b"
_REMOVERS = r"(?i)(?<![\w/.-])(?:rm|mv|unlink|clean|-delete|remove-item)\s"


def is_only_git_or_memlint(command: str) -> bool:
    """Nothing else in the command can have written a file."""
    steps = _steps(command)
    if not steps or not all(_is_git_or_memlint(step) or step[0] in _READERS for step in steps):
        return False
    # `git status` explains no change. One found after it came from an earlier command's background job.
    return any(_is_git_or_memlint(step) and not _only_looks(step) for step in steps)


def updates_from_git(command: str) -> bool:
    """Git may have deleted files, and nothing else in the command looks as if it did."""
    return "git" in command and bool(re.search(_GIT_UPDATERS, command)) and not re.search(_REMOVERS, command)


def may_have_committed(command: str) -> bool:
    """The command may have changed a file and committed it, so that git's copy excuses nothing."""
    return re.search(r"(?<![\w-])commit\b", command) is not None


def _only_looks(step: list[str]) -> bool:
    return not _LOOKING.isdisjoint(step[1:2])


def _steps(command: str) -> list[list[str]]:
    """The words of each simple command, or none where the command redirects or cannot be followed."""
    if len(command) > _LONGEST_COMMAND or "$(" in command or "`" in command:
        return []
    words = shlex.shlex(re.sub(_HARMLESS_REDIRECTION, "", command), None, True, _SEPARATORS + "<>")
    words.whitespace, words.whitespace_split, words.commenters = " \t\r", True, ""
    steps: list[list[str]] = [[]]
    try:
        for word in words:
            if word.strip(_SEPARATORS + "<>"):
                steps[-1].append(word)
            elif ">" in word:
                return []
            elif word:
                steps.append([])
    except ValueError:
        return []
    return [step for step in steps if step]


def _is_git_or_memlint(step: list[str]) -> bool:
    names = (os.path.basename(word).removesuffix(".exe") for word in step if "=" not in word)
    program = next((name for name in names if name not in _LAUNCHERS), "")
    return program in ("gh", "memlint") or (program == "git" and _GIT_WRITERS.isdisjoint(step))
