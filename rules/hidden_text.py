from collections.abc import Iterator
from functools import partial

from memlint import Edit, Finding, Fix, MemoryFile, Rule
from memlint.documents import Span
from memlint.documents.hidden import hidden_runs, removal
from memlint.engine.rule import ALL_KINDS


class HiddenText(Rule):
    """Invisible or direction-changing characters stand in the text.

    A model reads them and a person does not, so they can carry an instruction past review. The rule also
    reads code fences. Joined emoji, flags, a BOM at the start, and the joiners and direction marks of scripts
    that need them are fine.
    """

    id = "hidden-text"
    severity = "error"
    marks = ("security",)
    kinds = ALL_KINDS
    local = True
    parallel = True
    passes = ("- Pair with the 👩\u200d💻 on call", "- می\u200cخواهم")
    fails = ("- Use pn\u200bpm", "- 发布走 \u202eniam\u202c 分支")

    def check(self, file: MemoryFile) -> Iterator[Finding]:
        by_line: dict[int, list[Span]] = {}
        for run in hidden_runs(file):
            by_line.setdefault(run.line, []).append(run)
        for spans in by_line.values():
            hidden = "".join(span.raw for span in spans)
            names = [f"U+{ord(character):04X}" for character in dict.fromkeys(hidden)]
            listed = ", ".join(names[:4]) + ", …" * (len(names) > 4)
            message = f"hidden {'character' if len(hidden) == 1 else 'characters'}: {listed}"
            fix = Fix("remove them", partial(_remove, file, spans), safe=True)
            yield Finding(spans[0], message, "Remove them, or write them as escapes.", key=hidden, fix=fix)


def _remove(file: MemoryFile, runs: list[Span]) -> list[tuple[MemoryFile, Edit]]:
    return [(file, removal(run)) for run in runs]
