"""Serve findings, fixes and explanations to an editor, over stdio."""

from __future__ import annotations

import argparse
import signal

from memlint.errors import MemlintError

try:
    from memlint.editor.server import serve
except ModuleNotFoundError as error:
    raise MemlintError(f"{error}; install memlint again with the lsp extra: pip install '.[lsp]'") from None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the only transport; some editors pass this")


def run(args: argparse.Namespace) -> int:
    # pygls reads stdin in a thread that no KeyboardInterrupt ends. The server writes no memory itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve()
    return 0
