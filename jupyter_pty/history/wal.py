"""When the write-ahead log is folded into the file.

SQLite would do it inside whichever commit fills the log. Folding waits for the disk, and so does
the commit after it, so both are kept for the writer's thread.
"""

import sqlite3
from contextlib import suppress

from jupyter_pty.history import erasure

FOLD_BYTES = 4 << 20
_COMMIT_BYTES = 48 * 1024
_WORTH_CUTTING = 1 << 20


class WriteAheadLog:
    """Its size is estimated, since SQLite does not tell it short of folding it."""

    def __init__(self) -> None:
        self._unfolded = 0
        self._uncut = 0

    @property
    def takes_a_quick_commit(self) -> bool:
        return 0 < self._unfolded < FOLD_BYTES

    @property
    def is_worth_cutting(self) -> bool:
        return self._uncut > _WORTH_CUTTING

    def note_commit(self, output_bytes: int) -> None:
        size = _COMMIT_BYTES + output_bytes // 4
        self._unfolded += size
        self._uncut += size

    def note_job(self) -> None:
        self._unfolded, self._uncut = FOLD_BYTES, FOLD_BYTES

    def fold_if_full(self, db: sqlite3.Connection) -> None:
        if self._unfolded >= FOLD_BYTES:
            self._unfolded = 0
            # A full disk shows in the next commit that needs room.
            with suppress(sqlite3.OperationalError):
                db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def cut(self, db: sqlite3.Connection) -> None:
        """Give its room back, unless a query is still reading it."""
        self._unfolded = self._uncut = 0
        (timeout,) = db.execute("PRAGMA busy_timeout").fetchone()
        db.execute("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError):
            erasure.empty_log(db)
        db.execute(f"PRAGMA busy_timeout = {timeout}")
