"""`read_recording`: a page of output with its timing, fit to be written to any terminal."""

import math

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.output import hiding
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.term.framing import IMAGE_START, MAX_IMAGE, Framer
from jupyter_pty.term.queries import QueryFilter

_SAME_FRAME = 0.01
"""No eye tells apart what came within this many seconds."""
_LEAST_BYTES = 256


async def page(
    terminal: HostedTerminal,
    caller: Caller,
    command: CommandRecord | None,
    offset: int,
    max_bytes: int,
) -> models.Recording:
    record, history, hider = terminal.record, terminal.services.history, terminal.hider_for(caller)
    start, end, since, until = 0, terminal.recorder.size, 0.0, math.inf
    if command is not None:
        start, since = command.first_byte, command.started
        if command.end_byte is not None:
            end, until = command.end_byte, since + (command.duration or 0)
    offset = min(max(offset, start), end)
    max_bytes = min(max(max_bytes, _LEAST_BYTES), end - offset)
    chunks = await history.read_recording(record.id, offset, max_bytes) if max_bytes else []
    frames: list[models.Frame] = []
    framer, queries, raw, reached = Framer(), QueryFilter(), bytearray(), end
    pieces = [chunk.data[: max(0, end - chunk.offset)] for chunk in chunks]
    first = chunks[0].offset if chunks else offset
    shown = await hiding.hidden(hider, terminal.recorder, first, pieces)
    for chunk, data, hidden in zip(chunks, pieces, shown, strict=True):
        if chunk.offset >= end:
            reached = end
            break
        raw += data
        reached = chunk.offset + len(data)
        if chunk.size:
            frames.append(models.Frame(time=chunk.time, text="", size=list(chunk.size)))
        elif text := queries.feed(
            framer.feed(hidden).encode(), (record.cols, record.rows)
        ).decode():
            if frames and frames[-1].text and chunk.time - frames[-1].time < _SAME_FRAME:
                frames[-1].text += text
            else:
                frames.append(models.Frame(time=chunk.time, text=text))
    is_one_image = len(framer.unfinished) == len(raw) and IMAGE_START.match(
        raw[1:32].decode("latin-1")
    )
    if reached < end and is_one_image and max_bytes <= MAX_IMAGE:  # Or its rest would show as text.
        return await page(terminal, caller, command, offset, 4 * max_bytes)
    # The next page starts with the sequence or character in which this one stops.
    if reached < end and len(framer.unfinished) < len(raw) and raw.endswith(framer.unfinished):
        reached -= len(framer.unfinished)
    return models.Recording(
        terminal=record.name,
        command=command.command if command else None,
        cols=record.cols,
        rows=record.rows,
        frames=frames,
        markers=[
            models.Marker(time=round(each.created, 3), label=each.label)
            for each in await history.list_checkpoints(record.id)
            if since <= each.created <= until
        ],
        start=start,
        end=end,
        next_offset=reached if reached < end else None,
    )
