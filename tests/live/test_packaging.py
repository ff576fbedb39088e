"""memlint as others get it: from a wheel, from a git URL, and as a pre-commit hook."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.checking import INDEX, SOURCELESS, reported
from tests.support.keys import fake_token
from tests.support.workspace import OUTER_ENVIRON, REPOSITORY, SCRIPTS

pytestmark = pytest.mark.live

# What pip needs to reach its registry, and nothing else of the outer environment.
PIP_SETTINGS = {
    name: value
    for name, value in OUTER_ENVIRON.items()
    if name.upper().startswith(("PIP_", "SSL_", "REQUESTS_")) or name.upper().endswith("_PROXY")
}


def python(*arguments):
    subprocess.run([sys.executable, *map(str, arguments)], env=os.environ | PIP_SETTINGS, check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_checks_a_store(workspace, source):
    package, venv = f"git+{REPOSITORY.as_uri()}", workspace.root / "venv"
    if source == "wheel":
        python("-m", "build", "--outdir", workspace.root / "dist", REPOSITORY)
        (package,) = (workspace.root / "dist").glob("*.whl")
    python("-m", "venv", venv)
    python("-m", "pip", "--python", venv, "install", "--quiet", package)
    (installed,) = venv.glob("lib/*/site-packages")
    assert (installed / "memlint/skills/memory-hub/SKILL.md").is_file() and not (installed / "rules").exists()
    memlint = venv / "bin" / "memlint"
    assert workspace.run(memlint, "init").returncode == 0
    workspace.write(INDEX, f"{SOURCELESS}- CI uses {fake_token()}\n")
    done = workspace.run(memlint, "--format", "json")
    assert (done.returncode, reported(done)) == (1, [("missing-source", 1), ("credential", 2)])


def test_the_pre_commit_hooks(workspace):
    def try_repo(hook, *flags):
        command = (SCRIPTS / "pre-commit", "try-repo", REPOSITORY, hook, "--verbose", *flags)
        return workspace.run(*command, env=PIP_SETTINGS, timeout=600)

    workspace.git("init")
    workspace.write("CLAUDE.local.md", f"Untracked, with {fake_token(1)}\n")
    for number in range(60):
        workspace.write(f"src/module_{number}.py", "")
    workspace.git("add", "src")
    assert try_repo("memlint").returncode == 0

    workspace.write("CLAUDE.md", f"CI uses {fake_token(2)}\n")
    workspace.git("add", "CLAUDE.md")
    workspace.git("commit", "-m", "Add files")
    for flags in ([], ["--all-files"]):
        done = try_repo("memlint", *flags)
        assert (done.returncode, done.stdout.count("error[credential]")) == (1, 1), done.stdout
        assert fake_token(2) not in done.stdout

    workspace.write("CLAUDE.md", "Use\u200b pnpm.\n")
    workspace.git("add", "CLAUDE.md")
    assert "files were modified" in try_repo("memlint-fix").stdout
    assert workspace.read("CLAUDE.md") == "Use pnpm.\n"


def test_the_pre_commit_hook_reports_the_memory_that_this_commit_makes_wrong(workspace):
    revision = workspace.git("-C", REPOSITORY, "rev-parse", "HEAD").strip()
    hooks = [{"id": "memlint"}]
    config = {"repos": [{"repo": str(REPOSITORY), "rev": revision, "hooks": hooks}]}
    workspace.git("init")
    workspace.write(".pre-commit-config.yaml", json.dumps(config))
    workspace.write("src/rates.py", "RATE = 3\n")
    workspace.write("src/money.py", "def round_to_cents(amount):\n    return amount\n")
    workspace.write(
        "CLAUDE.md", "Rates are in `src/rates.py`.\n\nAlways call `round_to_cents()` on totals.\n"
    )
    workspace.git("add", ".")
    workspace.git("commit", "-m", "Start")
    assert workspace.run(SCRIPTS / "pre-commit", "install").returncode == 0

    def commit(*flags):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        done = workspace.run(
            "git", *identity, "commit", "-m", "Change", *flags, env=PIP_SETTINGS, timeout=600
        )
        assert done.returncode == 0, done.stderr
        return done.stderr

    # pre-commit puts the unstaged change aside, so it is not this commit's.
    workspace.write("src/money.py", "def keep(amount):\n    return amount\n")
    workspace.git("rm", "src/rates.py")
    said = commit()
    assert "CLAUDE.md:1:15: warning[stale-path]" in said and "stale-symbol" not in said, said
    assert "warning[stale-symbol]" in commit("--all")
