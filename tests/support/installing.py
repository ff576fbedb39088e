"""`install` and `doctor`, run in a workspace."""

import json


class Checks(dict):
    """`doctor`'s last check of each subject."""

    def __init__(self, checks):
        super().__init__({check["subject"]: check for check in checks})
        self.all = checks


def files(workspace):
    return {path: path.read_bytes() for path in workspace.root.rglob("*") if path.is_file()}


def install(workspace, *arguments, **options):
    done = workspace.memlint("install", *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def doctor(workspace, **options):
    done = workspace.memlint("doctor", "--format", "json", **options)
    return done.returncode, Checks(json.loads(done.stdout)["checks"])
