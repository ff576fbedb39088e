"""What the project's files and git history say. Every call to git is made here."""

# Each name is imported on first use: the hook needs `git` alone, on every shell command.
_HOMES = {
    "Call": "manifests.calls",
    "Commit": "facts",
    "Definition": "definitions",
    "Dependency": "manifests.model",
    "LineDrift": "line_drift",
    "Lookup": "manifests.lookup",
    "LostName": "symbols",
    "Mention": "manifests.mentions",
    "PathDrift": "path_drift",
    "Placed": "placing",
    "Removal": "facts",
    "Repository": "repository",
    "Setting": "settings",
    "Task": "manifests.model",
    "Written": "facts",
    "absent_paths": "path_drift",
    "admits": "manifests.ranges",
    "calls": "manifests.calls",
    "drifted_lines": "line_drift",
    "drifted_paths": "path_drift",
    "folder_of": "placing",
    "is_hedged": "manifests.mentions",
    "is_record": "manifests.mentions",
    "is_sample": "manifests.readers",
    "lowest": "manifests.ranges",
    "mentions": "manifests.mentions",
    "name_key": "manifests.names",
    "place_paths": "placing",
    "same": "manifests.ranges",
    "statement": "manifests.mentions",
    "version_of": "manifests.ranges",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from memlint.repository.definitions import Definition as Definition
    from memlint.repository.facts import Commit as Commit
    from memlint.repository.facts import Removal as Removal
    from memlint.repository.facts import Written as Written
    from memlint.repository.line_drift import LineDrift as LineDrift
    from memlint.repository.line_drift import drifted_lines as drifted_lines
    from memlint.repository.manifests.calls import Call as Call
    from memlint.repository.manifests.calls import calls as calls
    from memlint.repository.manifests.lookup import Lookup as Lookup
    from memlint.repository.manifests.mentions import Mention as Mention
    from memlint.repository.manifests.mentions import is_hedged as is_hedged
    from memlint.repository.manifests.mentions import is_record as is_record
    from memlint.repository.manifests.mentions import mentions as mentions
    from memlint.repository.manifests.mentions import statement as statement
    from memlint.repository.manifests.model import Dependency as Dependency
    from memlint.repository.manifests.model import Task as Task
    from memlint.repository.manifests.names import name_key as name_key
    from memlint.repository.manifests.ranges import admits as admits
    from memlint.repository.manifests.ranges import lowest as lowest
    from memlint.repository.manifests.ranges import same as same
    from memlint.repository.manifests.ranges import version_of as version_of
    from memlint.repository.manifests.readers import is_sample as is_sample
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
