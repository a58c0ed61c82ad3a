"""Removing history so that nothing of it stays in the file or its log.

`secure_delete` zeroes deleted rows and freed pages. It misses the copy that a row can leave in
the unused middle of a page when SQLite rebalances a table. So the small tables are written
afresh, and frames, which are too many for that, are kept out of pages that rows share.
"""

import sqlite3

from jupyter_pty.history import index

# Other terminals' output is committed between steps of these sizes.
STEP_BLOCKS = 128
STEP_PAGES = 2048

# From SQLite's file format, for pages of 4,096 bytes.
_OVERFLOW_PAGE_BYTES = 4092
_LEAST_BYTES_IN_SHARED_PAGE = 489


def padding_for(frame: bytes) -> bytes:
    """Zeros to go before a frame in its row, so that all of it lies in overflow pages."""
    return bytes(_LEAST_BYTES_IN_SHARED_PAGE + -len(frame) % _OVERFLOW_PAGE_BYTES)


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
            _write_afresh(db, table)
        _write_afresh(db, "bitmaps")


def _write_afresh(db: sqlite3.Connection, table: str) -> None:
    db.execute(f"CREATE TABLE kept AS SELECT * FROM {table}")
    db.execute(f"DELETE FROM {table}")
    db.execute(f"INSERT INTO {table} SELECT * FROM kept")
    db.execute("DROP TABLE kept")


def free_pages(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA freelist_count").fetchone()[0])


def shrink(db: sqlite3.Connection) -> None:
    # execute() would stop after the first page.
    db.executescript(f"PRAGMA incremental_vacuum({STEP_PAGES})")


def empty_log(db: sqlite3.Connection) -> None:
    """Overwrite the file's old pages and cut the WAL to nothing. It waits for readers."""
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("a reader kept the log from being emptied")
