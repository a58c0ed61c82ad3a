"""A file for what is late in being committed, from which the next host commits it after a crash.

A commit can wait for the disk, for pruning or for the interpreter for tenths of a second. The event
loop then appends what is queued to this file, which is never synced and so takes little time.

Batches are numbered, and the database has the number of the last one that it took. An entry is a
checksum, a length and, marshalled, the schema's version, a batch's number and what is new in it.
"""

import asyncio
import logging
import marshal
import os
import sqlite3
import struct
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any

from jupyter_pty.history import schema
from jupyter_pty.history.batches import Batch
from jupyter_pty.history.blocks import Block, Stream

log = logging.getLogger(__name__)

SAVE_NUMBER = "INSERT OR REPLACE INTO counters VALUES ('batch', ?)"
_LATE = 0.055
"""With the 15 ms for which a recorder keeps its last lines, this leaves a busy loop 30 of 100."""
_AGAIN = 0.02
_MOST_BYTES = 16 << 20
_HEADER = struct.Struct("<II")
_MARSHAL_VERSION = 4

Pending = Callable[[], dict[int, Batch]]


class Spill:
    def __init__(self, path: Path, lock: AbstractContextManager[Any], pending: Pending) -> None:
        """`pending` gives the uncommitted batches by number, oldest first. `lock` guards them."""
        self._path, self._lock, self._pending = path, lock, pending
        self._file: int | None = None
        try:
            self._file = os.open(path, os.O_CREAT | os.O_WRONLY | os.O_EXCL, 0o600)
        except OSError as error:  # A full disk must not keep the history closed.
            log.warning("A crash may take more than the last 100 ms of output: %s", error)
        self._size = 0
        self._kept: dict[int, Batch] = {}
        """As much of each batch as the file has."""
        self._is_watching = False

    def holds(self, number: int) -> bool:
        return number in self._kept

    def watch(self) -> None:
        """Something has been queued."""
        if not self._is_watching:
            with suppress(RuntimeError):  # With no event loop, there is no PTY that is being read.
                asyncio.get_running_loop().call_later(_LATE, self._look)
                self._is_watching = True

    def clear(self) -> None:
        with self._lock:
            if self._size and self._file is not None:
                with suppress(OSError):
                    os.ftruncate(self._file, 0)
            self._size, self._kept = 0, {}

    def close(self) -> None:
        with self._lock:
            self.clear()
            if self._file is not None:
                with suppress(OSError):  # That of a new database may have taken its place.
                    if os.path.samestat(os.fstat(self._file), self._path.stat()):
                        self._path.unlink()
                os.close(self._file)
                self._file = None

    def _look(self) -> None:
        with self._lock:
            pending = self._pending()
            self._kept = {number: kept for number, kept in self._kept.items() if number in pending}
            if not self._kept or self._size > _MOST_BYTES:
                self.clear()
            self._is_watching = bool(pending)
            if not pending:
                return
            now, wait = time.monotonic(), _LATE
            for number, batch in pending.items():
                if (left := batch.since + _LATE - now) <= 0:
                    self._keep(number, batch)
                wait = min(wait, left if left > 0 else _AGAIN)
        asyncio.get_running_loop().call_later(wait, self._look)

    def _keep(self, number: int, batch: Batch) -> None:
        kept = self._kept.get(number, Batch())
        self._kept[number] = batch.copy()
        rows = {key: row for key, row in batch.rows.items() if kept.rows.get(key) is not row}
        parts = [
            (key[0], int(part.stream), part.start, part.stop, part.packed_marks, part.data)
            for key, parts in batch.output.items()
            for part in parts[len(kept.output.get(key, ())) :]
        ]
        if self._file is not None and (rows or parts):
            content = marshal.dumps((len(schema.STEPS), number, rows, parts), _MARSHAL_VERSION)
            entry = _HEADER.pack(zlib.crc32(content), len(content)) + content
            start, self._size = self._size, self._size + len(entry)
            # After a failed write the file ends there, for a reader, until it is cleared.
            with suppress(OSError):
                os.pwrite(self._file, entry, start)


def recover(db: sqlite3.Connection, path: Path) -> int:
    """Commit what the last host left in the file, and give the number of the last batch."""
    data = b""
    with suppress(OSError):
        data = path.read_bytes()
    with suppress(OSError):
        path.unlink()  # First, so that nothing in it can crash one host after another.
    # A database with no number is new, and the file is that of one that was set aside.
    if (last := _last_number(db)) is None:
        return 0
    batch = Batch()
    for version, number, rows, parts in _entries(data):
        if version == len(schema.STEPS) and number > last:
            batch.extend(Batch(rows | {(SAVE_NUMBER, None, 0): (number,)}))
            for terminal_id, stream, *fields in parts:
                part = Block(Stream(stream), *fields)
                batch.output.setdefault((terminal_id, part.stream), []).append(part)
    try:
        if batch:
            batch.commit(db, {}, map)
    except Exception as error:  # The history itself is whole, and must open.
        db.rollback()
        log.error("The last host's latest output cannot be stored: %s", error)
    return _last_number(db) or 0


def _last_number(db: sqlite3.Connection) -> int | None:
    row = db.execute("SELECT value FROM counters WHERE name = 'batch'").fetchone()
    return int(row[0]) if row else None


def _entries(data: bytes) -> Iterator[Any]:
    """Up to the first that is not whole."""
    end = 0
    while (start := end + _HEADER.size) < len(data):
        checksum, length = _HEADER.unpack_from(data, end)
        content, end = data[start : start + length], start + length
        if not content or zlib.crc32(content) != checksum:
            return
        yield marshal.loads(content)
