"""The events table, which keeps only the latest: commands have a table of their own."""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

from jupyter_pty.history.encoding import as_json
from jupyter_pty.history.records import EventRecord
from jupyter_pty.models import EventKind, Route, Source

NOTABLE = ("watch", "terminal")
"""Events of the other kinds are routine: every command and every call of an agent makes some."""
SAVE = "INSERT INTO events VALUES (?, ?, ?, ?, ?)"
SAVE_LAST_ID = "INSERT OR REPLACE INTO counters VALUES ('event', ?)"


@dataclass(kw_only=True)
class WatchEventRecord(EventRecord):
    watch: str
    label: str
    route: Route
    last_line: int | None = None
    dropped: int = 0


def from_json(text: str) -> EventRecord:
    fields = json.loads(text)
    return (WatchEventRecord if "watch" in fields else EventRecord)(**fields)


def to_row(record: EventRecord) -> tuple[object, ...]:
    return record.id, record.terminal_id, record.kind, record.source, as_json(vars(record))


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
    watch: str | None = None
    """A watch's id or label."""
    hidden: Collection[str] = ()
    """Terminals to leave out. The empty name stands for the events that have none."""

    def run(self, db: sqlite3.Connection) -> list[EventRecord]:
        """Oldest first."""
        rows = db.execute(
            "SELECT record FROM events WHERE id > coalesce(:after_id, 0) AND id <= :last_id"
            " AND (:terminal_id IS NULL OR terminal = :terminal_id)"
            " AND (:kind IS NULL OR kind = :kind) AND (:source IS NULL OR source = :source)"
            " AND (:watch IS NULL OR kind = 'watch' AND :watch IN"
            " (json_extract(record, '$.watch'), json_extract(record, '$.label')))"
            " AND coalesce(terminal, '') NOT IN (SELECT value FROM json_each(:hidden))"
            f" ORDER BY id {'DESC' if self.after_id is None else 'ASC'} LIMIT :limit",
            vars(self) | {"hidden": json.dumps(list(self.hidden))},
        )
        records = (from_json(record) for (record,) in rows)
        return sorted(records, key=lambda record: record.id)
