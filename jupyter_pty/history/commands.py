"""The commands table."""

import json
import sqlite3
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.models import Source

_FIELDS = [field.name for field in fields(CommandRecord)]
# These are stored as bytes, since SQLite's text cannot hold a lone surrogate from a path.
_FREE_TEXT = {"command", "client", "request_id", "cwd", "end_cwd"}
_COLUMNS = ", ".join("terminal" if name == "terminal_id" else name for name in _FIELDS)

SAVE = f"INSERT OR REPLACE INTO commands ({_COLUMNS}) VALUES ({', '.join('?' * len(_FIELDS))})"
SAVE_LAST_ID = "INSERT OR REPLACE INTO counters VALUES ('command', ?)"


def _encode(text: str | None) -> bytes | None:
    return None if text is None else text.encode(errors="surrogatepass")


def _decode(data: bytes) -> str:
    return data.decode(errors="surrogatepass")


def to_row(record: CommandRecord) -> tuple[object, ...]:
    values = vars(record)
    return tuple(_encode(values[name]) if name in _FREE_TEXT else values[name] for name in _FIELDS)


def _from_row(row: tuple[Any, ...]) -> CommandRecord:
    values: list[Any] = [_decode(value) if isinstance(value, bytes) else value for value in row]
    record = CommandRecord(**dict(zip(_FIELDS, values, strict=True)))
    record.unterminated = bool(record.unterminated)
    return record


def _first(db: sqlite3.Connection, clauses: str, *values: object) -> CommandRecord | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM commands WHERE {clauses} LIMIT 1", values).fetchone()
    return _from_row(row) if row else None


def by_id(db: sqlite3.Connection, command_id: int) -> CommandRecord | None:
    return _first(db, "id = ?", command_id) if command_id.bit_length() < 64 else None


def by_request(db: sqlite3.Connection, terminal_id: str, request_id: str) -> CommandRecord | None:
    clauses = "terminal = ? AND request_id = ? ORDER BY id DESC"
    return _first(db, clauses, terminal_id, _encode(request_id))


def request_ids(db: sqlite3.Connection, terminal_id: str) -> list[str]:
    query = "SELECT request_id FROM commands WHERE terminal = ? AND request_id IS NOT NULL"
    return [_decode(request_id) for (request_id,) in db.execute(query, (terminal_id,))]


def at_line(db: sqlite3.Connection, terminal_id: str, line: int) -> CommandRecord | None:
    clauses = "terminal = ? AND echo_line <= ? ORDER BY echo_line DESC, id DESC"
    record = _first(db, clauses, terminal_id, line)
    return record if record and (record.last_line is None or line <= record.last_line) else None


def latest(db: sqlite3.Connection, terminal_id: str) -> CommandRecord | None:
    return _first(db, "terminal = ? ORDER BY id DESC", terminal_id)


def between(db: sqlite3.Connection, terminal_id: str, after: int, last: int) -> list[CommandRecord]:
    clauses = "terminal = ? AND id > ? AND id <= ? ORDER BY id"
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM commands WHERE {clauses}", (terminal_id, after, last)
    )
    return [_from_row(row) for row in rows]


def count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM commands").fetchone()[0])


def last_id(db: sqlite3.Connection) -> int:
    row = db.execute("SELECT value FROM counters WHERE name = 'command'").fetchone()
    return int(row[0]) if row else 0


def select(
    db: sqlite3.Connection,
    terminal_id: str | None,
    query: str | None,
    failed: bool | None,
    source: Source | None,
    cwd: str | None,
    limit: int,
    hidden: Collection[str],
) -> list[CommandRecord]:
    filters = {
        "terminal = ?": terminal_id,
        "(exit_code != 0) = ?": failed,
        "source = ?": source,
        "terminal NOT IN (SELECT value FROM json_each(?))": json.dumps(list(hidden))
        if hidden
        else None,
        "instr(CAST(cwd || '/' AS BLOB), ?) = 1": _encode(cwd.rstrip("/") + "/") if cwd else None,
    }
    used = {clause: value for clause, value in filters.items() if value is not None}
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM commands WHERE {' AND '.join(used) or 1} ORDER BY id DESC",
        list(used.values()),
    )
    # SQLite ignores case only in ASCII.
    wanted, command = (query or "").casefold(), _FIELDS.index("command")
    found: list[CommandRecord] = []
    while len(found) < limit and (row := rows.fetchone()):
        if wanted in _decode(row[command]).casefold():
            found.append(_from_row(row))
    rows.close()
    return found
