"""Shares the calls of a check with a forked process, which takes those that do not ask the repository.

The two work through one list from opposite ends. Whatever the second cannot answer is left to the first.
"""

import io
import mmap
import os
import pickle
import signal
from collections.abc import Sequence
from contextlib import suppress
from typing import BinaryIO, NoReturn

from memlint.engine.inputs import MemoryFile
from memlint.engine.rule import Finding
from memlint.engine.run import Call, Run

#: With fewer characters of memory than this, a second process costs more than it saves.
WORTH_A_FORK = 20_000
#: What each call's byte in shared memory says. The child gives back a call whose answer it cannot send.
_FREE, _TAKEN, _GIVEN_BACK = range(3)


def share(calls: Sequence[Call], run: Run) -> None:
    """Fill `run.answers`. Other people's rules may have side effects, so they are left out."""
    own = [call for call in calls if call.rule.is_built_in]
    files = [*{file: None for call in own for file in call.files}]
    is_much = sum(len(file.text) for file in files) >= WORTH_A_FORK
    if is_much and hasattr(os, "fork") and (os.cpu_count() or 1) > 1:
        _side_by_side(own, files, run)
    else:
        _ask_repositories(own, run)


def _ask_repositories(calls: list[Call], run: Run) -> None:
    """Rules that take a whole store go first: they search the code while git is still writing its log."""
    for repo in {call.repo for call in calls if call.repo and "drift" in call.rule.rule.marks}:
        repo.read_ahead()
    for call in sorted((call for call in calls if call.repo), key=lambda call: call.rule.per_file):
        run.try_ahead(call)


def _side_by_side(own: list[Call], files: list[MemoryFile], run: Run) -> None:
    shared = sorted((call for call in own if not call.repo), key=lambda call: call.rule.per_file)
    claims, (reading, writing) = mmap.mmap(-1, len(shared) + 1), os.pipe()
    with open(reading, "rb") as results, open(writing, "wb") as output:
        try:
            child = os.fork()
        except OSError:
            return
        if not child:
            results.close()
            _work_as_child(shared, claims, files, run, output)
        output.close()
        try:
            _ask_repositories(own, run)
            for wanted in (_FREE, _GIVEN_BACK):
                for number in reversed(range(len(shared))):
                    if claims[number] == wanted:
                        claims[number] = _TAKEN
                        run.try_ahead(shared[number])
            _take_in(results, shared, files, run)
        finally:
            with suppress(ChildProcessError, ProcessLookupError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _work_as_child(
    calls: list[Call], claims: mmap.mmap, files: list[MemoryFile], run: Run, to: BinaryIO
) -> NoReturn:
    try:
        answers, places = {}, {id(file): place for place, file in enumerate(files)}
        for number, call in enumerate(calls):
            if claims[number] == _FREE:
                claims[number] = _TAKEN
                run.try_ahead(call)
                if (packed := _packed(run.answers.get(call), places)) is None:
                    claims[number] = _GIVEN_BACK
                else:
                    answers[number] = packed
        pickle.dump((answers, [file.is_known_secretless for file in files], dict(run.seconds)), to)
        to.flush()
    finally:
        os._exit(0)


def _packed(findings: list[Finding] | None, places: dict[int, int]) -> bytes | None:
    """The findings, pickled. None where they hold a fix or a match of RE2, which cannot be pickled."""
    if findings is None or any(finding.fix for finding in findings):
        return None
    if not findings:
        return b""
    with suppress(pickle.PicklingError, TypeError, AttributeError, KeyError):
        _Packer(packed := io.BytesIO(), places).dump(findings)
        return packed.getvalue()
    return None


def _take_in(results: BinaryIO, calls: list[Call], files: list[MemoryFile], run: Run) -> None:
    with suppress(EOFError, pickle.UnpicklingError):
        answers, secretless, seconds = pickle.load(results)
        for number, packed in answers.items():
            run.answers[calls[number]] = _Unpacker(packed, files).load() if packed else []
        for file, is_secretless in zip(files, secretless, strict=True):
            if is_secretless:
                file.secrets = []
        for rule_id, spent in seconds.items():
            run.seconds[rule_id] += spent


class _Packer(pickle.Pickler):
    """Sends a file as its place in a list that both processes have."""

    def __init__(self, to: BinaryIO, places: dict[int, int]) -> None:
        super().__init__(to)
        self._places = places

    def persistent_id(self, value: object) -> int | None:
        return self._places[id(value)] if isinstance(value, MemoryFile) else None


class _Unpacker(pickle.Unpickler):
    def __init__(self, packed: bytes, files: list[MemoryFile]) -> None:
        super().__init__(io.BytesIO(packed))
        self._files = files

    def persistent_load(self, place: int) -> MemoryFile:
        return self._files[place]
