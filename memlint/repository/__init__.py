"""What the project's files and git history say. Every call to git is made here."""

from memlint.repository.facts import Commit, Removal, Written
from memlint.repository.line_drift import LineDrift, line_drift
from memlint.repository.path_drift import PathDrift, absent_paths, drifted_paths
from memlint.repository.placing import Placed, folder_of, place_paths
from memlint.repository.repository import Repository

__all__ = [
    "Commit",
    "LineDrift",
    "PathDrift",
    "Placed",
    "Removal",
    "Repository",
    "Written",
    "absent_paths",
    "drifted_paths",
    "folder_of",
    "line_drift",
    "place_paths",
]
