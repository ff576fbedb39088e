"""Finds rule classes: the built-in ones, and the three kinds that users add."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType

from memlint.engine.config import Config
from memlint.engine.options import unknown
from memlint.engine.pattern_rule import pattern_rule
from memlint.engine.rule import Rule
from memlint.errors import ConfigError, MemlintError

INPUTS = ("file", "store", "repo", "write", "ignores")
ENTRY_POINT_GROUP = "memlint.rules"
BUILT_IN_PACKAGE = "memlint.rules"


class Registry(Mapping[str, type[Rule]]):
    """Rule classes by id. A built-in rule's module is imported when the rule is first asked for."""

    def __init__(
        self, config: Config, rules_from: Sequence[str] = (), extra: Sequence[type[Rule]] = ()
    ) -> None:
        self._classes: dict[str, type[Rule] | None] = dict.fromkeys(import_module(BUILT_IN_PACKAGE).BUILT_IN)
        for definition, where in config.patterns:
            self._add(pattern_rule(definition, where), where)
        for name in dict.fromkeys(config.plugins):
            for rule in _plugin_rules(name, config.root):
                self._add(rule, f"plugin {name}")
        for path in dict.fromkeys(rules_from):
            for rule in _file_rules(path):
                self._add(rule, path)
        for rule in extra:
            self._classes.pop(getattr(rule, "id", ""), None)
            self._add(rule, rule.__name__)

    def __getitem__(self, rule_id: str) -> type[Rule]:
        rule = self._classes[rule_id]
        if rule is None:
            module = import_module(f"{BUILT_IN_PACKAGE}.{rule_id.replace('-', '_')}")
            rule = self._classes[rule_id] = _rules_in(module)[0]
        return rule

    def __contains__(self, rule_id: object) -> bool:
        return rule_id in self._classes

    def __iter__(self) -> Iterator[str]:
        return iter(self._classes)

    def __len__(self) -> int:
        return len(self._classes)

    def _add(self, rule: type[Rule], where: str) -> None:
        if mistake := _mistake_in(rule):
            raise ConfigError(f"{where}: {rule.__name__} {mistake}")
        if rule.id in self._classes:
            raise ConfigError(f"{where}: there is already a rule named '{rule.id}'")
        self._classes[rule.id] = rule


def inputs_of(rule: type[Rule]) -> dict[str, bool]:
    """The inputs that `check` names, and for each whether it is required."""
    function = rule.check
    while hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = function.__code__
    names = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
    required = code.co_argcount - 1 - len(function.__defaults__ or ())
    optional = {*names[required : code.co_argcount - 1], *(function.__kwdefaults__ or ())}
    return {name: name not in optional for name in names}


def _mistake_in(rule: type[Rule]) -> str | None:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", str(getattr(rule, "id", ""))):
        return "needs an id of lower-case words joined by dashes"
    if rule.severity not in ("error", "warning"):
        return "needs the severity 'error' or 'warning'"
    if isinstance(rule.marks, str):
        return "needs its marks as a tuple"
    if not hasattr(rule, "check") or not inputs_of(rule):
        return f"needs a check method that names what it wants: {', '.join(INPUTS)}"
    strangers = [name for name in inputs_of(rule) if name not in INPUTS]
    return f"asks for an {unknown('input', strangers[0], INPUTS)}" if strangers else None


def _rules_in(module: ModuleType) -> list[type[Rule]]:
    """The rules that a module or its submodules define. A class with neither id nor check is a base."""
    return [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Rule)
        if f"{value.__module__}.".startswith(f"{module.__name__}.")
        if hasattr(value, "id") or (hasattr(value, "check") and not value.__subclasses__())
    ]


def _file_rules(path: str) -> list[type[Rule]]:
    spec = spec_from_file_location(f"memlint_rules_from_{len(sys.modules)}", path)
    if not spec or not spec.loader or not os.path.isfile(path):
        raise MemlintError(f"--rules-from: {path} is not a Python file")
    module = sys.modules[spec.name] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except (Exception, SystemExit) as error:
        raise MemlintError(f"{path} cannot be loaded: {type(error).__name__}: {error}") from None
    if not (rules := _rules_in(module)):
        raise MemlintError(f"{path} defines no subclass of memlint.Rule")
    return rules


def _plugin_rules(name: str, project: str) -> list[type[Rule]]:
    from importlib.metadata import distributions

    # `python -m` puts the working directory on the path, where a repository could pose as a package.
    own = {os.path.realpath(project), os.getcwd()}
    installed = distributions(path=[entry for entry in sys.path if os.path.realpath(entry) not in own])
    points = {
        point.name: point for dist in installed for point in dist.entry_points.select(group=ENTRY_POINT_GROUP)
    }
    if name not in points:
        raise ConfigError(f"plugins: {unknown('plugin', name, points)}")
    try:
        target = points[name].load()
    except Exception as error:
        raise ConfigError(f"plugin {name} cannot be loaded: {type(error).__name__}: {error}") from None
    if isinstance(target, ModuleType):
        target = _rules_in(target)
    rules = list(target) if isinstance(target, list | tuple) else [target]
    if not rules or not all(isinstance(rule, type) and issubclass(rule, Rule) for rule in rules):
        raise ConfigError(f"plugin {name} must name a module with rules, a rule class, or a list of them")
    return rules
