import pytest

import memlint
from memlint.layouts.auto_memory import slug
from tests.support.checking import INDEX


@pytest.fixture(autouse=True)
def repository(workspace):
    for name in ("src/app.py", "legacy/jobs/cron.py", "packages/web/lib/page.tsx"):
        workspace.write(name, "")
    workspace.write(".gitignore", "src/generated/\n")
    workspace.git("init", "-q")
    workspace.git("add", ".")
    workspace.git("commit", "-qm", "start")


def stale(**options):
    return [finding.message.split()[0] for finding in memlint.check(keyword="stale-path", **options).findings]


def test_a_path_whose_whole_folder_is_gone_is_known_from_history(workspace):
    workspace.write(INDEX, "- Jobs start in `legacy/jobs/cron.py`, as in `celery/app/base.py`\n")
    assert stale() == []
    workspace.git("rm", "-qr", "legacy")
    workspace.git("commit", "-qm", "drop")
    assert stale() == ["legacy/jobs/cron.py"]


@pytest.mark.parametrize("path", ["src/generated/api.py", "lib/page.tsx", "src/app", "src/app.create_app"])
def test_ignored_paths_and_other_spellings_are_fine(workspace, path):
    workspace.write("lib/other.py", "")
    workspace.write(INDEX, f"- See `{path}` and `src/gone.py`\n")
    assert stale() == ["src/gone.py"]


def test_auto_memory_belongs_to_its_project_and_a_global_store_to_none(workspace):
    entry = "- The entry point is `src/main.py`\n"
    workspace.write("~/.dsh/memory/MEMORY.md", entry)
    workspace.write("~/.claude/projects/-another-project/memory/MEMORY.md", entry)
    assert stale(include_global=True) == []
    workspace.write(f"~/.claude/projects/{slug(str(workspace.project))}/memory/MEMORY.md", entry)
    assert stale(include_global=True) == ["src/main.py"]
