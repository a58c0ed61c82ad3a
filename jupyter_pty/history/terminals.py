"""The terminals table. A record is JSON, so a new field with a default needs no migration."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

from jupyter_pty.history import commands
from jupyter_pty.history.records import CommandRecord, TerminalRecord

SAVE = (
    "INSERT INTO terminals VALUES (?, ?)"
    " ON CONFLICT (terminal) DO UPDATE SET record = excluded.record"
)
SAVE_ENVIRONMENT = "INSERT OR REPLACE INTO environments VALUES (?, ?)"


@dataclass(kw_only=True)
class Extent:
    """How far a terminal's history goes."""

    lines: int
    """Final lines."""
    text_bytes: int
    """Of the final lines."""
    recording_bytes: int
    tail: str
    last_command: CommandRecord | None


def to_json(record: TerminalRecord) -> str:
    """All but the inherited variables, which are large and seldom change."""
    fields = vars(record).copy()
    del fields["inherited_env"]
    return json.dumps(fields)


def from_fields(fields: dict[str, Any]) -> TerminalRecord:
    """Version 0.1 kept some of them in one untyped field, `resume`."""
    if (old := fields.pop("resume", None)) is not None:
        moved = ("own", "default_shell", "path_first", "unset", "arrival", "owner", "watches")
        fields |= {name: old[name] for name in moved if name in old}
        fields["held_import"] = old.get("import")
        if "live" in old:
            fields["process"] = {"version_0_1": old["live"], "screen": old.get("screen")}
    return TerminalRecord(**fields)


def load(db: sqlite3.Connection) -> list[tuple[TerminalRecord, Extent]]:
    rows = db.execute(
        "SELECT record, variables, lines, text_bytes, recording_bytes, tail FROM terminals"
        " JOIN environments USING (terminal) LEFT JOIN extents USING (terminal)"
        " ORDER BY terminals.rowid"
    )
    terminals = []
    for fields, variables, lines, text_bytes, recording_bytes, tail in rows:
        record = from_fields(json.loads(fields) | {"inherited_env": json.loads(variables)})
        extent = Extent(
            lines=lines or 0,
            text_bytes=text_bytes or 0,
            recording_bytes=recording_bytes or 0,
            tail=(tail or b"").decode(),
            last_command=commands.latest(db, record.id),
        )
        terminals.append((record, extent))
    return sorted(terminals, key=lambda terminal: terminal[0].created)
