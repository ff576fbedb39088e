"""From the name that people write, such as "Next.js" or "Drizzle ORM", to a package."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

from memlint.repository.manifests.model import Dependency

#: Parts of a package's name that people leave out: `@angular/core`, `spring-boot-starter-parent`.
_FILLER = r"^org\.|framework|(?<=[a-z])js(?=/)|(?:[-/.](?:core|bom|parent|starter|dependencies))+$"
_PUNCTUATION = bytes(code for code in range(128) if not chr(code).isalnum())
_SYNONYMS = {"jdk": "java", "golang": "go", "dotnet": "net"}


def name_key(name: str) -> str:
    """Equal for spellings that differ in case, spaces, punctuation or a closing "js"."""
    key = name.encode("ascii", "ignore").lower().translate(None, _PUNCTUATION).decode().removesuffix("js")
    return _SYNONYMS.get(key, key)


def _short_names(name: str) -> Iterable[str]:
    """The last part of `@types/node` names another package. That of a Go module names the module."""
    name = name.lower()
    yield re.sub(_FILLER, "", name)
    if "/" in name:
        owner, _, last = re.sub(r"/v\d+$", "", name).rpartition("/")
        if "." in owner or owner == last or ("-" in last and owner != "@types"):
            yield last


def by_name(dependencies: Iterable[Dependency]) -> dict[str, list[Dependency]]:
    """By the keys of their names. A short name counts unless a package with a version has it in full."""
    full: defaultdict[str, list[Dependency]] = defaultdict(list)
    short: defaultdict[str, list[Dependency]] = defaultdict(list)
    spelled: defaultdict[str, list[Dependency]] = defaultdict(list)
    for dependency in dependencies:
        spelled[dependency.name].append(dependency)
    for name, declared in spelled.items():
        full[name_key(name)] += declared
        for key in {name_key(each) for each in _short_names(name) if each != name}:
            short[key] += declared
    for key, declared in full.items():
        short[key] = declared if any(each.range for each in declared) else declared + short[key]
    return {key: found for key, found in short.items() if key}
