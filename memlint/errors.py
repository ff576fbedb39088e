"""The faults that reach a user as one line instead of a traceback."""


class MemlintError(Exception):
    """memlint could not do what was asked. The message says why, in one line."""


class ConfigError(MemlintError):
    """A config file cannot be used."""


class UnreadableError(MemlintError):
    """A file cannot be read as memory. The message does not name the file."""

    def __init__(self, message: str, hint: str = "", line: int = 1) -> None:
        super().__init__(message)
        self.hint = hint
        self.line = line
