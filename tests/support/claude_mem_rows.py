"""Rows in the shape of claude-mem's export, and a database made of them."""

import json
import sqlite3
from datetime import UTC, datetime

MAY_2026 = 1_779_969_600_000
DAY = 86_400_000


def stamped(day, **fields):
    epoch = MAY_2026 + int(day * DAY)
    created = (
        datetime.fromtimestamp(epoch / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    )
    return {
        "memory_session_id": "m1",
        "project": "project",
        "created_at": created,
        "created_at_epoch": epoch,
    } | fields


def observation(title, narrative=None, day=0, **fields):
    usual = {
        "type": "decision",
        "title": title,
        "narrative": narrative,
        "concepts": '["gotcha"]',
        "facts": "[]",
    }
    return stamped(day, **usual | fields)


def export(observations=(), summaries=(), prompts=()):
    start = stamped(0)
    session = {
        "content_session_id": "c1",
        "memory_session_id": "m1",
        "project": "project",
        "status": "completed",
    }
    session |= {"started_at": start["created_at"], "started_at_epoch": start["created_at_epoch"]}
    tables = {"sessions": [session], "observations": observations, "summaries": summaries, "prompts": prompts}
    return {
        name: [{"id": number, **row} for number, row in enumerate(rows, 1)] for name, rows in tables.items()
    }


def write_export(workspace, *tables, **named):
    return workspace.write("~/export.json", json.dumps(export(*tables, **named)))


def write_database(path, **tables):
    """Each table gets just the columns that its rows have, as an older schema would."""
    with sqlite3.connect(path) as connection:
        for table, rows in tables.items():
            columns = list(dict.fromkeys(name for row in rows for name in row))
            connection.execute(f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {', '.join(columns)})")
            insert = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            connection.executemany(insert, ([row.get(name) for name in columns] for row in rows))
    connection.close()
    return path
