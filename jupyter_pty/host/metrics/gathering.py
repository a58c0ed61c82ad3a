"""Gathering the numbers in a stretch of a terminal's recording."""

import asyncio
import time
from collections.abc import Sequence

from jupyter_pty.caller import Caller
from jupyter_pty.history.recording import Chunk
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.output import hiding
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.term.metrics.frames import FrameReader
from jupyter_pty.term.metrics.table import Table

_BATCH_BYTES = 2**20
_MOMENT = 0.25
"""Seconds for which an unfinished frame may yet be in the middle of a number."""


def bytes_of(terminal: HostedTerminal, command: CommandRecord | None) -> range:
    size = terminal.recorder.size
    if command is None:
        return range(size)
    if command.end_byte is not None:
        return range(command.first_byte, command.end_byte)
    return range(command.first_byte if terminal.commands.begun else size, size)


async def gather(table: Table, terminal: HostedTerminal, caller: Caller, stretch: range) -> None:
    recorder, hider, reader = terminal.recorder, terminal.hider_for(caller), FrameReader()
    is_printing = (
        stretch.stop == recorder.size and time.monotonic() < recorder.last_output + _MOMENT
    )
    is_whole = not (is_printing and terminal.commands.current)

    def add(reader: FrameReader, chunks: list[Chunk], pieces: Sequence[bytes]) -> None:
        table.add(reader.read([(p, c.line, c.time) for c, p in zip(chunks, pieces, strict=True)]))

    offset = stretch.start
    while chunks := await _read(terminal, offset, stretch.stop):
        if chunks[0].offset != offset:
            reader = FrameReader()
        pieces = await hiding.hidden(hider, recorder, chunks[0].offset, [c.data for c in chunks])
        await asyncio.to_thread(add, reader, chunks, pieces)
        offset = chunks[-1].offset + len(chunks[-1].data)
    table.add(reader.read([], is_end=is_whole))


async def _read(terminal: HostedTerminal, offset: int, stop: int) -> list[Chunk]:
    """The next output that is kept, as far as a gap."""
    chunks: list[Chunk] = []
    if offset < stop:
        size = min(_BATCH_BYTES, stop - offset)
        for chunk in await terminal.services.history.read_recording(
            terminal.record.id, offset, size
        ):
            if chunk.offset >= stop or (chunks and chunk.offset != offset):
                break
            if chunk.data:
                chunk.data = chunk.data[: stop - chunk.offset]
                chunks.append(chunk)
                offset = chunk.offset + len(chunk.data)
    return chunks
