"""The websocket that keeps a page, or a server, current on everything but output.

See `docs/reference/streams.md`. States are compared, not queued, so a slow reader is cheap.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Iterator
from typing import Any

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.host.daemon.requests import Traffic
from jupyter_pty.host.daemon.websocket import WebSocket
from jupyter_pty.host.host import Host
from jupyter_pty.host.terminal import access, description

_GATHER = 0.05
"""Seconds for which changes are gathered into one message."""
_MOST_EVENTS = 500


async def serve_feed(host: Host, traffic: Traffic, socket: WebSocket) -> None:
    is_agent = socket.query.get("source") == "agent"
    feed = _Feed(host, Caller(source="agent" if is_agent else "script", terminal="", cwd="/"))
    # A server that only listens in must not keep an idle host alive.
    is_passive = socket.query.get("passive", "").lower() == "true"
    with contextlib.nullcontext() if is_passive else traffic.in_use():
        socket.send_from(feed.send_to(socket))
        async for _ in socket.messages():
            pass


class _Feed:
    def __init__(self, host: Host, caller: Caller) -> None:
        self._host, self._caller = host, caller
        self._summaries: dict[str, object] = {}
        self._left: set[str] = set()
        """The terminals that were unloaded or deleted since the last message."""
        self._sent: dict[str, object] = {}

    async def send_to(self, socket: WebSocket) -> None:
        self._host.terminals.on_leave.append(self._left.add)
        try:
            async for message in self._messages():
                socket.send(self._host.services.secrets.shown_to(self._caller, message))
                await socket.room.wait()
        finally:
            self._host.terminals.on_leave.remove(self._left.add)

    async def _messages(self) -> AsyncIterator[dict[str, Any]]:
        history, changes = self._host.services.history, self._host.services.journal.changes
        last_id = history.last_event_id
        while True:
            seen = changes.count
            for message in self._news():
                yield message
            while last_id < history.last_event_id:
                events = await self._host.activity.list(
                    self._caller, after_id=last_id, limit=_MOST_EVENTS
                )
                last_id = events.last_id
                yield {"type": "events", "events": events.events}
            if seen == changes.count:
                await changes.next()
            await asyncio.sleep(_GATHER)

    def _news(self) -> Iterator[dict[str, Any]]:
        host, is_first = self._host, not self._sent
        changed, removed = self._compare_terminals(is_first)
        if is_first or changed or removed:
            yield {"type": "terminals", "all": is_first, "changed": changed, "removed": removed}
        # As in `list_alerts`, they are the user's.
        is_agent = self._caller.source == "agent"
        for kind, state in (
            ("panes", host.grid.describe(self._caller)),
            ("layouts", host.layouts.describe().layouts),
            ("checkpoints", host.services.journal.revisions.get("checkpoints", 0)),
            ("revisions", dict(host.services.journal.revisions)),
            ("alerts", [] if is_agent else host.watches.list_alerts(self._caller).alerts),
        ):
            if kind not in self._sent or state != self._sent[kind]:
                self._sent[kind] = state
                yield {"type": kind, kind: state}

    def _compare_terminals(self, is_first: bool) -> tuple[list[models.Terminal], list[str]]:
        """Those that have changed, and the ids of those that are gone. No unloaded one changes."""
        terminals, changed, removed = self._host.terminals, [], []
        loaded = [each.record.id for each in terminals.loaded]
        ids = [each.id for each in terminals.everything()] if is_first else [*self._left, *loaded]
        self._left.clear()
        for terminal_id in ids:
            listed = terminals.listed(terminal_id)
            if listed is not None and not access.is_hidden(listed, self._caller):
                summary = description.summary(terminal := terminals.peek(listed))
                if summary != self._summaries.get(terminal_id):
                    self._summaries[terminal_id] = summary
                    changed.append(description.describe(terminal))
            elif self._summaries.pop(terminal_id, None):
                removed.append(terminal_id)
        return changed, sorted(removed)
