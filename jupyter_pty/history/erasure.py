"""Removing history so that nothing of it stays in the file or its log. All run on the writer."""

import sqlite3

from jupyter_pty.history import index

# Other terminals' output is committed between steps of this size.
STEP_BLOCKS = 256


def block_ids(db: sqlite3.Connection, terminal_id: str) -> list[int]:
    rows = db.execute("SELECT id FROM blocks WHERE terminal = ? ORDER BY id", (terminal_id,))
    return [block_id for (block_id,) in rows]


def remove_blocks(db: sqlite3.Connection, ids: list[int]) -> None:
    """Lines and offsets keep their numbers: readers take the missing blocks for a gap."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        index.remove(db, ids)
        db.executemany("DELETE FROM frames WHERE block = ?", [(block,) for block in ids])
        db.executemany("DELETE FROM blocks WHERE id = ?", [(block,) for block in ids])
    _shrink(db)


def remove_rows(db: sqlite3.Connection, terminal_id: str) -> None:
    """Remove the terminal from every table that has a `terminal` column."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        tables = db.execute(
            "SELECT item.name FROM sqlite_master AS item, pragma_table_info(item.name) AS info"
            " WHERE item.type = 'table' AND info.name = 'terminal'"
        ).fetchall()
        for (table,) in tables:
            db.execute(f"DELETE FROM {table} WHERE terminal = ?", (terminal_id,))
    _shrink(db)


def _shrink(db: sqlite3.Connection) -> None:
    # execute() would stop after the first page.
    db.executescript("PRAGMA incremental_vacuum")


def empty_log(db: sqlite3.Connection) -> None:
    """Overwrite the file's old pages and cut the WAL to nothing. It waits for readers."""
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("a reader kept the log from being emptied")
