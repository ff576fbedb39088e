"""Ranked search over all memory. No secret or `<private>` text is indexed, so none can be probed for."""

from memlint.memory.search.engine import SearchEngine
from memlint.memory.search.matches import Match, Matches

__all__ = ["Match", "Matches", "SearchEngine"]
