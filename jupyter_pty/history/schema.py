"""The tables, as the steps that build them. `PRAGMA user_version` counts the steps taken.

A released step never changes: add another. A table with a `terminal` column is erased with its
terminal, with no further code.
"""

import sqlite3
from collections.abc import Callable

from jupyter_pty.history import version_2

APPLICATION_ID = int.from_bytes(b"jpty")

VERSION_1 = f"""
PRAGMA application_id = {APPLICATION_ID};

CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE terminals (terminal TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE environments (terminal TEXT PRIMARY KEY, variables TEXT NOT NULL);
CREATE TABLE extents (
    terminal TEXT PRIMARY KEY,
    lines INTEGER NOT NULL,
    text_bytes INTEGER NOT NULL,
    recording_bytes INTEGER NOT NULL,
    last_time INTEGER NOT NULL,
    tail_marks BLOB NOT NULL,
    tail BLOB NOT NULL
);

CREATE TABLE commands (
    id INTEGER PRIMARY KEY,
    terminal TEXT NOT NULL,
    source TEXT NOT NULL,
    started REAL NOT NULL,
    duration REAL,
    exit_code INTEGER,
    echo_line INTEGER NOT NULL,
    first_line INTEGER NOT NULL,
    last_line INTEGER,
    unterminated INTEGER NOT NULL,
    first_byte INTEGER NOT NULL,
    end_byte INTEGER,
    client BLOB,
    request_id BLOB,
    cwd BLOB NOT NULL,
    end_cwd BLOB,
    command BLOB NOT NULL
);
CREATE INDEX commands_by_terminal ON commands (terminal);
CREATE INDEX commands_by_line ON commands (terminal, echo_line);
CREATE INDEX commands_by_request ON commands (terminal, request_id) WHERE request_id IS NOT NULL;

CREATE TABLE checkpoints (id TEXT PRIMARY KEY, terminal TEXT NOT NULL, record TEXT NOT NULL);
CREATE INDEX checkpoints_by_terminal ON checkpoints (terminal);

CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    terminal TEXT,
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    record TEXT NOT NULL
);

CREATE TABLE documents (name TEXT PRIMARY KEY, document TEXT NOT NULL);

CREATE TABLE staged (
    id INTEGER PRIMARY KEY,
    terminal TEXT NOT NULL,
    stream INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    marks BLOB NOT NULL,
    data BLOB NOT NULL
);
CREATE INDEX staged_by_stream ON staged (terminal, stream);

CREATE TABLE blocks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    terminal TEXT NOT NULL,
    stream INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    reach INTEGER NOT NULL,
    last_time INTEGER NOT NULL,
    stored_bytes INTEGER NOT NULL,
    base_start INTEGER NOT NULL,
    base_stop INTEGER NOT NULL
);
CREATE INDEX blocks_by_position ON blocks (terminal, stream, stop);
CREATE INDEX blocks_by_reach ON blocks (terminal, stream, reach);
CREATE INDEX blocks_by_time ON blocks (stream, last_time, terminal, stop);
CREATE TABLE frames (block INTEGER PRIMARY KEY, padding BLOB NOT NULL, frame BLOB NOT NULL);

CREATE TABLE bitmaps (block INTEGER PRIMARY KEY, bits BLOB NOT NULL);
CREATE TABLE bitmap_groups (id INTEGER PRIMARY KEY, blocks BLOB NOT NULL);
CREATE TABLE stripes (id INTEGER PRIMARY KEY, bits BLOB NOT NULL);
"""


def _create_tables(db: sqlite3.Connection) -> None:
    # executescript() would commit the step's transaction.
    for statement in VERSION_1.split(";"):
        db.execute(statement)


STEPS: list[Callable[[sqlite3.Connection], None]] = [_create_tables, version_2.part_commands]


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """Take the missing steps. One that fails leaves the file at the version before it."""
    for version in range(version_of(db), len(STEPS)):
        with db:
            db.execute("BEGIN IMMEDIATE")
            STEPS[version](db)
            db.execute(f"PRAGMA user_version = {version + 1}")
