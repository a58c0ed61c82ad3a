"""A snapshot less its secrets, which is what an export holds by default."""

import asyncio
import time
from bisect import bisect_right
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

from jupyter_pty.formats import records
from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.output import hiding
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.transfer.snapshot import Snapshot
from jupyter_pty.models import ExportFormat
from jupyter_pty.secrets.hider import CONTEXT, CUT, Edit, Hider, edited

Part = TypeVar("Part")

_PAGE_BYTES = 2**17
_MOST_COMPARED = 300
_COUNTING_SECONDS = 20.0
"""The count goes ahead of the file, and a proxy waits only so long for a reply to begin."""


class HiddenSnapshot(Snapshot):
    def __init__(self, terminal: HostedTerminal, watches: Watches, hider: Hider) -> None:
        super().__init__(terminal, watches)
        self._hider, self._exact_header = hider, self.header
        self.header, self.lines = hider.within(self.header), self.lines.hidden_by(hider)
        self._is_clean = False
        """Counting found nothing, so there is no need to look again."""
        self._offsets = [0]
        self._moved_offsets = [0]
        """Where each marker ends in the recording, and where in the file's."""

    async def count(self, format: ExportFormat) -> tuple[int, bool]:
        """How many different secrets are left out of such a file, and whether all were counted."""
        self._hider.met = met = set[bytes]()
        parts: list[AsyncIterator[object]] = []
        parts += [self.transcript()] * (format != "cast")
        parts += [self.recording()] * (format in ("bundle", "cast"))
        parts += [self.commands()] * (format in ("bundle", "ipynb"))
        deadline = time.monotonic() + _COUNTING_SECONDS
        try:
            if format == "bundle":
                self._hider.within(self._exact_header)
                await self.checkpoints()
            for part in parts:
                async for _ in part:
                    if time.monotonic() > deadline:
                        return _different(met), False
        finally:
            self._hider.met = None
        self._is_clean = not met
        return _different(met), True

    async def recording(self) -> AsyncIterator[records.Output | records.Resize]:
        self._offsets, self._moved_offsets = [0], [0]
        async for record, edits in self._with_edits(super().recording(), _output_of):
            if isinstance(record, records.Output):
                for start, stop, replacement in edits:
                    moved = self.offset_in_file(record.offset + start) + len(replacement)
                    self._offsets.append(record.offset + stop)
                    self._moved_offsets.append(moved)
                record.offset = self.offset_in_file(record.offset)
                record.data = edited(record.data, edits)
            if isinstance(record, records.Resize) or record.data:
                yield record

    def offset_in_file(self, offset: int) -> int:
        at = bisect_right(self._offsets, offset)
        moved = self._moved_offsets[at - 1] + offset - self._offsets[at - 1]
        return min([moved, *self._moved_offsets[at : at + 1]])

    async def printed(self, start: int, end: int) -> bytes:
        data, hider = await super().printed(start, end), None if self._is_clean else self._hider
        return (await hiding.hidden(hider, self.terminal.recorder, start, [data]))[0]

    async def transcript(self) -> AsyncIterator[records.Lines]:
        async for lines, edits in self._with_edits(super().transcript(), _text_of):
            if edits:
                lines.text = edited(_text_of(lines), edits).decode(errors="replace")
            yield lines

    async def commands(self) -> AsyncIterator[records.Command]:
        async for command in super().commands():
            yield self._hider.within(command)

    async def checkpoints(self) -> list[records.Checkpoint]:
        return [*map(self._hider.within, await super().checkpoints())]

    async def _with_edits(
        self, parts: AsyncIterator[Part], data_of: Callable[[Part], bytes]
    ) -> AsyncIterator[tuple[Part, list[Edit]]]:
        before = b""
        async for page, after in _pages(parts, data_of):
            pieces = [*map(data_of, page)]
            if self._is_clean:
                edits: list[list[Edit]] = [[] for _ in page]
            else:
                edits = await asyncio.to_thread(self._hider.edits, before, pieces, after)
            before = (before + b"".join(pieces))[-CONTEXT:]
            for each in zip(page, edits, strict=True):
                yield each


async def _pages(
    parts: AsyncIterator[Part], data_of: Callable[[Part], bytes]
) -> AsyncIterator[tuple[list[Part], bytes]]:
    """Each with the bytes that follow it."""
    page, ahead, size, after = list[Part](), list[Part](), 0, b""
    async for part in parts:
        if size < _PAGE_BYTES:
            page.append(part)
            size += len(data_of(part))
            continue
        ahead.append(part)
        if len(after := after + data_of(part)) >= CONTEXT:
            yield page, after[:CONTEXT]
            page, ahead, size, after = ahead, [], len(after), b""
    yield page + ahead, CUT


def _different(secrets: set[bytes]) -> int:
    """A piece of one, as at the edge of a screen, is no other."""
    if len(secrets) > _MOST_COMPARED:
        return len(secrets)
    return sum(not any(one in other for other in secrets - {one}) for one in secrets)


def _output_of(record: records.Output | records.Resize) -> bytes:
    return record.data if isinstance(record, records.Output) else b""


def _text_of(lines: records.Lines) -> bytes:
    return lines.text.encode()
