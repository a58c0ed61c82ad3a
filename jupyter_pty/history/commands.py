"""The commands table, which holds only numbers, as a deleted row can leave a copy in the file.

A command's texts are in `command_texts`. `command_owners` gives each terminal its number.
"""

import json
import sqlite3
import zlib
from collections.abc import Collection
from contextlib import closing
from dataclasses import fields
from functools import cache
from itertools import islice
from typing import Any

from jupyter_pty.history import command_texts
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.models import Source
from jupyter_pty.system.folders import is_within

_FIELDS = [field.name for field in fields(CommandRecord)]
_COLUMNS = [name for name in _FIELDS if name not in ("terminal_id", *command_texts.FIELDS)]
OWNED = "commands JOIN command_owners USING (owner)"
_SELECT = (
    f"SELECT texts, terminal, {', '.join(_COLUMNS)}"
    f" FROM {OWNED} CROSS JOIN command_texts USING (page)"
)
_INSERT = (
    f"INSERT OR REPLACE INTO commands (owner, page, text_bytes, request, {', '.join(_COLUMNS)})"
    f" VALUES (?, ?, ?, ?{', ?' * len(_COLUMNS)})"
)

SAVE = "save command"
"""It is queued as a statement is, and `save` carries it out."""
SAVE_LAST_ID = "INSERT OR REPLACE INTO counters VALUES ('command', ?)"


def to_row(record: CommandRecord) -> tuple[object, ...]:
    values = vars(record)
    line = command_texts.to_line(record.id, [values[name] for name in command_texts.FIELDS])
    request = None if record.request_id is None else _checksum(record.request_id)
    return record.terminal_id, line, request, *(values[name] for name in _COLUMNS)


def _checksum(request_id: str) -> int:
    return zlib.crc32(request_id.encode(errors="surrogatepass"))


def save(db: sqlite3.Connection, row: tuple[Any, ...]) -> None:
    terminal_id, line, request, command_id, *rest = row
    if (owner := _owner(db, terminal_id)) is None:
        owner = db.execute("INSERT INTO command_owners VALUES (NULL, ?)", (terminal_id,)).lastrowid
        assert owner is not None
    page = command_texts.save(db, owner, command_id, line)
    db.execute(_INSERT, (owner, page, len(line), request, command_id, *rest))


def _owner(db: sqlite3.Connection, terminal_id: str) -> int | None:
    query = "SELECT owner FROM command_owners WHERE terminal = ?"
    row = db.execute(query, (terminal_id,)).fetchone()
    return int(row[0]) if row else None


def remove(db: sqlite3.Connection, command_ids: Collection[int]) -> None:
    command_texts.remove(db, command_ids)
    db.executemany("DELETE FROM commands WHERE id = ?", zip(command_ids))


def remove_all(db: sqlite3.Connection, terminal_id: str) -> None:
    owner = _owner(db, terminal_id)
    db.execute("DELETE FROM command_texts WHERE owner = ?", (owner,))
    db.execute("DELETE FROM commands WHERE owner = ?", (owner,))


def _from_row(row: tuple[Any, ...]) -> CommandRecord:
    page, terminal_id, *numbers = row
    values = dict(zip(_COLUMNS, numbers, strict=True))
    values.update(zip(command_texts.FIELDS, command_texts.find(page, values["id"]), strict=True))
    record = CommandRecord(terminal_id=terminal_id, **values)
    record.unterminated = bool(record.unterminated)
    return record


def _all(db: sqlite3.Connection, clauses: str, *values: object) -> list[CommandRecord]:
    return [_from_row(row) for row in db.execute(f"{_SELECT} WHERE {clauses}", values)]


def _first(db: sqlite3.Connection, clauses: str, *values: object) -> CommandRecord | None:
    return next(iter(_all(db, f"{clauses} LIMIT 1", *values)), None)


def by_id(db: sqlite3.Connection, command_id: int) -> CommandRecord | None:
    return _first(db, "id = ?", command_id) if command_id.bit_length() < 64 else None


def by_request(db: sqlite3.Connection, terminal_id: str, request_id: str) -> list[CommandRecord]:
    clauses = "terminal = ? AND request = ? ORDER BY id DESC"
    alike = _all(db, clauses, terminal_id, _checksum(request_id))
    return [record for record in alike if record.request_id == request_id]


def at_line(db: sqlite3.Connection, terminal_id: str, line: int) -> CommandRecord | None:
    clauses = "terminal = ? AND echo_line <= ? ORDER BY echo_line DESC, id DESC"
    record = _first(db, clauses, terminal_id, line)
    return record if record and (record.last_line is None or line <= record.last_line) else None


def latest(db: sqlite3.Connection, terminal_id: str) -> CommandRecord | None:
    return _first(db, "terminal = ? ORDER BY id DESC", terminal_id)


def between(db: sqlite3.Connection, terminal_id: str, after: int, last: int) -> list[CommandRecord]:
    return _all(db, "terminal = ? AND id > ? AND id <= ? ORDER BY id", terminal_id, after, last)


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
    }
    used = {clause: value for clause, value in filters.items() if value is not None}
    wanted = (query or "").casefold()

    @cache
    def matching(page: int) -> set[int]:
        return {
            command_id
            for command_id, command, _, _, ran_in, *_ in command_texts.read(db, page)
            if wanted in command.casefold() and (not cwd or is_within(ran_in, cwd))
        }

    places = f"SELECT id, page FROM {OWNED} WHERE {' AND '.join(used) or 1} ORDER BY id DESC"
    with closing(db.execute(places, list(used.values()))) as rows:
        ids = list(islice((key for key, page in rows if key in matching(page)), limit))
    return _all(db, "id IN (SELECT value FROM json_each(?)) ORDER BY id DESC", json.dumps(ids))
