"""A scratch project and HOME, and the installed command run inside them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
SCRIPTS = Path(sys.executable).parent
# Installers need the real environment to reach their registries. Nothing else gets it.
OUTER_ENVIRON = dict(os.environ)
_GIT = Path(shutil.which("git") or "git")


class Workspace:
    def __init__(self, root):
        self.root = root
        self.home = root / "home"
        self.project = root / "project"
        self.home.mkdir()
        self.project.mkdir()
        self.environ = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(SCRIPTS), str(_GIT.parent), os.defpath]),
        }
        if os.name == "nt":
            self.environ |= {name: OUTER_ENVIRON[name] for name in ("SYSTEMROOT", "COMSPEC", "PATHEXT")}
            self.environ |= {"USERPROFILE": str(self.home), "TEMP": str(root)}

    def path(self, name):
        """`~/x` lies in the scratch HOME, any other name in the project."""
        name = str(name)
        return self.home / name[2:] if name.startswith("~/") else self.project / name

    def write(self, name, content):
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(self, name):
        return self.path(name).read_bytes().decode()

    def run(self, *command, stdin="", cwd=None, env=None, timeout=120):
        return subprocess.run(
            [str(word) for word in command],
            input=stdin if isinstance(stdin, str) else json.dumps(stdin),
            capture_output=True,
            encoding="utf-8",
            cwd=self.path(cwd or "."),
            env=self.environ | (env or {}),
            timeout=timeout,
        )

    def memlint(self, *arguments, **options):
        return self.run(SCRIPTS / "memlint", *arguments, **options)

    def git(self, *arguments, **options):
        identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
        done = self.run(_GIT, *identity, *arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout
