"""Reading a database away from the event loop."""

import asyncio
import sqlite3
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, nullcontext
from queue import LifoQueue
from typing import Concatenate, ParamSpec, TypeVar

from jupyter_pty.errors import PtyError
from jupyter_pty.history import faults
from jupyter_pty.history.blocks import DamagedBlockError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Readers:
    """Threads that run queries. Each query sees one state of the database from start to end."""

    def __init__(
        self, connections: list[sqlite3.Connection], shared: "threading.Lock | None" = None
    ) -> None:
        """A database in memory has one connection, which is the writer's: `shared` guards it."""
        self._threads, self._shared = len(connections), shared
        self._executor = ThreadPoolExecutor(self._threads, thread_name_prefix="history-reader")
        self._turns = asyncio.Semaphore(self._threads)
        self._pausing = asyncio.Lock()
        # The one that was used last has the pages that the next query is likely to want.
        self._idle: LifoQueue[sqlite3.Connection] = LifoQueue()
        for db in connections:
            self._idle.put(db)
        self.damage: str | None = None

    def run_blocking(
        self,
        query: Callable[Concatenate[sqlite3.Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        with self._shared or nullcontext():
            db = self._idle.get()
            try:
                db.execute("BEGIN")
                return query(db, *args, **kwargs)
            except sqlite3.DatabaseError as error:
                message = f"Cannot read the history: {error}. {faults.remedy(error)}"
                if faults.is_damage(error) or isinstance(error, DamagedBlockError):
                    self.damage = message
                raise PtyError("unavailable", message) from error
            finally:
                db.rollback()
                self._idle.put(db)

    async def run(
        self,
        query: Callable[Concatenate[sqlite3.Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        await self._turns.acquire()
        running = asyncio.get_running_loop().run_in_executor(
            self._executor, lambda: self.run_blocking(query, *args, **kwargs)
        )
        # The turn ends with the thread's work, even if the caller has gone by then.
        running.add_done_callback(lambda _: self._turns.release())
        return await asyncio.shield(running)

    @asynccontextmanager
    async def paused(self) -> AsyncIterator[None]:
        """Wait for the queries that are running, and hold back new ones."""
        async with self._pausing, AsyncExitStack() as turns:
            for _ in range(self._threads):
                await turns.enter_async_context(self._turns)
            yield

    def close(self) -> None:
        self._executor.shutdown()
        while self._shared is None and not self._idle.empty():
            self._idle.get().close()
