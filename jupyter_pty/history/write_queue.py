"""What waits to be written to one database.

Writes gather in an open batch, which is closed only on the event loop, between two of its steps.
So a commit never holds half of what one step did.
"""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Hashable

from jupyter_pty.history import faults
from jupyter_pty.history.batches import Batch
from jupyter_pty.history.blocks import Block

COMMIT_DELAY = 0.25
"""Until then the spool has the output, and a reply that reports it does not wait that long."""
# This much is worth a commit of its own, which then overlaps with the reading of more.
EAGER_BYTES = 1 << 20


class WriteQueue:
    def __init__(self) -> None:
        self.before_closing: Callable[[], None] = lambda: None
        """Adds the state that goes with the open batch."""
        self.on_closed: Callable[[Batch], None] = lambda _: None
        self._open = Batch()
        self._timer: asyncio.TimerHandle | None = None
        self._changed = threading.Condition()
        """Guards all that follows."""
        self._queued = Batch()
        self._writing = Batch()
        self._failure: str | None = None
        self.gaps = faults.Gaps()

    def put(
        self, statement: str, values: tuple[object, ...], terminal_id: str | None, key: Hashable = 0
    ) -> None:
        """Queue a statement. It replaces the same one queued for that terminal and key."""
        self._open.rows.pop((statement, terminal_id, key), None)
        self._open.rows[statement, terminal_id, key] = values
        self.commit_soon()

    def append(self, terminal_id: str, part: Block) -> None:
        self._open.output.setdefault((terminal_id, part.stream), []).append(part)
        self._open.size += part.size
        if self._timer and self._open.size - part.size < EAGER_BYTES <= self._open.size:
            self._timer.cancel()
            self._timer = None
        self.commit_soon()

    def finish(self, terminal_id: str) -> None:
        """No more output is expected, so what is staged may be sealed."""
        self._open.ended.add(terminal_id)
        self.commit_soon()

    def commit_soon(self) -> None:
        if self._timer is None:
            delay = COMMIT_DELAY if self._open.size < EAGER_BYTES else 0
            with contextlib.suppress(RuntimeError):  # With no loop, it waits for the close.
                self._timer = asyncio.get_running_loop().call_later(delay, self.close_batch)

    def close_batch(self, *, wake: bool = True) -> None:
        """Hand what has gathered to the thread."""
        self.before_closing()
        if self._timer is not None:
            self._timer.cancel()
        batch, self._open, self._timer = self._open, Batch(), None
        if batch:
            self.on_closed(batch)
            with self._changed:
                self._queued.extend(batch)
                if wake:
                    self._changed.notify()

    @property
    def backlog(self) -> int:
        return self._open.size + self._queued.size + self._writing.size

    def _conclude(self, failure: str | None, most_rows: int, most_bytes: int) -> None:
        """A batch that failed is queued again, within these bounds."""
        with self._changed:
            batch, self._writing = self._writing, Batch()
            self._failure = failure
            if failure:
                batch.extend(self._queued)
                batch.keep_latest_rows(most_rows)
                if batch.size > most_bytes:
                    self.gaps.add(batch.output)
                    batch.output, batch.size = {}, 0
                self._queued = batch
            else:
                self.gaps.close()
