"""A rule written in config as a regular expression."""

from collections.abc import Iterator

from memlint.engine.inputs import MemoryFile
from memlint.engine.options import Option, accept_options
from memlint.engine.rule import Finding, Rule
from memlint.errors import ConfigError, MemlintError
from memlint.patterns import compile_pattern


class PatternDefinition:
    """The keys of one item under `patterns:`."""

    id = Option("", "The rule's name: lower-case words joined by dashes.")
    pattern = Option("", "An RE2 expression. ^ and $ match at each line.")
    message = Option("", "What to say about a match.")
    hint = Option("", "How to put it right.")
    severity = Option("warning", "error or warning.")
    marks = Option[tuple[str, ...]]((), "Words to select the rule by, with -m.")
    code = Option(False, "Also search code fences.")


def pattern_rule(values: object, where: str) -> type[Rule]:
    definition = PatternDefinition()
    vars(definition).update(accept_options(PatternDefinition, values, where))
    for key in ("id", "pattern", "message"):
        if not getattr(definition, key):
            raise ConfigError(f"{where} needs {key}")
    pattern = f"(?m){definition.pattern}"
    try:
        matches_nothing = compile_pattern(pattern).fullmatch("")
    except MemlintError as error:
        raise ConfigError(f"{where}.pattern: {error}") from None
    if matches_nothing:
        raise ConfigError(f"{where}.pattern matches the empty text, and so every file")

    def check(self: Rule, file: MemoryFile) -> Iterator[Finding]:
        for hit in file.find(pattern, code=definition.code):
            yield Finding(hit, definition.message, definition.hint)

    attributes = {"id": definition.id, "severity": definition.severity.lower(), "marks": definition.marks}
    return type("the pattern rule", (Rule,), {**attributes, "__doc__": definition.message, "check": check})
