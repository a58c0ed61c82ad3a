"""A snapshot in each format, as pieces of a file."""

import asyncio
import dataclasses
import zlib
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator

from jupyter_pty.formats import page, records
from jupyter_pty.formats.asciicast import CastWriter
from jupyter_pty.formats.bundle import BundleWriter
from jupyter_pty.formats.ipynb import NotebookWriter
from jupyter_pty.formats.unpacking import GZIP
from jupyter_pty.host.transfer.colours import coloured, coloured_pages
from jupyter_pty.host.transfer.snapshot import Snapshot
from jupyter_pty.models import ExportFormat

_PIECE_CHARS = 2**18
_CELL_CHARS = 100_000
"""A longer output is cut to its head and tail: no front end opens a notebook of a gigabyte."""


async def pieces(
    snapshot: Snapshot, format: ExportFormat, cast_version: int
) -> AsyncGenerator[bytes]:
    writers = {"bundle": _bundle, "text": _text, "html": _page, "ipynb": _notebook}
    texts = _cast(snapshot, cast_version) if format == "cast" else writers[format](snapshot)
    held, length = [], 0
    async for text in texts:
        held.append(text)
        length += len(text)
        if length >= _PIECE_CHARS:
            yield "".join(held).encode(errors="replace")
            held, length = [], 0
    yield "".join(held).encode(errors="replace")


async def gzipped(pieces: AsyncIterator[bytes]) -> AsyncGenerator[bytes]:
    packer = zlib.compressobj(1, wbits=GZIP)
    async for piece in pieces:
        yield await asyncio.to_thread(packer.compress, piece)
    yield packer.flush()


async def _bundle(snapshot: Snapshot) -> AsyncIterator[str]:
    writer = BundleWriter()
    yield writer.line(snapshot.header)
    # Lines go first, since history packs output against the lines that it has already.
    for part in (snapshot.transcript(), snapshot.recording()):
        async for record in part:
            yield writer.line(record)
    moved = snapshot.offset_in_file
    async for command in snapshot.commands():
        command.first_byte, command.end_byte = moved(command.first_byte), moved(command.end_byte)
        yield writer.line(command)
    for checkpoint in await snapshot.checkpoints():
        yield writer.line(checkpoint)
    yield writer.line(dataclasses.replace(snapshot.end, bytes=moved(snapshot.end.bytes)))


async def _cast(snapshot: Snapshot, version: int) -> AsyncIterator[str]:
    header, end = snapshot.header, snapshot.end
    # What comes before the first output that is kept would play as a blank screen.
    first = await anext(snapshot.recording(), None)
    size = first if isinstance(first, records.Resize) else end
    start = first.time if first else header.created
    writer = CastWriter(version, header.terminal.name, start, size.cols, size.rows)
    yield writer.header
    due = deque(await snapshot.checkpoints())
    async for record in snapshot.recording():
        while due and round(due[0].created, 3) < record.time:
            yield writer.marker(due[0].created, due.popleft().label)
        if isinstance(record, records.Resize):
            yield writer.resize(record.time, (record.cols, record.rows))
        else:
            yield writer.output(record.time, record.data)
    for checkpoint in due:
        yield writer.marker(checkpoint.created, checkpoint.label)
    yield writer.end(end.exit_code)


async def _text(snapshot: Snapshot) -> AsyncIterator[str]:
    line = 1
    async for lines in snapshot.transcript():
        yield _gap(lines.line - line) + lines.text
        line = lines.line + lines.text.count("\n")


async def _page(snapshot: Snapshot) -> AsyncIterator[str]:
    checkpoints = await snapshot.checkpoints()
    yield page.beginning(snapshot.header.terminal.name, snapshot.header.created, checkpoints)
    notes = [
        (each.last_line, page.failure(each.exit_code))
        async for each in snapshot.commands()
        if each.exit_code
    ]
    notes += [(each.line, page.checkpoint(at, each)) for at, each in enumerate(checkpoints, 1)]
    due, line = deque(sorted(notes, key=lambda note: note[0])), 1
    async for first, last, text in coloured_pages(snapshot, [after for after, _ in due]):
        while due and due[0][0] < first:
            yield due.popleft()[1]
        yield await asyncio.to_thread(page.lines, _gap(first - line) + text)
        line = last + 1
    yield "".join(note for _, note in due) + page.END


async def _notebook(snapshot: Snapshot) -> AsyncIterator[str]:
    writer, first = NotebookWriter(), await anext(snapshot.commands(), None)
    yield writer.beginning(snapshot.header.terminal.name, first.cwd if first else None)
    due, count = deque(await snapshot.checkpoints()), 0
    async for command in snapshot.commands():
        while due and due[0].commands <= count:
            yield writer.checkpoint(due.popleft())
        excerpt = await snapshot.lines.excerpt(command.first_line, command.last_line, _CELL_CHARS)
        text = excerpt.text.removesuffix("\n") if command.unterminated else excerpt.text
        if not excerpt.omitted_lines:
            text = await coloured(snapshot, text, command.first_byte, command.end_byte)
        yield writer.command(command, text)
        count += 1
    yield "".join(map(writer.checkpoint, due)) + writer.end()


def _gap(lines: int) -> str:
    return f"[{lines:,} line{'s' * (lines != 1)} not kept]\n" if lines else ""
