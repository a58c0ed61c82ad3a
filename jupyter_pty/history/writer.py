"""The one thread that writes. Whatever is queued by the time it is free is one transaction."""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

from jupyter_pty.errors import PtyError
from jupyter_pty.history.blocks import Block, Stream
from jupyter_pty.history.streams import Stage

log = logging.getLogger(__name__)

COMMIT_DELAY = 0.04
RETRY_DELAY = 1.0
# This much is worth a commit of its own, which then overlaps with the reading of more.
EAGER_BYTES = 1 << 20
# While the disk refuses writes, output beyond this is dropped, so that jobs can run on.
RETRY_BYTES = 1 << 20

Job = Callable[[sqlite3.Connection], None]


@dataclass
class Batch:
    rows: dict[tuple[str, str | None, Hashable], tuple[object, ...]] = field(default_factory=dict)
    """The values for each statement, terminal and key."""
    output: dict[tuple[str, Stream], list[Block]] = field(default_factory=dict)
    ended: set[str] = field(default_factory=set)
    size: int = 0

    def __bool__(self) -> bool:
        return bool(self.rows or self.output or self.ended)

    def extend(self, later: "Batch") -> None:
        for key, values in later.rows.items():
            self.rows.pop(key, None)
            self.rows[key] = values
        for stream, parts in later.output.items():
            self.output.setdefault(stream, []).extend(parts)
        self.ended |= later.ended
        self.size += later.size

    def discard(self, terminal_id: str) -> None:
        self.rows = {key: values for key, values in self.rows.items() if key[1] != terminal_id}
        self.ended.discard(terminal_id)
        for stream in Stream:
            self.size -= sum(part.size for part in self.output.pop((terminal_id, stream), []))


class Writer:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._stages: dict[tuple[str, Stream], Stage] = {}
        self._compressor = ThreadPoolExecutor(1, thread_name_prefix="history-compressor")
        self.together = threading.RLock()
        """Guards all that follows. What a caller queues while holding it is in one commit."""
        self._changed = threading.Condition(self.together)
        self._queued = Batch()
        self._writing = Batch()
        self._waiters: list[tuple[asyncio.Future[None], Job | None]] = []
        self._closing = False
        self._failure: str | None = None
        self._lost_bytes = 0
        self._thread = threading.Thread(target=self._work, name="history-writer", daemon=True)
        self._thread.start()

    def put(
        self, statement: str, values: tuple[object, ...], terminal_id: str | None, key: Hashable = 0
    ) -> None:
        """Queue a statement. It replaces the same one queued for that terminal and key."""
        with self._changed:
            if not self._queued:
                self._changed.notify()
            self._queued.rows.pop((statement, terminal_id, key), None)
            self._queued.rows[statement, terminal_id, key] = values

    def append(self, terminal_id: str, part: Block) -> None:
        with self._changed:
            if not self._queued or self._queued.size + part.size >= EAGER_BYTES:
                self._changed.notify()
            self._queued.output.setdefault((terminal_id, part.stream), []).append(part)
            self._queued.size += part.size

    def finish(self, terminal_id: str) -> None:
        """No more output is expected, so what is staged may be sealed."""
        with self._changed:
            self._queued.ended.add(terminal_id)
            self._changed.notify()

    async def flush(self) -> None:
        with self._changed:
            if not (self._queued or self._writing):
                return
        await self.run(None)

    async def run(self, job: Job | None) -> None:
        """Commit what is queued. Then run the job, if there is one, even if that failed."""
        done = asyncio.get_running_loop().create_future()
        with self._changed:
            if self._closing:
                raise PtyError("unavailable", "The host is stopping. Try again in a moment.")
            self._waiters.append((done, job))
            self._changed.notify()
        await done

    async def discard(self, terminal_id: str) -> None:
        """Make sure that nothing queued for a terminal is written after this returns."""

        def drop(_: sqlite3.Connection) -> None:
            with self._changed:
                self._queued.discard(terminal_id)

        await self.run(drop)

    @property
    def backlog(self) -> int:
        with self._changed:
            return self._queued.size + self._writing.size

    @property
    def problems(self) -> list[str]:
        problems = [self._failure] if self._failure else []
        if self._lost_bytes:
            problems.append(
                f"About {self._lost_bytes:,} bytes of output are missing from the history because "
                "they could not be written. Keep some space free on its disk."
            )
        return problems

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join()
        self._compressor.shutdown()
        self._db.close()

    def _is_due(self) -> bool:
        plenty = self._queued.size >= EAGER_BYTES + (RETRY_BYTES if self._failure else 0)
        return bool(self._waiters or self._closing or plenty)

    def _work(self) -> None:
        closing = False
        while not closing:
            with self._changed:
                self._changed.wait_for(lambda: self._queued or self._is_due())
                self._changed.wait_for(self._is_due, RETRY_DELAY if self._failure else COMMIT_DELAY)
                self._writing, self._queued = self._queued, Batch()
                waiters, self._waiters = self._waiters, []
                closing = self._closing
            failure = self._attempt(self._commit) if self._writing else None
            self._conclude(failure)
            for done, job in waiters:
                outcome = failure
                if job:
                    outcome = self._attempt(job)
                    self._stages.clear()
                # The caller's loop may have closed.
                with suppress(RuntimeError):
                    done.get_loop().call_soon_threadsafe(_resolve, done, outcome)

    def _attempt(self, job: Job) -> str | None:
        try:
            job(self._db)
        except Exception as error:
            if not self._failure:
                log.exception("Cannot write the history")
            with suppress(sqlite3.Error):
                self._db.rollback()
            self._stages.clear()
            return (
                f"Cannot write the history: {error}. Free some space on its disk, and check that "
                "the state folder is writable."
            )
        return None

    def _commit(self, db: sqlite3.Connection) -> None:
        db.execute("BEGIN IMMEDIATE")
        for (statement, _, _), values in self._writing.rows.items():
            db.execute(statement, values)
        for key, parts in self._writing.output.items():
            if key not in self._stages:
                self._stages[key] = Stage.load(db, *key)
            self._stages[key].append(db, parts, self._compressor)
        for terminal_id in self._writing.ended:
            for stream in Stream:
                self._stages.pop((terminal_id, stream), None)
                Stage.load(db, terminal_id, stream).finish(db)
        db.execute("COMMIT")

    def _conclude(self, failure: str | None) -> None:
        with self._changed:
            batch, self._writing = self._writing, Batch()
            self._failure = failure
            if failure:
                batch.extend(self._queued)
                if batch.size > RETRY_BYTES:
                    self._lost_bytes += batch.size
                    batch.output, batch.size = {}, 0
                self._queued = batch


def _resolve(done: asyncio.Future[None], failure: str | None) -> None:
    if done.cancelled():
        return
    if failure:
        done.set_exception(PtyError("unavailable", failure))
    else:
        done.set_result(None)
