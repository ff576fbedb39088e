"""`.memlint.yaml` and the user's own config: found, read and checked for shape."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from memlint import __version__
from memlint.documents.yaml_text import YamlError, load_yaml
from memlint.engine.options import mapping, text_list, unknown
from memlint.errors import ConfigError, UnreadableError
from memlint.layouts.catalogue import LAYOUT_NAMES
from memlint.layouts.model import Context, is_within
from memlint.layouts.roots import project_root
from memlint.patterns import path_matcher
from memlint.places import project_config_path, user_config_path
from memlint.reading import read_text

PROJECT_KEYS = ("min-version", "rules", "overrides", "exclude", "paths", "patterns", "plugins")
#: These name a URL or a path outside the project, so a repository may not set them.
USER_KEYS = ("allow-links", "claude-mem")
MAX_CONFIG_CHARACTERS = 1024 * 1024


class RuleSettings:
    """A `rules:` mapping, for the files that `paths` match or, with none, for all."""

    def __init__(self, rules: object, where: str, trusted: bool, paths: tuple[str, ...] = ()) -> None:
        self.rules = mapping(rules, where)
        self.where = where
        #: From the user, not from a repository.
        self.trusted = trusted
        self.paths = paths


class Config:
    """The user's config, then the project's. Later settings win."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.settings: list[RuleSettings] = []
        self.excludes: list[str] = []
        self.extra_paths: list[str] = []
        self.layouts: list[tuple[str, str]] = []
        self.allowed_targets: list[str] = []
        self.plugins: list[str] = []
        #: Each pattern rule's mapping, and where it stands.
        self.patterns: list[tuple[object, str]] = []
        #: The user's `claude-mem:` mapping, which its own package checks, and where it stands.
        self.claude_mem: tuple[object, str] = (None, "claude-mem")

    def apply_to(self, context: Context) -> None:
        context.config_root = self.root
        context.excludes = self.excludes
        context.extra_paths = self.extra_paths
        context.layouts = self.layouts
        context.allowed_targets = self.allowed_targets

    def add_file(self, path: str, context: Context, trusted: bool) -> None:
        name = path.removeprefix(context.cwd + os.sep)
        values = _read_mapping(path, name)
        _check_version(values.get("min-version"), name)
        for key in USER_KEYS:
            if key in values and not trusted:
                raise ConfigError(f"{name}: only your own config ({user_config_path(context)}) may set {key}")
        mapping(values, name, PROJECT_KEYS + USER_KEYS if trusted else PROJECT_KEYS)
        self.settings.append(RuleSettings(values.get("rules"), f"{name}: rules", trusted))
        for override, where in _items(values.get("overrides"), f"{name}: overrides"):
            self._add_override(override, where, trusted)
        self.excludes += _globs(values.get("exclude"), f"{name}: exclude")
        self.plugins += text_list(values.get("plugins"), f"{name}: plugins")
        self.patterns += _items(values.get("patterns"), f"{name}: patterns")
        self.extra_paths += self._paths(values.get("paths"), f"{name}: paths", context, trusted)
        if trusted:
            self.allowed_targets += self._paths(
                values.get("allow-links"), f"{name}: allow-links", context, True
            )
            self.claude_mem = (values.get("claude-mem"), f"{name}: claude-mem")

    def _add_override(self, override: object, where: str, trusted: bool) -> None:
        values = mapping(override, where, ("paths", "rules", "layout"))
        paths = _globs(values.get("paths"), f"{where}.paths")
        if not paths:
            raise ConfigError(f"{where} needs paths")
        self.settings.append(RuleSettings(values.get("rules"), f"{where}.rules", trusted, paths))
        if "layout" in values:
            layout = str(values["layout"]).lower()
            if layout not in LAYOUT_NAMES:
                raise ConfigError(f"{where}: {unknown('layout', layout, LAYOUT_NAMES)}")
            self.layouts += [(pattern, layout) for pattern in paths]

    def _paths(self, value: object, where: str, context: Context, trusted: bool) -> Iterator[str]:
        root = os.path.join(os.path.realpath(self.root), "")
        for written in text_list(value, where):
            if "\0" in written:
                raise ConfigError(f"{where} holds a NUL character")
            spelled = written.replace("\\", "/")
            expanded = context.home + spelled[1:] if spelled.partition("/")[0] == "~" else spelled
            path = os.path.normpath(os.path.join(self.root, expanded))
            if not trusted and not os.path.join(os.path.realpath(path), "").startswith(root):
                raise ConfigError(
                    f"{where}: '{written}' lies outside the project; name it in your own config"
                )
            yield path


def config_folder(path: str, context: Context) -> str:
    """The folder whose config holds for a path: its own project, else the working directory."""
    folder = path if os.path.isdir(path) else os.path.dirname(path)
    root = project_root(folder, context)
    if config := project_config_path(folder, root):
        return os.path.dirname(config)
    is_other_repository = os.path.lexists(os.path.join(root, ".git")) and not is_within(context.cwd, root)
    return root if is_other_repository else context.cwd


def load_config(context: Context, start: str | None = None, project: bool = True) -> Config:
    """The config that holds in the folder `start`, by default the working directory."""
    start = start or context.cwd
    root = project_root(start, context)
    project_file = project_config_path(start, root)
    config = Config(os.path.dirname(project_file) if project_file else root)
    if not context.tracked and os.path.lexists(user_file := user_config_path(context)):
        config.add_file(user_file, context, trusted=True)
    if project_file and project:
        config.add_file(project_file, context, trusted=False)
    return config


def _read_mapping(path: str, name: str) -> dict[str, Any]:
    try:
        text = read_text(path)
        if len(text) > MAX_CONFIG_CHARACTERS:
            raise ConfigError(f"{name}: larger than 1 MiB")
        return mapping(load_yaml(text), name)
    except UnreadableError as error:
        raise ConfigError(f"{name}: {error}") from None
    except YamlError as error:
        raise ConfigError(f"{name}:{error.line}:{error.column}: invalid YAML: {error}") from None


def _check_version(wanted: object, name: str) -> None:
    if wanted is None:
        return
    parts = str(wanted).split(".")
    if not all(part.isdecimal() for part in parts):
        raise ConfigError(f'{name}: min-version must look like "{__version__}"')
    if [int(part) for part in parts] > [int(part) for part in __version__.split(".")]:
        raise ConfigError(f"{name} needs memlint {wanted} or newer; this is {__version__}")


def _items(value: object, where: str) -> list[tuple[object, str]]:
    if not isinstance(value, list | None):
        raise ConfigError(f"{where} must be a list")
    return [(item, f"{where}[{number}]") for number, item in enumerate(value or (), 1)]


def _globs(value: object, where: str) -> tuple[str, ...]:
    patterns = tuple(pattern.replace("\\", "/").removeprefix("./") for pattern in text_list(value, where))
    if patterns:
        try:
            path_matcher(patterns)
        except (ValueError, re.error) as error:
            raise ConfigError(f"{where}: {error}") from None
    return patterns
