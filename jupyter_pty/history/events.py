"""The events table, which keeps only the latest: commands have a table of their own."""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

from jupyter_pty.history.records import EventRecord
from jupyter_pty.models import EventKind, Source

KEPT = 20_000
SAVE = "INSERT INTO events VALUES (?, ?, ?, ?, ?)"
SAVE_LAST_ID = "INSERT OR REPLACE INTO counters VALUES ('event', ?)"
PRUNE = "DELETE FROM events WHERE id <= ?"


def to_row(record: EventRecord) -> tuple[object, ...]:
    return record.id, record.terminal_id, record.kind, record.source, json.dumps(vars(record))


def last_id(db: sqlite3.Connection) -> int:
    row = db.execute("SELECT value FROM counters WHERE name = 'event'").fetchone()
    return int(row[0]) if row else 0


@dataclass(frozen=True, kw_only=True)
class EventQuery:
    after_id: int | None
    """None for the latest ones."""
    last_id: int
    limit: int
    terminal_id: str | None = None
    kind: EventKind | None = None
    source: Source | None = None
    hidden: Collection[str] = ()
    """Terminals to leave out."""

    def run(self, db: sqlite3.Connection) -> list[EventRecord]:
        """Oldest first."""
        rows = db.execute(
            "SELECT record FROM events WHERE id > coalesce(:after_id, 0) AND id <= :last_id"
            " AND (:terminal_id IS NULL OR terminal = :terminal_id)"
            " AND (:kind IS NULL OR kind = :kind) AND (:source IS NULL OR source = :source)"
            " AND coalesce(terminal, '') NOT IN (SELECT value FROM json_each(:hidden))"
            f" ORDER BY id {'DESC' if self.after_id is None else 'ASC'} LIMIT :limit",
            vars(self) | {"hidden": json.dumps(list(self.hidden))},
        )
        records = (EventRecord(**json.loads(record)) for (record,) in rows)
        return sorted(records, key=lambda record: record.id)
