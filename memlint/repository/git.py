"""The one way to call git. It runs no program that a repository names, and never fetches."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from subprocess import Popen

TIMEOUT = 60
_SETTINGS = (
    "core.fsmonitor=false",
    "core.quotePath=false",
    "color.ui=never",
    "log.showSignature=false",
    "log.follow=false",
    "log.showRoot=true",
    "grep.column=false",
    "grep.fullName=false",
    "grep.lineNumber=false",
    "submodule.recurse=false",
    "i18n.logOutputEncoding=UTF-8",
)
_NO_DIFF_PROGRAMS = ("--no-ext-diff", "--no-textconv", "--no-color")
_OPTIONS = {
    **dict.fromkeys(("log", "show", "diff", "diff-tree", "diff-index"), _NO_DIFF_PROGRAMS),
    "grep": ("--no-textconv", "--no-color"),
    "blame": ("--no-textconv",),
}
_VARIABLES = {
    "GIT_NO_LAZY_FETCH": "1",
    # Older versions lack the variable above. With no protocol allowed, their fetch fails at once.
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    # Or it would write to the pipe after every commit.
    "GIT_FLUSH": "0",
    "LC_ALL": "C",
}


def start(folder: str, environ: Mapping[str, str], *arguments: str, quiet: bool = False) -> Popen[bytes]:
    """Start a git command, with pipes. Raises OSError where git is not installed.

    No option turns a repository's `clean` filters off. So never ask git to compare the content of working
    files (`status`, `ls-files -m`, or `diff` and `blame` without commits): read them instead.
    """
    from subprocess import DEVNULL, PIPE, Popen

    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    name, *rest = arguments
    command = ["git", "--no-pager", *settings, name, *_OPTIONS.get(name, ()), *rest]
    errors = DEVNULL if quiet else PIPE
    return Popen(command, cwd=folder, env={**environ, **_VARIABLES}, stdin=PIPE, stdout=PIPE, stderr=errors)


def ask(
    folder: str, environ: Mapping[str, str], *arguments: str, feed: bytes = b""
) -> tuple[int, bytes, str]:
    """The command's exit status, output and complaint. The status is negative where it did not finish."""
    from subprocess import TimeoutExpired

    try:
        process = start(folder, environ, *arguments)
    except (OSError, ValueError):
        return -1, b"", "git could not be started"
    with process:
        try:
            output, complaint = process.communicate(feed, TIMEOUT)
        except TimeoutExpired:
            process.kill()
            return -1, b"", f"git took over {TIMEOUT} seconds"
    return process.returncode, output, complaint.decode(errors="replace")


def git(folder: str, environ: Mapping[str, str], *arguments: str) -> bytes | None:
    """What the command prints, or None where it fails or git is not installed."""
    status, output, _ = ask(folder, environ, *arguments)
    return output if status == 0 else None


class Git:
    """git in one folder."""

    def __init__(self, folder: str, environ: Mapping[str, str]) -> None:
        self.folder = folder
        self.environ = environ
        #: The first line of what git said when it last failed.
        self.complaint = ""

    def __call__(self, *arguments: str, feed: bytes = b"") -> bytes | None:
        """The output, or None on failure. Status 1 is no failure: it means that a search found nothing."""
        status, output, complaint = ask(self.folder, self.environ, *arguments, feed=feed)
        if status in (0, 1):
            return output
        self.complaint = complaint.strip().partition("\n")[0].removeprefix("fatal: ")
        return None
