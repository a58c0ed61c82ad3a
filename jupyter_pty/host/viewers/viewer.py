"""What one stream sends, and when. `docs/reference/streams.md` has the protocol.

A viewer pulls from the recording at its own pace, so it never slows the job or another viewer.
"""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from jupyter_pty.caller import Caller
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.commands.archive import describe_command
from jupyter_pty.host.output import hiding
from jupyter_pty.host.terminal import description
from jupyter_pty.host.terminal.access import check_access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.viewers.pictures import picture
from jupyter_pty.secrets.hider import CUT, Hider
from jupyter_pty.term.queries import QueryFilter

_FRAME = 2**16
_MOST_UNACKNOWLEDGED = 2**18
_MOST_BEHIND = 2**20
_SKIP_PAUSE = 0.1
"""A viewer that cannot keep up with a flood is repainted no more often than this."""
_CALM_TIME, _CALM_BYTES = 0.01, 2**12
"""Output is calm when it brings less than this many bytes in this many seconds."""
_LONGEST_LULL = 0.3
"""Seconds of calm after which a flood is taken to be over."""


class _Edge(NamedTuple):
    """Where in the recording a command starts or ends. They sort as they happened."""

    command_id: int
    is_end: bool
    offset: int


class Viewer:
    def __init__(
        self,
        terminal: HostedTerminal,
        caller: Caller,
        command: CommandRecord | None,
        offset: int | None,
        send: Callable[[bytes | dict[str, Any]], None],
        room: asyncio.Event,
        *,
        acknowledges: bool,
        shows_images: bool,
    ) -> None:
        self._terminal, self._recorder, self._command = terminal, terminal.recorder, command
        self._caller = dataclasses.replace(caller, reads_only=True)
        self._write, self._room = send, room
        self._exact = offset is not None
        """It gets every byte, however far it falls behind."""
        self._position = offset
        self._acknowledges, self._shows_images = acknowledges, shows_images
        self._sent = self._acknowledged = 0
        self._filter = QueryFilter(shows_images=shows_images)
        self._status: object = None
        self._repaints = self._recorder.repaints
        self._marked = _Edge(0, False, 0)
        self._wants_the_end = False
        self._idle_at: int | None = None
        """The count of changes up to which it has sent everything."""

    def interrupted(self) -> None:
        """Who presses Ctrl-C wants to see what came of it, and not what is still on its way."""
        if self._position is not None and self._recorder.size - self._position > _FRAME:
            self._wants_the_end = True

    def acknowledge(self, total: int) -> None:
        self._acknowledged = total
        self._recorder.changes.notify()

    async def run(self) -> None:
        """Send until there is no more to send."""
        with contextlib.ExitStack() as leaving:
            if self._command is None and not self._exact and self._hider is None:
                self._recorder.previews.append(self._preview)
                leaving.callback(self._recorder.previews.remove, self._preview)
            if self._shows_images:
                self._recorder.image_viewers.append(self)
                leaving.callback(self._recorder.image_viewers.remove, self)
            await self._follow()

    def _preview(self, data: bytes) -> None:
        """What `_follow` would send next, sent before the time that recording it takes."""
        if self._idle_at != self._recorder.changes.count or self._position != self._recorder.size:
            return
        if self._room.is_set() and not self._is_congested and self._next_edge() is None:
            self._position += len(data)
            self._send_bytes(self._filtered(data))

    async def _follow(self) -> None:
        changes = self._recorder.changes
        while True:
            await self._room.wait()
            seen = changes.count
            if self._terminal.deleted:
                return self._send({"type": "end", "deleted": True, "exit_code": None})
            self._send_status()
            start, end, is_over = self._extent()
            if self._is_congested:
                pass
            elif start is not None and await self._send_more(start, end):
                await asyncio.sleep(0)  # A reader that keeps up must hold no one else up.
                continue
            elif is_over:
                source = self._command or self._terminal.record
                return self._send({"type": "end", "exit_code": source.exit_code})
            if seen == changes.count:
                self._idle_at = seen
                await changes.next()

    def _send(self, message: bytes | dict[str, Any]) -> None:
        check_access(self._terminal, self._caller)  # It may have been closed to agents since.
        self._write(message)

    def _filtered(self, data: bytes) -> bytes:
        return self._filter.feed(data, (self._terminal.record.cols, self._terminal.record.rows))

    @property
    def _hider(self) -> Hider | None:
        return self._terminal.hider_for(self._caller)

    @property
    def _is_congested(self) -> bool:
        return self._acknowledges and self._sent - self._acknowledged > _MOST_UNACKNOWLEDGED

    def _extent(self) -> tuple[int | None, int, bool]:
        """Where its part of the recording starts and ends, and whether that end is final."""
        terminal, command = self._terminal, self._command
        if command is None:
            return 0, self._recorder.size, self._exact and terminal.live is None
        if command.end_byte is not None:
            return command.first_byte, command.end_byte, True
        return command.first_byte if terminal.commands.begun else None, self._recorder.size, False

    async def _send_more(self, start: int, end: int) -> bool:
        position = self._position
        if not self._exact and self._repaints != self._recorder.repaints:
            self._repaints, position = self._recorder.repaints, None
        if not self._exact and position is None:
            await self._repaint()
            return True
        if not self._exact and (end - (position or 0) > _MOST_BEHIND or self._wants_the_end):
            await self._sit_out_flood()
            if not self._terminal.deleted:
                await self._repaint()
            return True
        position = max(start, position or 0)
        if upcoming := self._next_edge():
            if upcoming[0].offset <= position:
                self._mark(*upcoming)
                return True
            end = min(end, upcoming[0].offset)
        if position >= end:
            return False
        offset, data = await self._next_frame(position, end)
        shown = data
        if data and (hider := self._hider):
            data, shown = await self._without_secrets(hider, offset, data)
            if not data:
                return False
        counted, self._position = self._position, offset + len(data)
        if self._exact:  # Or after a crash, its offset would stand for other bytes.
            await self._terminal.services.commit()
            if offset != counted:
                self._send({"type": "skip", "offset": offset})
        self._send_bytes(shown if self._exact else self._filtered(shown))
        if self._exact and len(shown) != len(data):
            self._send({"type": "skip", "offset": offset + len(data)})
        return True

    async def _without_secrets(self, hider: Hider, offset: int, data: bytes) -> tuple[bytes, bytes]:
        """As much of a frame as need not wait for the rest of a secret, and how that is shown."""
        before = await hiding.before(self._recorder, offset)
        is_open = self._terminal.live is not None and not self._extent()[2]
        if is_open and offset + len(data) == self._recorder.size:
            data = data[: hider.decided(before, data)]
        return data, (await hiding.hidden(hider, self._recorder, offset, [data]))[0]

    async def _next_frame(self, start: int, end: int) -> tuple[int, bytes]:
        """The first bytes that are kept of a range, with no gap among them, and their offset."""
        size = min(end - start, _FRAME)
        if len(data := await self._recorder.recording(start, start + size)) == size:
            return start, data
        history = self._terminal.services.history
        chunks = await history.read_recording(self._terminal.record.id, start, size)
        start, run = min(end, next((c.offset for c in chunks if c.data), end)), bytearray()
        for chunk in chunks:
            if chunk.offset == start + len(run):
                run += chunk.data
        return start, bytes(run[: end - start])

    async def _sit_out_flood(self) -> None:
        """Show glimpses of it. Scrollback is costly to paint, and would be gone in a moment."""
        glimpse_due = flooded_at = time.monotonic()
        while not (self._terminal.deleted or self._extent()[2]):
            before = self._recorder.size
            await asyncio.sleep(_CALM_TIME)
            await self._room.wait()
            now, is_calm = time.monotonic(), self._recorder.size - before < _CALM_BYTES
            if not is_calm:
                flooded_at = now
            elif now > flooded_at + _LONGEST_LULL:
                return
            self._send_status()
            is_due = now >= glimpse_due or (is_calm and self._command is None)
            if is_due and self._position != self._recorder.size and not self._is_congested:
                await self._repaint(glimpse=True)
                glimpse_due = time.monotonic() + _SKIP_PAUSE

    async def _repaint(self, *, glimpse: bool = False) -> None:
        self._filter, self._wants_the_end = QueryFilter(shows_images=self._shows_images), False
        line, end = self._recorder.transcript.cursor_line, self._extent()[1]
        if glimpse and self._command is None and self._terminal.live is not None:
            drawing = self._recorder.screen.snapshot(scrollback=False)
        else:
            drawing = await picture(self._terminal, self._command, images=self._shows_images)
        if hider := self._hider:
            drawing = hider.part(CUT, drawing, CUT)
        self._position = end
        while (passed := self._next_edge()) and passed[0].offset <= end:
            self._marked = passed[0]
        record = self._terminal.record
        self._send(
            {
                "type": "snapshot",
                "cols": record.cols,
                "rows": record.rows,
                "offset": end,
                "line": line,
            }
        )
        self._send_bytes(self._filtered(drawing))

    def _send_bytes(self, data: bytes) -> None:
        if data:
            self._sent += len(data)
            self._send(data)

    def _send_status(self) -> None:
        if (status := description.summary(self._terminal)) != self._status:
            self._status = status
            self._send({"type": "status", "terminal": description.describe(self._terminal)})

    def _next_edge(self) -> tuple[_Edge, CommandRecord] | None:
        """The first start or end of a command that has yet to be marked."""
        if self._command is not None or self._exact:
            return None
        edges = []
        for command in reversed(self._terminal.commands.recent):
            if command.id < self._marked.command_id:
                break
            edges.append((_Edge(command.id, False, command.first_byte), command))
            if command.end_byte is not None:
                edges.append((_Edge(command.id, True, command.end_byte), command))
        return min((e for e in edges if e[0] > self._marked), key=lambda e: e[0], default=None)

    def _mark(self, edge: _Edge, command: CommandRecord) -> None:
        self._marked = edge
        described = describe_command(command, self._terminal.name)
        self._send({"type": "command", "ended": edge.is_end, "command": described})
