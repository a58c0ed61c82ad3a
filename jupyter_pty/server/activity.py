"""Running commands count as the server's activity, whoever started them. An idle prompt does not.

Jupyter asks in two ways. Its idle shutdown calls `current_activity`, and `/api/status`, which
JupyterHub's culler reads, gives the latest of the settings whose names end in `_last_activity`.
"""

import asyncio
import contextlib
import json
from datetime import UTC, datetime
from typing import Any

from websockets.exceptions import ConnectionClosed

from jupyter_pty.client import AsyncClient
from jupyter_pty.client.streams import open_feed
from jupyter_pty.errors import PtyError

_BEAT = 1.0
"""Seconds between two looks for a host, and between two signs of life while a command runs."""


class Activity:
    def __init__(self, client: AsyncClient, settings: dict[str, Any]) -> None:
        self._client, self._settings = client, settings
        self.busy: set[str] = set()
        """The ids of the terminals in which a command runs."""

    async def follow_host(self) -> None:
        while True:
            try:
                await self._read_feed()
            except PtyError:
                self.busy.clear()
            await asyncio.sleep(_BEAT)

    async def keep_time(self) -> None:
        while True:
            await asyncio.sleep(_BEAT)
            if self.busy:
                self._touch()

    async def _read_feed(self) -> None:
        feed = await open_feed(self._client, self._client.caller, passive=True)
        with contextlib.closing(feed.transport), contextlib.suppress(ConnectionClosed):
            async for frame in feed:
                self._note(json.loads(frame))

    def _note(self, message: dict[str, Any]) -> None:
        match message:
            case {"type": "terminals", "all": is_all, "changed": changed, "removed": removed}:
                outdated = self.busy if is_all else {*removed, *(each["id"] for each in changed)}
                self.busy = self.busy - outdated | {each["id"] for each in changed if _works(each)}
                if self.busy:
                    self._touch()
            # A short command is over before any state shows it.
            case {"type": "events", "events": events}:
                if any(event["kind"] == "command" for event in events):
                    self._touch()

    def _touch(self) -> None:
        self._settings["pty_last_activity"] = datetime.now(UTC)


def _works(terminal: dict[str, Any]) -> bool:
    """A shell that has no hooks is one endless command to the host, even at its prompt."""
    is_bare_shell = terminal["program"] is None and terminal["command"] == terminal["shell"]
    return terminal["busy"] and not is_bare_shell
