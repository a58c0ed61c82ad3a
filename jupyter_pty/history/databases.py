"""Which database has which terminal."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from jupyter_pty.errors import PtyError
from jupyter_pty.history import erasure, mirror, opening
from jupyter_pty.history.database import Database
from jupyter_pty.history.write_queue import EAGER_BYTES
from jupyter_pty.system.files import is_still_at

log = logging.getLogger(__name__)

PRIVATE_BYTES = 16_000_000


class Databases:
    """Private terminals share a database in memory, which is made when the first one starts."""

    def __init__(self, path: Path, max_bytes: int) -> None:
        self.path, self._max_bytes = path, max_bytes
        self.before_commit: Callable[[], None] = lambda: None
        self.disk = self._open()
        self.memory: Database | None = None
        self._depository: mirror.Depository | None = None
        self._mirror: mirror.Mirror | None = None
        # An id stays after its terminal is deleted, so that a late write cannot reach the disk.
        self._private: set[str] = set()

    def _open(self) -> Database:
        db = opening.open_for_writing(self.path)
        self._opened = self.path.stat()
        database = Database.on_disk(db, self.path, self._max_bytes)
        database.writer.before_closing = lambda: self.before_commit()
        return database

    def _open_in_memory(self, deposits: mirror.Deposits) -> Database:
        database = Database.in_memory(mirror.restore(deposits), PRIVATE_BYTES)
        database.writer.before_closing = lambda: self.before_commit()
        if self._depository is not None:
            number = deposits[-1][0] if deposits else 0
            self._mirror = mirror.Mirror(database.writer, self._depository, number)
        return database

    @property
    def is_removed(self) -> bool:
        """The open file has lost its name. It takes writes, but no next host would find it."""
        return not self.disk.writer.damage and not is_still_at(self.path, self._opened)

    def _put_back(self) -> None:
        draft = self.path.with_suffix(".draft")
        self.disk.writer.stop()
        try:
            # SQLite would apply our log to whichever file it next finds beside it.
            Path(f"{self.path}-wal").unlink(missing_ok=True)
            self.disk.readers.run_blocking(opening.copy, draft)
            opening.set_aside(self.path, "replaced")
            draft.rename(self.path)
        except (OSError, PtyError) as error:
            log.error("The history was removed, and cannot be put back: %s", error)
            with suppress(OSError):
                draft.unlink()

    def require_memory(self) -> Database:
        self.memory = self.memory or self._open_in_memory([])
        return self.memory

    def keep_private(self, terminal_id: str) -> None:
        self.require_memory()
        self._private.add(terminal_id)

    def mirror_in(self, depository: mirror.Depository, deposits: mirror.Deposits) -> None:
        """Go on from the last host's database in memory, before any private terminal starts."""
        self._depository = depository
        if deposits:
            self.memory = self._open_in_memory(deposits)
            self._private.update(self.memory.readers.run_blocking(_terminal_ids))

    async def renew_mirror(self, changed: Database | None) -> None:
        if self._mirror is not None and changed is self.memory:
            await self._mirror.renew()

    def of(self, terminal_id: str | None) -> Database:
        return self.memory if self.memory and terminal_id in self._private else self.disk

    def holding(self, terminal_id: str | None = None) -> list[Database]:
        """A terminal's own, or with no terminal all of them."""
        if terminal_id is not None or self.memory is None:
            return [self.of(terminal_id)]
        return [self.disk, self.memory]

    async def flush(self) -> None:
        if self.memory is not None:
            # A closed batch is in the mirror, so memory is waited for only to hold a flood back.
            self.memory.writer.close_batch()
            if self.memory.writer.backlog >= EAGER_BYTES:
                await self.memory.writer.flush()
        await self.disk.writer.flush()

    def replace_damaged(self) -> "asyncio.Future[None]":
        """Start another file. The result is done once the damaged one is closed."""
        damaged = self.disk
        try:
            opening.set_aside(self.path, close=damaged.close)
        except OSError as error:
            raise PtyError("unavailable", f"Cannot move {self.path} aside: {error}") from error
        self.disk = self._open()
        self.disk.writer.take_over(damaged.writer)
        return asyncio.get_running_loop().run_in_executor(None, damaged.close)

    def close(self) -> None:
        for database in self.holding():
            database.close()

    def hand_over(self) -> None:
        """The file comes first, as it matters most."""
        if self.is_removed:
            self._put_back()
        self.disk.close()
        if self.memory is not None and self._mirror is not None:
            with closing(self.memory):
                self._mirror.finish(self.memory.last_image())


def _terminal_ids(db: sqlite3.Connection) -> list[str]:
    return [key for (key,) in db.execute("SELECT terminal FROM terminals")] + erasure.strays(db)
