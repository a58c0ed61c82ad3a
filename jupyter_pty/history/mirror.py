"""A copy of the private terminals' database in another process, from which it outlives a crash.

The copy is numbered deposits: an image of the database, and each batch that was written after it.
"""

import asyncio
import marshal
import sqlite3
from contextlib import suppress
from typing import Protocol

from jupyter_pty.errors import PtyError
from jupyter_pty.history import opening
from jupyter_pty.history.batches import Batch
from jupyter_pty.history.blocks import Block, Stream
from jupyter_pty.history.writer import Writer

_SAVE_NUMBER = "INSERT OR REPLACE INTO counters VALUES ('deposit', ?)"
_MOST_SINCE_IMAGE = 16 << 20
_MARSHAL_VERSION = 4

Deposits = list[tuple[int, bytes]]


class Depository(Protocol):
    def deposit(self, number: int, data: bytes, *, replacing: bool = False) -> None:
        """With `replacing`, it takes the place of all up to that number."""


class Mirror:
    def __init__(self, writer: Writer, depository: Depository, number: int) -> None:
        self._writer, self._depository, self._number = writer, depository, number
        self._since_image = 0
        self._renewing: asyncio.Task[None] | None = None
        writer.on_closed = self._add

    async def renew(self) -> None:
        """Deposit an image in place of all before it, and so of whatever has been erased since."""
        self._writer.close_batch()
        number, self._since_image = self._number, 0
        with suppress(PtyError):
            self._depository.deposit(
                number, await self._writer.run(sqlite3.Connection.serialize), replacing=True
            )

    def finish(self, image: bytes) -> None:
        """The next host may have another schema, to which only an image can be migrated."""
        self._depository.deposit(self._number, image, replacing=True)

    def _add(self, batch: Batch) -> None:
        self._number += 1
        batch.rows[_SAVE_NUMBER, None, 0] = (self._number,)
        parts = [
            (terminal_id, int(part.stream), part.start, part.stop, part.packed_marks, part.data)
            for (terminal_id, _), parts in batch.output.items()
            for part in parts
        ]
        data = marshal.dumps((batch.rows, parts), _MARSHAL_VERSION)
        self._depository.deposit(self._number, data)
        self._since_image += len(data)
        if self._since_image > _MOST_SINCE_IMAGE and (not self._renewing or self._renewing.done()):
            self._renewing = asyncio.create_task(self.renew())


def restore(deposits: Deposits) -> sqlite3.Connection:
    has_image = bool(deposits) and deposits[0][1].startswith(b"SQLite")
    db, batch = opening.open_in_memory(deposits[0][1] if has_image else None), Batch()
    # An image may hold batches that were closed while it was being made.
    (last,) = db.execute("SELECT max(value) FROM counters WHERE name = 'deposit'").fetchone()
    for number, data in deposits[has_image:]:
        if number > (last or 0):
            rows, parts = marshal.loads(data)
            batch.extend(Batch(rows))
            for terminal_id, stream, *fields in parts:
                part = Block(Stream(stream), *fields)
                batch.output.setdefault((terminal_id, part.stream), []).append(part)
    batch.commit(db, {})
    return db
