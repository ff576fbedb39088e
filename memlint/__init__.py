"""A pytest-style rule engine for the memory of AI coding agents."""

__version__ = "0.1.0"

# Each name is imported on first use, so that the hook and the command line start quickly.
_HOMES = {
    "check": "api",
    "validate": "api",
    "redact": "credentials",
    "Memory": "store.memory",
    "Rule": "engine.rule",
    "Finding": "engine.rule",
    "Example": "engine.rule",
    "Fix": "engine.rule",
    "Related": "engine.rule",
    "Option": "engine.options",
    "MemoryFile": "engine.files",
    "Store": "engine.files",
    "Write": "engine.files",
    "Edit": "documents",
    "Diagnostic": "engine.results",
    "Report": "engine.results",
    "Verdict": "engine.results",
    "MemlintError": "errors",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.api import check as check
    from memlint.api import validate as validate
    from memlint.credentials import redact as redact
    from memlint.documents import Edit as Edit
    from memlint.engine.files import MemoryFile as MemoryFile
    from memlint.engine.files import Store as Store
    from memlint.engine.files import Write as Write
    from memlint.engine.options import Option as Option
    from memlint.engine.results import Diagnostic as Diagnostic
    from memlint.engine.results import Report as Report
    from memlint.engine.results import Verdict as Verdict
    from memlint.engine.rule import Example as Example
    from memlint.engine.rule import Finding as Finding
    from memlint.engine.rule import Fix as Fix
    from memlint.engine.rule import Related as Related
    from memlint.engine.rule import Rule as Rule
    from memlint.errors import MemlintError as MemlintError
    from memlint.store.memory import Memory as Memory
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'memlint' has no attribute '{name}'")
        return getattr(__import__(f"memlint.{_HOMES[name]}", fromlist=[name]), name)
