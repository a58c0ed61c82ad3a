"""The checkpoints table."""

import json
import sqlite3

from jupyter_pty.history.records import CheckpointRecord

SAVE = "INSERT INTO checkpoints VALUES (?, ?, ?)"
REMOVE = "DELETE FROM checkpoints WHERE id = ?"


def to_row(record: CheckpointRecord) -> tuple[object, ...]:
    return record.id, record.terminal_id, json.dumps(vars(record))


def select(db: sqlite3.Connection, terminal_id: str | None) -> list[CheckpointRecord]:
    where, values = ("1", ()) if terminal_id is None else ("terminal = ?", (terminal_id,))
    rows = db.execute(f"SELECT record FROM checkpoints WHERE {where} ORDER BY rowid", values)
    return [CheckpointRecord(**json.loads(record)) for (record,) in rows]


def owner(db: sqlite3.Connection, checkpoint_id: str) -> str | None:
    row = db.execute("SELECT terminal FROM checkpoints WHERE id = ?", (checkpoint_id,)).fetchone()
    return str(row[0]) if row else None
