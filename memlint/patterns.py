"""RE2 patterns: linear time on any input, and an ASCII `\\b`, so a word that touches Chinese is found."""

from functools import lru_cache
from typing import Any

from memlint.errors import MemlintError


@lru_cache(maxsize=1024)
def compile_pattern(source: str) -> Any:
    """Compile once, on first use. The result takes `str` or UTF-8 `bytes`; bytes are faster."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(source, options)
    except re2.error as error:
        reason = error.args[0].decode(errors="replace")
        raise MemlintError(f"not a valid RE2 pattern: {reason}") from None
