"""Events one by one, as they happen. None is missed while the host restarts or the loop is slow."""

import time
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from typing import Any

from jupyter_pty.client.generated_async import AsyncOperations
from jupyter_pty.client.generated_sync import Operations
from jupyter_pty.models import Event, EventKind

_LONGEST_WAIT = 25.0
"""Seconds for one call: short enough that no proxy drops it as idle."""


@dataclass(frozen=True)
class Following:
    terminal: str | None
    kind: EventKind | None
    watch: str | None
    after_id: int | None
    timeout: float | None

    def blocking(self, client: Operations) -> Iterator[Event]:
        """The start is fixed now, so that a job started before the loop is not missed."""
        start = client.list_events(self.terminal, limit=1).last_id

        def events(after_id: int) -> Iterator[Event]:
            since = time.monotonic()
            while True:
                page = client.list_events(self.terminal, **self._arguments(after_id, since))
                after_id = page.last_id
                yield from page
                if page:
                    since = time.monotonic()
                elif self._left(since) <= 0:
                    return

        return events(start if self.after_id is None else self.after_id)

    async def awaiting(self, client: AsyncOperations) -> AsyncIterator[Event]:
        after_id, since = self.after_id, time.monotonic()
        if after_id is None:
            after_id = (await client.list_events(self.terminal, limit=1)).last_id
        while True:
            page = await client.list_events(self.terminal, **self._arguments(after_id, since))
            after_id = page.last_id
            for event in page:
                yield event
            if page:
                since = time.monotonic()
            elif self._left(since) <= 0:
                return

    def _left(self, since: float) -> float:
        return _LONGEST_WAIT if self.timeout is None else since + self.timeout - time.monotonic()

    def _arguments(self, after_id: int, since: float) -> dict[str, Any]:
        timeout = max(0.0, min(self._left(since), _LONGEST_WAIT))
        return {"kind": self.kind, "watch": self.watch, "after_id": after_id, "timeout": timeout}
