"""Opening the file, and reading it away from the event loop."""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Concatenate, ParamSpec, TypeVar

from jupyter_pty.errors import PtyError
from jupyter_pty.history import erasure, schema

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

SET_ASIDE = "Move it aside, and a new history will be started."


def connect(path: Path) -> sqlite3.Connection:
    # unix-excl keeps the WAL's index in this process and locks all others out, so it suits NFS.
    uri = f"{path.absolute().as_uri()}?vfs=unix-excl&mode=rw"
    db = sqlite3.connect(uri, uri=True, timeout=2, isolation_level=None, check_same_thread=False)
    db.execute("PRAGMA temp_store = MEMORY")
    return db


def open_for_writing(path: Path) -> sqlite3.Connection:
    """Create the file or bring it up to date. One that is not ours to change is left as it is."""
    db = None
    try:
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
        db = connect(path)
        _check_ours(db, path)
        if schema.version_of(db) == 0:
            db.execute("PRAGMA page_size = 4096")
            db.execute("PRAGMA auto_vacuum = INCREMENTAL")
        db.execute("PRAGMA journal_mode = WAL")
        # A commit then survives a crash of the host without waiting for the disk.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")
        db.execute(f"PRAGMA journal_size_limit = {8 << 20}")
        schema.migrate(db)
        # A crash may have cut an erasure short. A full disk must not keep the history closed.
        with suppress(sqlite3.OperationalError):
            erasure.empty_log(db)
    except BaseException as error:
        if db is not None:
            db.close()
        if isinstance(error, sqlite3.Error | OSError):
            message = f"Cannot open the history {path}: {error}. {_remedy(error)}"
            raise PtyError("unavailable", message) from error
        raise
    return db


def _check_ours(db: sqlite3.Connection, path: Path) -> None:
    version, known = schema.version_of(db), len(schema.STEPS)
    if version == 0:
        has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchone()
        # SQLite takes a file of one byte for an empty one.
        ours = not has_tables and path.stat().st_size != 1
    else:
        ours = db.execute("PRAGMA application_id").fetchone()[0] == schema.APPLICATION_ID
    if not ours:
        raise PtyError("unavailable", f"{path} is not a jupyter-pty history. {SET_ASIDE}")
    if version > known:
        raise PtyError(
            "unavailable",
            f"The history {path} has schema version {version}, and this jupyter-pty reads up to "
            f"{known}. Upgrade jupyter-pty, or set JUPYTER_PTY_DIR to another folder.",
        )


def _remedy(error: Exception) -> str:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_NOTADB | sqlite3.SQLITE_CORRUPT:
            return SET_ASIDE
        case sqlite3.SQLITE_BUSY:
            return "Stop the host that has it open, or set JUPYTER_PTY_DIR to another folder."
        case _:
            return "Check that its folder is writable and that the disk has room."


class Readers:
    """Threads that run queries. Each query sees one state of the file from start to end."""

    def __init__(self, path: Path, threads: int) -> None:
        self._threads = threads
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix="history-reader")
        self._turns = asyncio.Semaphore(threads)
        self._pausing = asyncio.Lock()
        self._idle: SimpleQueue[sqlite3.Connection] = SimpleQueue()
        for _ in range(threads):
            self._idle.put(connect(path))

    def run_blocking(
        self,
        query: Callable[Concatenate[sqlite3.Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        db = self._idle.get()
        try:
            db.execute("BEGIN")
            return query(db, *args, **kwargs)
        except sqlite3.DatabaseError as error:
            message = f"Cannot read the history: {error}. {_remedy(error)}"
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
        while not self._idle.empty():
            self._idle.get().close()
