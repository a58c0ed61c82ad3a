"""What waits to be written to one database, in two batches: the one in hand, and the next."""

import threading
import time
from collections.abc import Hashable
from pathlib import Path

from jupyter_pty.history import faults, spill
from jupyter_pty.history.batches import Batch
from jupyter_pty.history.blocks import Block
from jupyter_pty.history.room import Room

# This much is worth a commit of its own, which then overlaps with the reading of more.
EAGER_BYTES = 1 << 20


class WriteQueue:
    def __init__(self, room: Room, spill_to: Path | None, last_number: int) -> None:
        self._room = room
        self.together = threading.RLock()
        """Guards all that follows. What a caller queues while holding it is in one commit."""
        self._changed = threading.Condition(self.together)
        self._queued = Batch()
        self._writing = Batch()
        self._number = last_number
        """That of the batch that the thread took last."""
        self.spill = spill_to and spill.Spill(spill_to, self.together, self._pending)
        self._is_asleep = False
        self._failure: str | None = None
        self.gaps = faults.Gaps()

    def put(
        self, statement: str, values: tuple[object, ...], terminal_id: str | None, key: Hashable = 0
    ) -> None:
        """Queue a statement. It replaces the same one queued for that terminal and key."""
        with self._changed:
            if self._is_asleep:
                self._changed.notify()
            self._queued.rows.pop((statement, terminal_id, key), None)
            self._queued.rows[statement, terminal_id, key] = values
            self._note_queued()

    def append(self, terminal_id: str, part: Block) -> None:
        with self._changed:
            self._queued.output.setdefault((terminal_id, part.stream), []).append(part)
            self._queued.size += part.size
            self._note_queued()
            if self._is_asleep or self._queued.size >= EAGER_BYTES:
                self._changed.notify()

    def finish(self, terminal_id: str) -> None:
        """No more output is expected, so what is staged may be sealed."""
        with self._changed:
            self._queued.ended.add(terminal_id)
            self._changed.notify()

    @property
    def backlog(self) -> int:
        with self._changed:
            return self._queued.size + self._writing.size

    def _note_queued(self) -> None:
        self._queued.since = self._queued.since or time.monotonic()
        if self.spill:
            self.spill.watch()

    def _pending(self) -> dict[int, Batch]:
        if self._failure or self._room.is_tight:
            return {}
        numbered = enumerate((self._writing, self._queued), self._number)
        return {number: batch for number, batch in numbered if batch.since}

    def _take(self) -> Batch:
        """Begin to write all that is queued."""
        with self._changed:
            self._writing, self._queued = self._queued, Batch()
            self._number += 1
            if self._writing and self.spill:
                self._writing.rows[spill.SAVE_NUMBER, None, 0] = (self._number,)
            return self._writing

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
