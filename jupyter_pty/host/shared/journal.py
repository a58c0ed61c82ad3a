"""Writing events down, and waking whoever follows the host as a whole."""

import time
from collections.abc import Callable
from typing import Any

from jupyter_pty.history import History
from jupyter_pty.history.events import WatchEventRecord
from jupyter_pty.history.records import CommandRecord, EventRecord, TerminalRecord
from jupyter_pty.host.shared.changes import Changes
from jupyter_pty.models import EventKind, Source

Sender = tuple[Source, str | None]
"""A source, with the name of its client or notebook."""
ITSELF: Sender = ("script", "jupyter-pty")
"""The sender of what the host does of its own accord."""

_LONGEST_TEXT = 2000


class Journal:
    def __init__(self, history: History) -> None:
        self._history = history
        self.changes = Changes()
        """Of events, of the terminals' states, of checkpoints and of the grid; not of output."""
        self.revisions: dict[str, int] = {}
        self.listeners: list[Callable[[EventRecord], None]] = []

    def touch(self, subject: str) -> None:
        """Tell pages that a list, such as that of the workspaces, has changed."""
        self.revisions[subject] = self.revisions.get(subject, 0) + 1
        self.changes.notify()

    def add(
        self,
        terminal_id: str | None,
        kind: EventKind,
        action: str,
        sender: Sender,
        text: str = "",
        *,
        line: int | None = None,
        command: CommandRecord | None = None,
        exit_code: int | None = None,
    ) -> EventRecord:
        record = EventRecord(
            id=self._history.last_event_id + 1,
            terminal_id=terminal_id,
            kind=kind,
            action=action,
            source=sender[0],
            client=sender[1],
            text=text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…",
            line=line,
            time=time.time(),
            command_id=command.id if command else None,
            exit_code=command.exit_code if command else exit_code,
            duration=command.duration if command else None,
        )
        self._save(record)
        return record

    def add_for_watch(self, terminal: TerminalRecord, **fields: Any) -> None:
        """Its source is whoever last used the terminal, and so caused the output."""
        record = WatchEventRecord(
            id=self._history.last_event_id + 1,
            terminal_id=terminal.id,
            kind="watch",
            source=terminal.source,
            client=terminal.client,
            time=time.time(),
            **fields,
        )
        self._save(record)

    def add_for_command(self, kind: EventKind, action: str, command: CommandRecord) -> None:
        sender = command.source, command.client
        self.add(
            command.terminal_id,
            kind,
            action,
            sender,
            command.command,
            line=command.first_line,
            command=command,
        )

    def _save(self, record: EventRecord) -> None:
        self._history.save_event(record)
        self.changes.notify()
        for listener in self.listeners:
            listener(record)
