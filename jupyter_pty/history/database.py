"""One database with the threads that serve it: the file, or the memory of private terminals."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from jupyter_pty.errors import PtyError
from jupyter_pty.history import erasure, opening
from jupyter_pty.history.budget import DiskBudget
from jupyter_pty.history.readers import Readers
from jupyter_pty.history.writer import Writer


@dataclass(frozen=True)
class Database:
    budget: DiskBudget
    writer: Writer
    readers: Readers
    searchers: Readers
    """Searches have threads of their own, so that a long one holds up no read."""

    @classmethod
    def on_disk(cls, db: sqlite3.Connection, path: Path, max_bytes: int) -> "Database":
        budget = DiskBudget(path, max_bytes)
        readers = Readers([opening.connect(path) for _ in range(2)])
        searchers = Readers([opening.connect_for_search(path) for _ in range(2)])
        return cls(budget, Writer(db, budget), readers, searchers)

    @classmethod
    def in_memory(cls, db: sqlite3.Connection, max_bytes: int) -> "Database":
        budget = DiskBudget(None, max_bytes)
        writer = Writer(db, budget)
        return cls(budget, writer, Readers([db], writer.using), Readers([db], writer.using))

    def close(self) -> None:
        """Commit what is queued and release the database."""
        self.searchers.close()
        self.readers.close()
        self.writer.close()

    def last_image(self) -> bytes:
        """Commit what is queued, write no more, and give the whole database."""
        self.writer.stop()
        return self.readers.run_blocking(sqlite3.Connection.serialize)

    async def settled(self) -> Readers:
        """The readers, once they can see all earlier writes."""
        with suppress(PtyError):
            await self.writer.flush()
        return self.readers

    @property
    def problems(self) -> list[str]:
        damage = self.readers.damage or self.searchers.damage
        return self.writer.problems + ([damage] if damage else [])

    async def delete_terminal(self, terminal_id: str) -> None:
        """Its record goes first, so that after a crash the rest is known to be a stray."""
        await self.writer.discard(terminal_id)
        await self.writer.run(partial(erasure.remove_rows, terminal_id=terminal_id))
        while await self.writer.run(
            lambda db: erasure.remove_newest_blocks(db, terminal_id, self.budget.step_bytes())
        ):
            pass
        await self.scrub()

    async def scrub(self) -> None:
        """Leave nothing in the file or its log of what has been removed or covered."""
        while await self.writer.run(erasure.regroup):
            pass
        await self.writer.run(erasure.scrub)
        await self.writer.run(self.budget.trim_reserve)
        async with self.searchers.paused(), self.readers.paused():
            await self.writer.run(erasure.empty_log)
