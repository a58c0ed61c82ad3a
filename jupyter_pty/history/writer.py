"""All writing to one database. Whatever is queued by the time it is free is one transaction.

A thread does the work. Only a light commit that a reply waits for is made on the spot, since
handing it over and back would take longer than making it.
"""

import asyncio
import logging
import sqlite3
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from jupyter_pty.errors import PtyError
from jupyter_pty.history import faults
from jupyter_pty.history.batches import Batch, Stages
from jupyter_pty.history.budget import DiskBudget
from jupyter_pty.history.wal import WriteAheadLog
from jupyter_pty.history.write_queue import EAGER_BYTES, WriteQueue
from jupyter_pty.system import memory

log = logging.getLogger(__name__)

RETRY_DELAY = 1.0
QUIET_DELAY = 1.0
# While the disk refuses writes, output beyond this is dropped, so that jobs can run on.
RETRY_BYTES = 1 << 20
RETRY_ROWS = 2000

Result = TypeVar("Result")
Job = Callable[[sqlite3.Connection], Result]


class Writer(WriteQueue):
    def __init__(self, db: sqlite3.Connection, budget: DiskBudget) -> None:
        super().__init__()
        self._db, self._budget = db, budget
        self._wal = WriteAheadLog()
        self._stages: Stages = {}
        self.using = threading.Lock()
        """Held by whoever uses the connection, and taken before the queue's lock."""
        self._waiters: list[tuple[asyncio.Future[Any], Job[Any] | None]] = []
        self._closing = False
        self.damage: str | None = None
        """Once the file is found damaged, nothing more is written to it."""
        self._thread = threading.Thread(target=self._work, name="history-writer", daemon=True)
        self._thread.start()

    async def flush(self) -> None:
        self.close_batch(wake=False)
        with self._changed:
            if not (self._queued or self._writing):
                return
        if not self._commit_here():
            await self._ask(None)

    async def run(self, job: Job[Result]) -> Result:
        """Commit what is queued. Then run the job, even if that failed."""
        self.close_batch()
        result: Result = await self._ask(job)
        return result

    async def _ask(self, job: Job[Any] | None) -> Any:
        done = asyncio.get_running_loop().create_future()
        with self._changed:
            if self._closing:
                raise PtyError("unavailable", "The host is stopping. Try again in a moment.")
            self._waiters.append((done, job))
            self._changed.notify()
        return await done

    async def discard(self, terminal_id: str) -> None:
        """Make sure that nothing queued for a terminal is written after this returns."""

        def drop(_: sqlite3.Connection) -> None:
            with self._changed:
                self._queued.discard(terminal_id)

        await self.run(drop)

    def take_over(self, other: "Writer") -> None:
        """Queue what a writer whose file is damaged could not write."""
        other.close_batch()
        with other.using, other._changed, self._changed:
            self._queued, other._queued, self.gaps = other._queued, Batch(), other.gaps
            self._changed.notify()

    @property
    def problems(self) -> list[str]:
        return [*filter(None, [self._failure]), *self._budget.problems, *self.gaps.problems]

    def stop(self) -> None:
        """Commit what is queued, and nothing after it."""
        self.close_batch()
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join()

    def close(self) -> None:
        self.stop()
        self._db.close()

    def _commit_here(self) -> bool:
        if self._failure or self.damage or self._closing or not self.using.acquire(blocking=False):
            return False
        try:
            with self._changed:
                if not (self._wal.takes_a_quick_commit and self._queued.is_light(self._stages)):
                    return False
                try:
                    self._commit(self._queued)
                except Exception:  # The thread meets it again, and can afford to mend it.
                    self._roll_back()
                    return False
                self._queued = Batch()
                return True
        finally:
            self.using.release()

    def _is_due(self) -> bool:
        if self._waiters or self._closing or self._budget.is_pruning:
            return True
        if self._failure:
            return self._queued.size >= EAGER_BYTES + RETRY_BYTES
        return bool(self._queued)

    def _wait_for_work(self) -> bool:
        """False if it has been quiet for a while instead."""
        with self._changed:
            if self._failure and self._queued:
                self._changed.wait_for(self._is_due, RETRY_DELAY)
                return True
            timeout = QUIET_DELAY if self._wal.is_worth_cutting else None
            return self._is_due() or self._changed.wait(timeout)

    def _work(self) -> None:
        closing = False
        while not closing:
            has_work = self._wait_for_work()
            with self.using:
                if has_work:
                    closing = self._write()
                elif self._attempt(self._wal.cut)[1]:  # It is not tried again and again.
                    self._wal = WriteAheadLog()
            if not has_work:
                memory.give_back()

    def _write(self) -> bool:
        with self._changed:
            self._writing, self._queued = self._queued, Batch()
            batch, closing = self._writing, self._closing
            waiters, self._waiters = self._waiters, []
        failure = self._attempt(self._clear_and_commit)[1] if batch else None
        self._conclude(failure, RETRY_ROWS, RETRY_BYTES)
        for done, job in waiters:
            result, outcome = None, failure
            if job:
                changes = self._db.total_changes
                result, outcome = self._attempt(job)
                self._stages.clear()
                if self._db.total_changes != changes:
                    self._wal.note_job()
            # The caller's loop may have closed.
            with suppress(RuntimeError):
                done.get_loop().call_soon_threadsafe(_resolve, done, result, outcome)
        if not closing:
            self._attempt(self._tend)
        return closing

    def _tend(self, db: sqlite3.Connection) -> None:
        changes = db.total_changes
        self._budget.tend(db)
        if db.total_changes != changes:
            self._wal.note_job()
        self._wal.fold_if_full(db)

    def _clear_and_commit(self, db: sqlite3.Connection) -> None:
        self._budget.clear_for(db, self._writing.size)
        self._commit(self._writing)

    def _commit(self, batch: Batch) -> None:
        self.gaps.add_refused(batch.commit(self._db, self._stages))
        self._wal.note_commit(batch.size)

    def _attempt(self, job: Job[Result]) -> tuple[Result | None, str | None]:
        """The job's result, or why it failed. If the disk has no room, history is pruned first."""
        if self.damage:
            return None, self.damage
        try:
            try:
                return job(self._db), None
            except sqlite3.OperationalError as error:
                if not faults.is_lack_of_room(error):
                    raise
                self._roll_back()
                self._budget.rescue(self._db, self._writing.size)
                return job(self._db), None
        except Exception as error:
            self._roll_back()
            message = faults.explain_write(error)
            if faults.is_damage(error):
                self.damage = message
                self._budget.stop()
            if not self._failure:
                log.error(message, exc_info=not isinstance(error, sqlite3.DatabaseError))
            return None, message

    def _roll_back(self) -> None:
        with suppress(sqlite3.Error):
            self._db.rollback()
        self._stages.clear()


def _resolve(done: asyncio.Future[Any], result: object, failure: str | None) -> None:
    if done.cancelled():
        return
    if failure:
        done.set_exception(PtyError("unavailable", failure))
    else:
        done.set_result(result)
