"""The one way in which memlint changes a file: under a lock, judged under that lock, and atomically."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from memlint.errors import MemlintError, UnreadableError
from memlint.reading import read_text
from memlint.state import hashed, note_own_write

LOCK_TIMEOUT = 60.0
_RETRY_PAUSE = 0.002
_ATTEMPTS = 20
_DRAFT_SUFFIX = ".memlint-draft"


class Change(NamedTuple):
    """New text for a file, worked out from `old`. For either, None stands for no file."""

    path: str
    old: str | None
    new: str | None
    #: For a new file. Without one, the user's umask decides.
    mode: int | None = None


def read_or_none(path: str) -> str | None:
    try:
        return read_text(path) if os.path.lexists(os.path.realpath(path)) else None
    except UnreadableError as error:
        raise MemlintError(f"{path} cannot be read: {error}") from None


def transact(root: str, plan: Callable[[], list[Change]], file_locks: bool = False) -> list[Change]:
    """Run `plan` under the lock of the folder `root`, and write its changes in order.

    `plan` reads what it needs, and raises or returns nothing to leave no trace. Other programs take no such
    lock, so it runs again if one of them changes a file meanwhile. With `file_locks`, Hermes's own
    `FILE.lock` is held as well.
    """
    written: list[Change] = []
    for _ in range(_ATTEMPTS):
        if not os.path.isdir(root):
            if not plan():
                return written
            os.makedirs(os.path.realpath(root), exist_ok=True)
        with _folder_lock(root):
            changes = [change for change in plan() if change.new != change.old]
            # Half of a change that spans several files would be litter.
            for change in changes:
                if os.path.exists(change.path) and not os.stat(change.path).st_mode & 0o222:
                    raise MemlintError(f"{change.path} is read-only")
            for change in changes:
                if not _replace(change, file_locks):
                    break
                written.append(change)
            else:
                return written
    raise MemlintError(f"another program keeps changing {root}; try again")


def save_file(path: str, text: str) -> None:
    """Give one file this content, whatever it holds now."""
    transact(os.path.dirname(path), lambda: [Change(path, read_or_none(path), text)])


def _replace(change: Change, file_lock: bool) -> bool:
    """False where the file is no longer what the change was made from."""
    target = os.path.realpath(change.path)
    folder, name = os.path.split(target)
    # One name, so that the next writer clears what a killed one left.
    draft = os.path.join(folder, f".{name[:60]}{_DRAFT_SUFFIX}")
    with ExitStack() as held:
        try:
            os.makedirs(folder, exist_ok=True)
            if file_lock:
                held.enter_context(_lock(f"{change.path}.lock", os.O_RDWR | os.O_CREAT))
            held.callback(_remove, draft)
            if change.new is not None:
                _write_draft(draft, change.new, change, target)
            if read_or_none(target) != change.old:
                return False
            if change.new is None:
                os.unlink(target)
            else:
                _put_in_place(draft, target)
                note_own_write(os.environ, target)
        except OSError as error:
            raise MemlintError(f"{change.path} cannot be written: {error.strerror or error}") from error
    return True


def _put_in_place(draft: str, target: str) -> None:
    if not os.path.exists(target) or os.stat(target).st_nlink == 1:
        os.replace(draft, target)
        return
    # A rename would leave the file's other hard links with the old text.
    with open(draft, "rb") as source, open(target, "r+b") as file:
        file.write(source.read())
        file.truncate()
        os.fsync(file.fileno())


def _write_draft(draft: str, text: str, change: Change, target: str) -> None:
    _remove(draft)
    old = os.stat(target) if change.old is not None and os.path.exists(target) else None
    mode = 0o600 if old else change.mode or 0o666
    with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        file.write(text.encode())
        file.flush()
        os.fsync(file.fileno())
    if old:
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(draft, old.st_uid, old.st_gid)
        os.chmod(draft, stat.S_IMODE(old.st_mode))


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


@contextmanager
def _folder_lock(root: str) -> Iterator[None]:
    """On POSIX the folder itself is locked: that leaves no file, and ends with the process."""
    if os.name != "nt":
        with _lock(root, os.O_RDONLY):
            yield
        return
    from tempfile import gettempdir

    name = hashed(os.path.normcase(os.path.realpath(root)))
    with _lock(os.path.join(gettempdir(), f"memlint-{name}.lock"), os.O_RDWR | os.O_CREAT):
        yield


@contextmanager
def _lock(path: str, flags: int) -> Iterator[None]:
    if os.name == "nt":
        from filelock import FileLock

        with FileLock(path, timeout=LOCK_TIMEOUT):
            yield
        return
    import fcntl

    descriptor, deadline = os.open(path, flags, 0o600), time.monotonic() + LOCK_TIMEOUT
    try:
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise MemlintError(f"{path} has been locked for {LOCK_TIMEOUT:g} seconds") from None
                time.sleep(_RETRY_PAUSE)
        yield
    finally:
        os.close(descriptor)
