"""Typed settings, declared once, and the checks that config values must pass."""

from collections.abc import Collection, Mapping
from typing import Any, Generic, Self, TypeVar, overload

from memlint.errors import ConfigError

_T = TypeVar("_T")
_KIND_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list of text",
}


class Option(Generic[_T]):
    """A setting of a rule. In config it is spelled with dashes: `max_age` is `max-age`.

    `kind` is bool, int, float, str or list (of text), and is needed only where the default is None.
    """

    def __init__(
        self,
        default: _T,
        help: str,
        *,
        kind: type | None = None,
        minimum: float | None = None,
        maximum: float | None = None,
    ) -> None:
        self.default = default
        self.help = help
        self.kind: Any = kind or (list if isinstance(default, tuple) else type(default))
        self.minimum = minimum
        self.maximum = maximum

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> _T: ...
    def __get__(self, instance: object, owner: type) -> Self | _T:
        return self if instance is None else self.default

    def accept(self, value: Any, where: str) -> Any:
        """The value as the option holds it, or a ConfigError that begins with `where`."""
        if value is None and self.default is None:
            return None
        if self.kind is list:
            return text_list(value, where)
        if type(value) is not self.kind and not (self.kind is float and type(value) is int):
            raise ConfigError(f"{where} must be {_KIND_NAMES[self.kind]}")
        if self.minimum is not None and value < self.minimum:
            raise ConfigError(f"{where} must be at least {self.minimum:g}")
        if self.maximum is not None and value > self.maximum:
            raise ConfigError(f"{where} must be at most {self.maximum:g}")
        return value


def options_of(owner: type) -> dict[str, Option[Any]]:
    """The options that a class declares or inherits, by their names in config."""
    return {
        name.replace("_", "-"): value
        for base in reversed(owner.__mro__)
        for name, value in vars(base).items()
        if isinstance(value, Option)
    }


def accept_options(owner: type, values: object, where: str) -> dict[str, Any]:
    """Check a config mapping against a class's options. The result is keyed by attribute name."""
    declared = options_of(owner)
    return {
        key.replace("-", "_"): declared[key].accept(value, f"{where}.{key}")
        for key, value in mapping(values, where, declared).items()
    }


def mapping(value: object, where: str, keys: Collection[str] | None = None) -> dict[str, Any]:
    """A config mapping, whose keys may be typed in any letter case and with `_` for `-`."""
    if value is None:
        return {}
    if not isinstance(value, Mapping):
        raise ConfigError(f"{where} must be a mapping of keys to values")
    result = {str(key).strip().lower().replace("_", "-"): item for key, item in value.items()}
    for key in result:
        if keys is not None and key not in keys:
            raise ConfigError(f"{where}: {unknown('key', key, keys)}")
    return result


def text_list(value: object, where: str) -> tuple[str, ...]:
    items = [] if value is None else [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise ConfigError(f"{where} must be a list of text")
    return tuple(items)


def unknown(what: str, name: str, known: Collection[str]) -> str:
    """Say that a name is unknown, and which one was probably meant."""
    from difflib import get_close_matches

    if close := get_close_matches(name, known, n=1):
        return f"unknown {what} '{name}'; did you mean '{close[0]}'?"
    return f"unknown {what} '{name}'; known: {', '.join(sorted(known)) or 'none'}"
