"""The websocket that keeps a page, or a server, current on everything but output.

`docs/streams.md` has the protocol. States are compared, not queued, so a slow reader is cheap.
"""

import asyncio
import contextlib
import json
from collections.abc import Iterator
from typing import Any

from tornado.websocket import WebSocketClosedError, WebSocketHandler

from jupyter_pty.caller import Caller
from jupyter_pty.host.daemon.requests import Traffic
from jupyter_pty.host.host import Host
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.terminal import description

_GATHER = 0.05
"""Seconds for which changes are gathered into one message."""
_MOST_EVENTS = 500


class FeedHandler(WebSocketHandler):
    def initialize(self, host: Host, traffic: Traffic) -> None:
        self._host, self._traffic = host, traffic
        self._sending: asyncio.Task[None] | None = None
        self._summaries: dict[str, object] | None = None
        self._sent: dict[str, object] = {}

    def open(self, *args: str, **kwargs: str) -> None:
        is_agent = self.get_argument("source", "") == "agent"
        self._caller = Caller(source="agent" if is_agent else "script", terminal="", cwd="/")
        # A server that only listens in must not keep an idle host alive.
        self._weight = int(self.get_argument("passive", "").lower() != "true")
        self._traffic.calls += self._weight
        self._sending = in_background(self._send_all())

    def on_message(self, message: str | bytes) -> None:
        """Nothing is expected from the other side."""

    def on_close(self) -> None:
        if self._sending is not None:
            self._sending.cancel()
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
        host, before = self._host, self._summaries
        terminals = host.terminals.seen_by(self._caller)
        self._summaries = now = {each.record.id: description.summary(each) for each in terminals}
        known = before or {}
        changed = [
            description.describe(t) for t in terminals if now[t.record.id] != known.get(t.record.id)
        ]
        removed = sorted(known.keys() - now.keys())
        if before is None or changed or removed:
            yield {
                "type": "terminals",
                "all": before is None,
                "changed": changed,
                "removed": removed,
            }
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

    async def _send(self, message: dict[str, Any]) -> None:
        shown = self._host.services.secrets.shown_to(self._caller, message)
        await self.write_message(json.dumps(shown, default=vars))
