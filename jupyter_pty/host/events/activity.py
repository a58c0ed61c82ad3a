"""Events as callers see them, and the events that agents' calls make."""

import asyncio
from collections.abc import Sequence

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.history.events import EventQuery
from jupyter_pty.history.patterns import shorten
from jupyter_pty.history.records import EventRecord
from jupyter_pty.host.events import unread
from jupyter_pty.host.shared.journal import Sender
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals

# These make events of their own, or would flood the feed with its own reading.
_SPEAK_FOR_THEMSELVES = {"run_command", "send_input", "create_terminal", "restart_terminal"}
_SPEAK_FOR_THEMSELVES |= {"delete_terminal", "list_events", "post_event"}
_CAPTURE_CHARS = 32_000
_ALL_CAPTURES_CHARS = 8_000_000


class Activity:
    def __init__(self, services: Services, terminals: Terminals) -> None:
        self._history, self._journal = services.history, services.journal
        self._terminals = terminals

    async def list(
        self,
        caller: Caller,
        *,
        terminal: HostedTerminal | None = None,
        kind: models.EventKind | None = None,
        source: models.Source | None = None,
        watch: str | None = None,
        after_id: int | None,
        timeout: float = 0,
        limit: int,
    ) -> models.Events:
        loop = asyncio.get_running_loop()
        deadline = loop.time() + timeout
        while True:
            newest = self._history.last_event_id
            query = EventQuery(
                after_id=after_id,
                last_id=newest,
                limit=limit,
                terminal_id=terminal.record.id if terminal else None,
                kind=kind,
                source=source,
                watch=watch,
                hidden=self._terminals.hidden_from(caller) + [""] * (caller.sandbox is not None),
            )
            records = await self._history.list_events(query)
            if records or loop.time() >= deadline:
                last_id = (
                    records[-1].id if len(records) == limit and after_id is not None else newest
                )
                return models.Events(events=[*map(self._describe, records)], last_id=last_id)
            after_id = max(newest, after_id or 0)
            if newest == self._history.last_event_id:
                await self._journal.changes.next(deadline - loop.time())

    async def read_matches(self, events: Sequence[models.Event], caller: Caller) -> None:
        """Fill in the captures, and note what an agent has now seen."""
        captures = sum(event.last_line is not None for event in events)
        chars = min(_CAPTURE_CHARS, _ALL_CAPTURES_CHARS // max(captures, 1))
        for event in events:
            if event.watch is None or not (terminal := self._terminals.get(event.terminal or "")):
                continue
            lines = terminal.lines(caller)
            if not caller.sees_secrets and event.action == "matched" and event.line is not None:
                # By itself, a row of a key or the end of a wrapped token looks like no secret.
                line = await lines.forward(event.line, event.line, 1)
                if line != await terminal.recorder.lines().forward(event.line, event.line, 1):
                    event.text = shorten(line.removesuffix("\n").encode())
            if event.line is not None and event.last_line is not None:
                event.capture = (await lines.excerpt(event.line, event.last_line, chars)).text
            if caller.source == "agent":
                unread.note_read(terminal, caller, event.watch, event.line)

    def post(
        self,
        terminal: HostedTerminal | None,
        kind: models.EventKind,
        action: str,
        sender: Sender,
        text: str,
    ) -> models.Event:
        terminal_id = terminal.record.id if terminal else None
        line = terminal.recorder.transcript.cursor_line if terminal else None
        return self._describe(self._journal.add(terminal_id, kind, action, sender, text, line=line))

    def note_call(
        self, operation: str, caller: Caller, terminal: HostedTerminal | None, refusal: str = ""
    ) -> None:
        """Only the call's name is kept: its arguments may be a password or a search for one."""
        if caller.source == "agent" and (refusal or operation not in _SPEAK_FOR_THEMSELVES):
            self.post(terminal, "tool", operation, ("agent", caller.client), refusal)

    def _describe(self, record: EventRecord) -> models.Event:
        fields = vars(record).copy()
        owner = self._terminals.listed(fields.pop("terminal_id"))
        return models.Event(**fields, terminal=owner.name if owner else None)
