"""Audit and ingest, beside merely listing the same rows through the real worker."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from itertools import count
from pathlib import Path

from benchmarks.inputs import Texts
from benchmarks.timing import Bench, ratio, table
from tests.support.claude_mem_rows import export, observation
from tests.support.real_worker import Worker, running_worker

_ROWS = 20_000
_SENTENCES_A_ROW = 16


def run(bench: Bench) -> None:
    (project := bench.scratch / "project").mkdir()
    large = bench.scratch / "large.db"
    with running_worker(bench.scratch / "worker") as worker:
        worker.request("/api/import", export())
        small = worker.data / "claude-mem.db"
        with closing(sqlite3.connect(small)) as source, closing(sqlite3.connect(large)) as copy:
            source.backup(copy)
            # The search index plays no part, and would make filling the copy slow.
            for (name,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
                copy.execute(f"DROP TRIGGER {name}")
        _fill(small, bench.texts, _ROWS)
        _fill(large, bench.texts, 10 * _ROWS)
        listing = min(_list_all(worker) for _ in range(2))
        rows = [["list through the worker", listing, "", "", ""]]
        for words in (["audit"], ["ingest", "--apply"]):
            first, second = (
                bench.memlint(
                    project,
                    *("claude-mem", *words, "--db", database),
                    prepare=lambda: shutil.rmtree(project / ".dsh", ignore_errors=True),
                )
                for database in (small, large)
            )
            few, many = (
                timing.ms for timing in bench.interleaved({"few": first, "many": second}, 2).values()
            )
            cell = f"{few:,.0f} (listing: {ratio(listing, few)})"
            rows.append([" ".join(words), cell, many, ratio(many, few), bench.megabytes(second)])
    table("claude-mem", ["ms", f"{_ROWS:,} rows", f"{10 * _ROWS:,} rows", "growth", "peak MB"], rows)


def _fill(database: Path, texts: Texts, rows: int) -> None:
    """Every tenth row is a copy of the one before it."""
    pool = [texts.sentence(number) for number in range(50_021)]

    def row(number: int) -> dict[str, object]:
        seed = number - (number % 10 == 9)
        title, subtitle, *rest = (
            pool[(seed + n * (seed // len(pool) + 1) * 997) % len(pool)] for n in range(_SENTENCES_A_ROW + 2)
        )
        facts = json.dumps(rest[:5], ensure_ascii=False)
        return observation(title, " ".join(rest[5:]), 180 * number / rows, subtitle=subtitle, facts=facts)

    names = list(row(0))
    insert = f"INSERT INTO observations ({', '.join(names)}) VALUES ({', '.join(f':{n}' for n in names)})"
    with closing(sqlite3.connect(database, timeout=60)) as connection, connection:
        connection.executemany(insert, map(row, range(rows)))


def _list_all(worker: Worker) -> float:
    started = time.perf_counter()
    for offset in count(0, 100):
        if not worker.request(f"/api/observations?limit=100&offset={offset}")["hasMore"]:
            break
    if offset != _ROWS - 100:
        raise RuntimeError(f"the worker listed about {offset} rows")
    return (time.perf_counter() - started) * 1000
