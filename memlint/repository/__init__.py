"""What the project's files and git history say. Every call to git is made here."""

from memlint.repository.ignoring import ignored_among
from memlint.repository.repository import Repository

__all__ = ["Repository", "ignored_among"]
