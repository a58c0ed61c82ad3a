"""Running commands count as the server's activity, whoever started them. An idle prompt does not.

A job in the background counts while it uses the processor: prompts keep idle helpers there too.

Jupyter asks in two ways. Its idle shutdown calls `current_activity`, and `/api/status`, which
JupyterHub's culler reads, gives the latest of the settings whose names end in `_last_activity`.
"""

import asyncio
import contextlib
import json
import os
import sys
from collections.abc import Collection, Iterator
from datetime import UTC, datetime
from typing import Any

import psutil
from websockets.exceptions import ConnectionClosed

from jupyter_pty.client import AsyncClient
from jupyter_pty.client.streams.opening import open_feed
from jupyter_pty.errors import PtyError

_BEAT = 1.0
"""Seconds between two looks for a host, and between two signs of life while a command runs."""
_LEAST_WORK = 0.02
"""Seconds of processor time in one beat, below which a terminal is at rest."""


class Activity:
    def __init__(self, client: AsyncClient, settings: dict[str, Any]) -> None:
        self._client, self._settings = client, settings
        self._terminals: dict[str, dict[str, Any]] = {}
        self._working: set[str] = set()

    @property
    def busy(self) -> set[str]:
        """The ids of the terminals in which a command runs, or a job works."""
        return self._working | {id for id, each in self._terminals.items() if _works(each)}

    async def follow_host(self) -> None:
        while True:
            try:
                await self._read_feed()
            except PtyError:
                self._terminals.clear()
            await asyncio.sleep(_BEAT)

    async def keep_time(self) -> None:
        before: dict[str, float] = {}
        while True:
            await asyncio.sleep(_BEAT)
            leaders = {each["pid"]: id for id, each in self._terminals.items() if each["pid"]}
            used = await asyncio.to_thread(_processor_times, leaders) if leaders else {}
            self._working = {id for id in used if used[id] - before.get(id, used[id]) > _LEAST_WORK}
            before = used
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
                kept = {id: each for id, each in self._terminals.items() if id not in removed}
                self._terminals = ({} if is_all else kept) | {each["id"]: each for each in changed}
                if self.busy:
                    self._touch()
            # A short command is over before any state shows it.
            case {"type": "events", "events": events}:
                if any(event["kind"] == "command" for event in events):
                    self._touch()

    def _touch(self) -> None:
        self._settings["pty_last_activity"] = datetime.now(UTC)


def _processor_times(leaders: dict[int, str]) -> dict[str, float]:
    """For each terminal, of all the processes in its session, those that have ended too."""
    used = dict.fromkeys(leaders.values(), 0.0)
    for pid, leader in _members(leaders):
        with contextlib.suppress(OSError, psutil.Error):
            used[leaders[leader]] += sum(psutil.Process(pid).cpu_times()[:4])
    return used


def _members(leaders: Collection[int]) -> Iterator[tuple[int, int]]:
    """Each process with its leader. Windows has no sessions, so there descent counts."""
    if sys.platform == "win32":
        for leader in leaders:
            with contextlib.suppress(psutil.Error):
                below = psutil.Process(leader).children(recursive=True)
                yield from ((pid, leader) for pid in [leader, *(each.pid for each in below)])
    else:
        for pid in psutil.pids():
            with contextlib.suppress(OSError):
                if (leader := os.getsid(pid)) in leaders:
                    yield pid, leader


def _works(terminal: dict[str, Any]) -> bool:
    """A shell that has no hooks is one endless command to the host, even at its prompt."""
    is_bare_shell = terminal["program"] is None and terminal["command"] == terminal["shell"]
    return terminal["busy"] and not is_bare_shell
