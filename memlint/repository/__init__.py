"""What the project's files and git history say. Every call to git is made here."""

from memlint.repository.facts import Commit, Removal, Written
from memlint.repository.repository import Repository

__all__ = ["Commit", "Removal", "Repository", "Written"]
