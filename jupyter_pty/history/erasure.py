"""Removing or replacing history so that nothing of it stays in the file or its log.

`secure_delete` zeroes deleted rows and freed pages. It misses the copy that a row can leave in
the unused middle of a page when SQLite rebalances a table, so the small tables are written afresh.
Output and commands would take too long: `frames` and `command_texts` keep them where none is left.
"""

import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from jupyter_pty.history import commands, frames, index, streams
from jupyter_pty.history.blocks import Block, DamagedBlockError, Stream

# Other terminals' output is committed between steps of this size.
STEP_BLOCKS = 256


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    # Or the pages that a step of an erasure cuts off would first be written to the log.
    db.execute("PRAGMA cache_spill = 8192")
    try:
        with db:
            db.execute("BEGIN IMMEDIATE")
            yield
    finally:
        db.execute("PRAGMA cache_spill = 1")  # As soon as the cache is full.


def remove_newest_blocks(db: sqlite3.Connection, terminal_id: str, most_bytes: int) -> bool:
    """One step of deleting a terminal, and whether it found any blocks.

    The newest lie at the end of the file, which can then be cut off with no page moved.
    """
    with transaction(db):
        # Any recording that is left is not read again, so it need not be parted from its base.
        rows = db.execute(
            "SELECT id, stored_bytes FROM blocks WHERE terminal = ? ORDER BY id DESC LIMIT ?",
            (terminal_id, 2 * STEP_BLOCKS),
        )
        ids = first_that_hold(rows.fetchall(), most_bytes)
        _drop(db, ids)
    return bool(ids)


def first_that_hold(blocks: Iterable[tuple[int, int]], wanted: int) -> list[int]:
    """Given ids and sizes, as many ids as it takes to reach a size."""
    ids = []
    for block_id, size in blocks:
        ids.append(block_id)
        if (wanted := wanted - size) <= 0:
            break
    return ids


def remove_blocks(db: sqlite3.Connection, ids: Collection[int]) -> None:
    """Lines and offsets keep their numbers: readers take the missing blocks for a gap."""
    with transaction(db):
        _drop(db, [*ids, *_part_dependants(db, ids)])


def replace_blocks(db: sqlite3.Connection, blocks: dict[int, Block]) -> None:
    """Give blocks other bytes of the same length."""
    with transaction(db):
        damaged = _part_dependants(db, blocks)
        texts = {key: block for key, block in blocks.items() if block.stream is Stream.TRANSCRIPT}
        index.remove(db, texts)
        for block_id, block in blocks.items():
            _store_alone(db, block_id, block)
        for block_id, block in texts.items():
            index.add(db, block_id, block.data)
        _drop(db, damaged)


def _part_dependants(db: sqlite3.Connection, ids: Collection[int]) -> list[int]:
    """Make recording blocks that need these as a base do without. Returns the unreadable ones."""
    spans: dict[str, list[range]] = {}
    for block_id in ids:
        terminal_id, stream, start, stop = db.execute(
            "SELECT terminal, stream, start, stop FROM blocks WHERE id = ?", (block_id,)
        ).fetchone()
        if stream == Stream.TRANSCRIPT:
            spans.setdefault(terminal_id, []).append(range(start, stop))
    damaged, leaving = [], set(ids)
    for terminal_id, lines in spans.items():
        for block_id, start, stop in db.execute(
            "SELECT id, base_start, base_stop FROM blocks"
            " WHERE terminal = ? AND stream = ? AND base_start < ? AND base_stop > ?",
            (
                terminal_id,
                Stream.RECORDING,
                max(s.stop for s in lines),
                min(s.start for s in lines),
            ),
        ).fetchall():
            if block_id not in leaving and any(start < s.stop and s.start < stop for s in lines):
                try:
                    _store_alone(db, block_id, streams.sealed_block(db, block_id))
                except DamagedBlockError:
                    damaged.append(block_id)
    return damaged


def _store_alone(db: sqlite3.Connection, block_id: int, block: Block) -> None:
    frame = block.compress()
    frames.save(db, block_id, frame)
    size = frames.stored_bytes(frame) + index.BITS // 8 * (block.stream is Stream.TRANSCRIPT)
    db.execute(
        "UPDATE blocks SET base_start = 0, base_stop = 0, stored_bytes = ? WHERE id = ?",
        (size, block_id),
    )


def _drop(db: sqlite3.Connection, ids: list[int]) -> None:
    """The last step of a transaction, whose commit overwrites or cuts off every free page."""
    db.execute("PRAGMA secure_delete = FAST")
    try:
        index.remove(db, ids)
        db.executemany("DELETE FROM frames WHERE block = ?", [(block,) for block in ids])
        db.executemany("DELETE FROM blocks WHERE id = ?", [(block,) for block in ids])
    finally:
        db.execute("PRAGMA secure_delete = ON")


def regroup(db: sqlite3.Connection, tolerated: float = 0) -> bool:
    """One step of ridding the index of removed blocks, and whether there was one to take."""
    with transaction(db):
        return index.regroup(db, tolerated)


def remove_rows(db: sqlite3.Connection, terminal_id: str) -> None:
    """Remove its commands, and its rows in every table with a `terminal` column but `blocks`."""
    with transaction(db):
        commands.remove_all(db, terminal_id)
        for table in _tables_of_terminals(db):
            if table != "blocks":
                db.execute(f"DELETE FROM {table} WHERE terminal = ?", (terminal_id,))


def scrub(db: sqlite3.Connection) -> None:
    """Leave no copy of a row that was deleted or changed."""
    with transaction(db):
        for table in (*_tables_of_terminals(db), "bitmaps"):
            db.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
            db.execute(f"DELETE FROM {table}")
            db.execute(f"INSERT INTO {table} SELECT * FROM kept")
            db.execute("DROP TABLE kept")


def _tables_of_terminals(db: sqlite3.Connection) -> list[str]:
    rows = db.execute(
        "SELECT item.name FROM sqlite_master AS item, pragma_table_info(item.name) AS info"
        " WHERE item.type = 'table' AND info.name = 'terminal'"
    )
    return [table for (table,) in rows]


def strays(db: sqlite3.Connection) -> list[str]:
    """Terminals that have history and no record: a crash cut their import or deletion short."""
    rows = db.execute(
        "SELECT terminal FROM blocks UNION SELECT terminal FROM extents"
        " UNION SELECT terminal FROM command_owners UNION SELECT terminal FROM checkpoints"
        " EXCEPT SELECT terminal FROM terminals"
    )
    return [terminal_id for (terminal_id,) in rows]


def empty_log(db: sqlite3.Connection) -> None:
    """Overwrite the file's old pages and cut the WAL to nothing. It waits for readers."""
    if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("a reader kept the log from being emptied")
