"""The frames table: each sealed block's bytes, kept where deleting them leaves no copy.

SQLite can leave a copy of a row in the unused middle of a page when it rebalances a table. It never
does so with overflow pages, so a frame is padded until all of it lies in those.
"""

import sqlite3

# From SQLite's file format, for pages of 4,096 bytes.
_OVERFLOW_PAGE_BYTES = 4092
_LEAST_BYTES_IN_SHARED_PAGE = 489


def stored_bytes(frame: bytes) -> int:
    return _LEAST_BYTES_IN_SHARED_PAGE + len(frame) + -len(frame) % _OVERFLOW_PAGE_BYTES


def padding(frame: bytes) -> bytes:
    """What a row must hold just before a frame, which is its last column."""
    return bytes(stored_bytes(frame) - len(frame))


def save(db: sqlite3.Connection, block_id: int, frame: bytes) -> None:
    db.execute("INSERT OR REPLACE INTO frames VALUES (?, ?, ?)", (block_id, padding(frame), frame))
