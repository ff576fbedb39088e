"""What the project's files and git history say. Every call to git is made here."""

# Each name is imported on first use: the hook needs `git` alone, on every shell command.
_HOMES = {
    "Commit": "facts",
    "Definition": "definitions",
    "LineDrift": "line_drift",
    "LostName": "symbols",
    "PathDrift": "path_drift",
    "Placed": "placing",
    "Removal": "facts",
    "Repository": "repository",
    "Setting": "settings",
    "Written": "facts",
    "absent_paths": "path_drift",
    "drifted_lines": "line_drift",
    "drifted_paths": "path_drift",
    "folder_of": "placing",
    "place_paths": "placing",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.repository.definitions import Definition as Definition
    from memlint.repository.facts import Commit as Commit
    from memlint.repository.facts import Removal as Removal
    from memlint.repository.facts import Written as Written
    from memlint.repository.line_drift import LineDrift as LineDrift
    from memlint.repository.line_drift import drifted_lines as drifted_lines
    from memlint.repository.path_drift import PathDrift as PathDrift
    from memlint.repository.path_drift import absent_paths as absent_paths
    from memlint.repository.path_drift import drifted_paths as drifted_paths
    from memlint.repository.placing import Placed as Placed
    from memlint.repository.placing import folder_of as folder_of
    from memlint.repository.placing import place_paths as place_paths
    from memlint.repository.repository import Repository as Repository
    from memlint.repository.settings import Setting as Setting
    from memlint.repository.symbols import LostName as LostName
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        return getattr(__import__(f"{__name__}.{_HOMES[name]}", fromlist=[name]), name)
