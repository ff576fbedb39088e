"""Memory that tries to break out of each kind of report."""

from tests.support.checking import INDEX
from tests.support.keys import fake_token

HOSTILE_NAME = "a,b&c <img src=x onerror=document.title='broken'>\n::error::name.md"
_ATTACKS = (
    "</script><script>document.title='broken'</script>",
    "]]> <!-- {{ 7 * 7 }} --> \"'",
    "\x1b]0;title\x07 \x1b[2J \x9b2J \u202e",
    f"{fake_token()} %0A::error::forged",
)


def plant_hostile_memory(workspace):
    entries = "".join(f"- [2026-09-01] marker {attack}\n" * 2 for attack in _ATTACKS)
    workspace.write(INDEX, f"::error::forged\n\n{entries}")
    workspace.write(
        f".dsh/memory/topics/{HOSTILE_NAME}", "- [2026-09-02] marker in a file with a strange name\n"
    )
