"""What the project's files and git history say. Every call to git is made here."""

from memlint.repository.definitions import Definition
from memlint.repository.facts import Commit, Removal, Written
from memlint.repository.line_drift import LineDrift, line_drift
from memlint.repository.path_drift import PathDrift, absent_paths, drifted_paths
from memlint.repository.placing import Placed, folder_of, place_paths
from memlint.repository.repository import Repository
from memlint.repository.settings import Setting
from memlint.repository.symbols import LostName

__all__ = [
    "Commit",
    "Definition",
    "LineDrift",
    "LostName",
    "PathDrift",
    "Placed",
    "Removal",
    "Repository",
    "Setting",
    "Written",
    "absent_paths",
    "drifted_paths",
    "folder_of",
    "line_drift",
    "place_paths",
]
