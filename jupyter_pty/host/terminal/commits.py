"""Keeping history and the spools in step.

Each commit holds the state of every terminal that has changed, with the offset in its output that
the state has reached. Only then may the keeper forget the output up to there.
"""

import asyncio
import logging
from collections.abc import Callable

from jupyter_pty.errors import PtyError
from jupyter_pty.history import History
from jupyter_pty.history.write_queue import COMMIT_DELAY, EAGER_BYTES
from jupyter_pty.host.link.stream import KeeperStream
from jupyter_pty.host.shared.changes import in_background

log = logging.getLogger(__name__)

_LOOK_EVERY, _RETRY_DELAY = 0.05, 1.0
_MOST_UNSTORED = 2**23
"""While the disk refuses writes, a spool holds this much. Beyond it, jobs must run on."""


class Commits:
    def __init__(self, history: History) -> None:
        self._history = history
        self._changed: dict[str, Callable[[], None]] = {}
        self._read: set[KeeperStream] = set()
        self._acknowledging: asyncio.Task[None] | None = None
        history.before_each_commit(self._store_changed)

    def include(self, terminal_id: str, store: Callable[[], None]) -> None:
        """`store` saves a terminal's state, just before the next commit."""
        if terminal_id not in self._changed:
            self._changed[terminal_id] = store
            self._history.commit_soon(terminal_id)

    def acknowledge_later(self, stream: KeeperStream) -> None:
        self._read.add(stream)
        if self._acknowledging is None:
            self._acknowledging = in_background(self._acknowledge())

    async def commit(self) -> bool:
        """Wait for history to be on disk. A disk that refuses stops nothing; health reports it."""
        try:
            await self._history.flush()
        except PtyError:
            return False
        return True

    def _store_changed(self) -> None:
        for terminal_id, store in list(self._changed.items()):
            try:
                store()
            except Exception:  # The others must not pay for it.
                log.exception("The state of %s cannot be stored", terminal_id)
            del self._changed[terminal_id]

    async def _acknowledge(self) -> None:
        while self._read:
            for _ in range(round(COMMIT_DELAY / _LOOK_EVERY)):
                await asyncio.sleep(_LOOK_EVERY)
                if any(each.offset > each.acknowledged + EAGER_BYTES for each in self._read):
                    break
            offsets, self._read = {stream: stream.offset for stream in self._read}, set()
            is_stored = await self.commit()
            for stream, offset in offsets.items():
                if is_stored or offset > stream.acknowledged + _MOST_UNSTORED:
                    stream.acknowledge(offset)
                elif not stream.exit.done():
                    self._read.add(stream)
            if not is_stored:
                await asyncio.sleep(_RETRY_DELAY)
        self._acknowledging = None
