"""The step that takes the texts out of the commands table.

It shares no code with `commands.py`, since a released step must not change when that does.
"""

import json
import sqlite3
import zlib

from jupyter_pty.history import frames

_TABLES = """
ALTER TABLE commands RENAME TO old_commands;
DROP INDEX commands_by_line;
DROP INDEX commands_by_request;

CREATE TABLE command_owners (owner INTEGER PRIMARY KEY, terminal TEXT NOT NULL UNIQUE);
INSERT INTO command_owners (terminal) SELECT DISTINCT terminal FROM old_commands;

CREATE TABLE command_texts (
    page INTEGER PRIMARY KEY,
    owner INTEGER NOT NULL,
    padding BLOB NOT NULL,
    texts BLOB NOT NULL
);
CREATE INDEX command_texts_by_owner ON command_texts (owner);

CREATE TABLE commands (
    id INTEGER PRIMARY KEY,
    owner INTEGER NOT NULL,
    page INTEGER NOT NULL,
    text_bytes INTEGER NOT NULL,
    request INTEGER,
    source TEXT NOT NULL,
    started REAL NOT NULL,
    duration REAL,
    exit_code INTEGER,
    echo_line INTEGER NOT NULL,
    first_line INTEGER NOT NULL,
    last_line INTEGER,
    unterminated INTEGER NOT NULL,
    first_byte INTEGER NOT NULL,
    end_byte INTEGER
);
CREATE INDEX commands_by_owner ON commands (owner);
CREATE INDEX commands_by_line ON commands (owner, echo_line);
CREATE INDEX commands_by_request ON commands (owner, request) WHERE request IS NOT NULL
"""
_COPY = """
INSERT INTO commands SELECT id, ?, ?, ?, ?, source, started, duration, exit_code, echo_line,
first_line, last_line, unterminated, first_byte, end_byte FROM old_commands WHERE id = ?
"""
_TEXTS = """
SELECT owner, id, command, client, request_id, cwd, end_cwd, NULL
FROM old_commands JOIN command_owners USING (terminal) ORDER BY id
"""
_FULL_BYTES = 3800


def part_commands(db: sqlite3.Connection) -> None:
    for statement in _TABLES.split(";"):
        db.execute(statement)
    filling: dict[int, tuple[int, bytes]] = {}
    """Each owner's last page, and its number."""
    pages = 0
    for owner, command_id, *stored in db.execute(_TEXTS):
        texts = [None if text is None else text.decode(errors="surrogatepass") for text in stored]
        line = b"\n" + json.dumps([command_id, *texts], separators=(",", ":")).encode()
        number, page = filling.get(owner, (0, b""))
        if not page or len(page) + len(line) > _FULL_BYTES:
            _store(db, owner, number, page)
            pages += 1
            number, page = pages, b""
        filling[owner] = number, page + line
        request = None if stored[2] is None else zlib.crc32(stored[2])
        db.execute(_COPY, (owner, number, len(line), request, command_id))
    for owner, (number, page) in filling.items():
        _store(db, owner, number, page)
    db.execute("DROP TABLE old_commands")


def _store(db: sqlite3.Connection, owner: int, number: int, page: bytes) -> None:
    if page:
        row = (number, owner, frames.padding(page), page)
        db.execute("INSERT INTO command_texts VALUES (?, ?, ?, ?)", row)
