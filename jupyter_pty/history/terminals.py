"""The terminals table. A record is JSON, so a new field with a default needs no migration."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

from jupyter_pty.history import commands
from jupyter_pty.history.encoding import as_json
from jupyter_pty.history.records import Bookmark, CommandRecord, TerminalRecord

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
    return as_json(fields)


def from_fields(fields: dict[str, Any]) -> TerminalRecord:
    """Version 0.1 kept some of them in one untyped field, `resume`."""
    if (old := fields.pop("resume", None)) is not None:
        moved = ("own", "default_shell", "path_first", "unset", "arrival", "owner", "watches")
        fields |= {name: old[name] for name in moved if name in old}
        fields["held_import"] = old.get("import")
        if "live" in old:
            fields["process"] = {"version_0_1": old["live"], "screen": old.get("screen")}
    fields["bookmarks"] = {name: Bookmark(**m) for name, m in fields.get("bookmarks", {}).items()}
    return TerminalRecord(**fields)


def creation_times(db: sqlite3.Connection) -> list[tuple[float, str]]:
    """Each with its terminal's id."""
    rows = db.execute(
        "SELECT record, terminal FROM terminals JOIN environments USING (terminal)"
        " ORDER BY terminals.rowid"
    )
    return [(json.loads(fields)["created"], terminal_id) for fields, terminal_id in rows]


def load(db: sqlite3.Connection, terminal_id: str) -> tuple[TerminalRecord, Extent]:
    fields, variables, lines, text_bytes, recording_bytes, tail = db.execute(
        "SELECT record, variables, lines, text_bytes, recording_bytes, tail FROM terminals"
        " JOIN environments USING (terminal) LEFT JOIN extents USING (terminal) WHERE terminal = ?",
        (terminal_id,),
    ).fetchone()
    record = from_fields(json.loads(fields) | {"inherited_env": json.loads(variables)})
    return record, Extent(
        lines=lines or 0,
        text_bytes=text_bytes or 0,
        recording_bytes=recording_bytes or 0,
        tail=(tail or b"").decode(),
        last_command=commands.latest(db, terminal_id),
    )
