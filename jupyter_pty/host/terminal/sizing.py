"""A terminal has a size of its own, and a viewer's for as long as that viewer looks."""

import asyncio
from typing import Protocol

from jupyter_pty.history.records import CommandRecord, TerminalRecord
from jupyter_pty.host.output.command_log import CommandLog
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.terminal.process import TerminalProcess

Size = tuple[int, int]
"""Columns and rows."""


class Resizable(Protocol):
    record: TerminalRecord
    recorder: Recorder
    commands: CommandLog
    live: TerminalProcess | None

    def resize(self, cols: int, rows: int) -> None: ...


class Sizing:
    def __init__(self, terminal: Resizable) -> None:
        self._terminal = terminal
        self._requested: dict[object, Size] = {}
        """By viewer. The one whose size was applied most recently is last."""
        self._owner: object | None = None
        self._began: tuple[CommandRecord | None, Size] = None, (0, 0)
        """The last command under which a viewer changed the size, and the size before that."""
        self._going_back: asyncio.Task[None] | None = None

    def set_own(self, size: Size) -> None:
        self._began = None, size
        self._terminal.record.own_size = None
        self._terminal.resize(*size)

    def request(self, viewer: object, size: Size) -> None:
        """The size is that of the viewer who last claimed it, or else the newest."""
        self._requested[viewer] = size
        if self._owner in (None, viewer):
            self._follow(viewer)

    def claim(self, viewer: object) -> None:
        if viewer in self._requested:
            self._owner = viewer
            self._follow(viewer)

    def leave(self, viewer: object, *, keep_size: bool) -> None:
        if self._requested.pop(viewer, None) is None or self._owner not in (None, viewer):
            return
        self._owner = None
        if self._requested:
            self._follow(next(reversed(self._requested)))
        elif keep_size:
            self._terminal.record.own_size = None
        elif self._going_back is None or self._going_back.done():
            self._going_back = in_background(self._go_back())

    def _follow(self, viewer: object) -> None:
        terminal, record = self._terminal, self._terminal.record
        self._requested[viewer] = size = self._requested.pop(viewer)
        if terminal.live is not None and size != (now := (record.cols, record.rows)):
            # Kept with the record, since viewers stay through a restart of the host.
            record.own_size = record.own_size or [*now]
            if (command := terminal.commands.current) and command is not self._began[0]:
                self._began = command, now
            terminal.resize(*size)

    async def _go_back(self) -> None:
        """A command gets back the size at which it began, since it may never ask again."""
        terminal = self._terminal
        while (own := terminal.record.own_size) and not self._requested:
            command, size = self._began
            if terminal.live is None:
                terminal.record.own_size = None
            elif terminal.commands.current is None:
                self.set_own((own[0], own[1]))
            elif command is terminal.commands.current and size == tuple(own):
                self.set_own(size)  # There is no need to follow it to its end.
            else:
                if command is terminal.commands.current:
                    terminal.resize(*size)
                await terminal.recorder.changes.next()
