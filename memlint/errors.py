"""The faults that reach a user as one line instead of a traceback."""

import os


class MemlintError(Exception):
    """memlint could not do what was asked. The message says why, in one line."""


class ConfigError(MemlintError):
    """A config file cannot be used."""


class StateError(MemlintError):
    """The hook cannot keep its notes between calls."""


class UnreadableError(MemlintError):
    """A file cannot be read as memory. The message does not name the file."""

    def __init__(self, message: str, hint: str = "", line: int = 1) -> None:
        super().__init__(message)
        self.hint = hint
        self.line = line


def describe(error: Exception) -> str:
    """One line about a fault. The caller redacts it."""
    if isinstance(error, MemlintError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    last = error.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    place = last and f"{os.path.basename(last.tb_frame.f_code.co_filename)}:{last.tb_lineno}"
    return f"internal error at {place}: {type(error).__name__}: {error}"
