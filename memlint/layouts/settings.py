"""Reads the hosts' own settings. One that is missing or broken leaves the host's default, as in the host."""

from __future__ import annotations

import json
import os
import re

from memlint.layouts.roots import user_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from memlint.layouts.model import Context

_LARGEST = 1024 * 1024


def setting(path: str, *keys: str, form: str = "") -> Any:
    """The value under these nested keys of a JSON, TOML or YAML file, or None."""
    text = _text_of(path)
    if keys[-1] not in text:
        return None
    value = _parsed(text, form or os.path.splitext(path)[1])
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def user_setting(context: Context, name: str, *keys: str) -> Any:
    return None if context.tracked else setting(user_folder(name, context), *keys)


def openclaw_setting(context: Context, key: str) -> Any:
    """OpenClaw's file is JSON5. The keys that matter here hold one number or one string."""
    text = "" if context.tracked else _text_of(user_folder(".openclaw/openclaw.json", context))
    if key not in text:
        return None

    code = re.sub(r"(?ms)^\s*//[^\n]*|^\s*/\*.*?\*/", "", text)
    match = re.search(rf"""\b{key}["']?\s*:\s*(?:(\d{{1,12}})|["']([^"'\n]+))""", code)
    return match and (int(match[1]) if match[1] else match[2])


def limit(value: object, default: int) -> int:
    return value if type(value) is int and value > 0 else default


def names(value: object) -> list[str]:
    """A setting that holds one file name or several."""
    values = value if isinstance(value, list) else [value]
    return [name for name in values if isinstance(name, str) and name and os.path.basename(name) == name]


def _text_of(path: str) -> str:
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _LARGEST:
            return ""
        with open(path, "rb") as file:
            return file.read().decode().removeprefix("\ufeff")
    except (OSError, ValueError):
        return ""


def _parsed(text: str, suffix: str) -> object:
    try:
        if suffix == ".json":
            return json.loads(text)
        if suffix == ".toml":
            import tomllib

            return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None
    from memlint.documents.yaml_text import YamlError, load_yaml

    try:
        return load_yaml(text)
    except YamlError:
        return None
