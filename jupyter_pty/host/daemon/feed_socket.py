"""The websocket that keeps a page, or a server, current on everything but output.

See `docs/reference/streams.md`. States are compared, not queued, so a slow reader is cheap.
"""

import asyncio
import contextlib
import json
from collections.abc import Iterator
from typing import Any

from tornado.websocket import WebSocketClosedError, WebSocketHandler

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.host.daemon.requests import Traffic
from jupyter_pty.host.host import Host
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.terminal import access, description

_GATHER = 0.05
"""Seconds for which changes are gathered into one message."""
_MOST_EVENTS = 500


class FeedHandler(WebSocketHandler):
    def initialize(self, host: Host, traffic: Traffic) -> None:
        self._host, self._traffic = host, traffic
        self._sending: asyncio.Task[None] | None = None
        self._summaries: dict[str, object] = {}
        self._left: set[str] = set()
        """The terminals that were unloaded or deleted since the last message."""
        self._sent: dict[str, object] = {}

    def open(self, *args: str, **kwargs: str) -> None:
        is_agent = self.get_argument("source", "") == "agent"
        self._caller = Caller(source="agent" if is_agent else "script", terminal="", cwd="/")
        # A server that only listens in must not keep an idle host alive.
        self._weight = int(self.get_argument("passive", "").lower() != "true")
        self._traffic.calls += self._weight
        self._host.terminals.on_leave.append(self._left.add)
        self._sending = in_background(self._send_all())

    def on_message(self, message: str | bytes) -> None:
        """Nothing is expected from the other side."""

    def on_close(self) -> None:
        if self._sending is not None:
            self._sending.cancel()
            self._host.terminals.on_leave.remove(self._left.add)
            self._sending = None
            self._traffic.calls -= self._weight

    async def _send_all(self) -> None:
        history, changes = self._host.services.history, self._host.services.journal.changes
        last_id = history.last_event_id
        with contextlib.suppress(WebSocketClosedError):
            while True:
                seen = changes.count
                for message in self._news():
                    await self._send(message)
                while last_id < history.last_event_id:
                    events = await self._host.activity.list(
                        self._caller, after_id=last_id, limit=_MOST_EVENTS
                    )
                    last_id = events.last_id
                    await self._send({"type": "events", "events": events.events})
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
            ("checkpoints", host.checkpoints.revision),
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

    async def _send(self, message: dict[str, Any]) -> None:
        shown = self._host.services.secrets.shown_to(self._caller, message)
        await self.write_message(json.dumps(shown, default=vars))
