"""Gathering the numbers in a stretch of a terminal's recording, and `read_metrics`."""

import asyncio
import time
from bisect import bisect_right
from collections.abc import Sequence

import re2

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history import Pattern
from jupyter_pty.history.recording import Chunk
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.output import hiding
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.term.metrics.frames import FrameReader
from jupyter_pty.term.metrics.table import Places, Table, places_of_groups

Run = tuple[HostedTerminal, CommandRecord]
_MOST_COMMANDS = 100
_LAST_ID = 2**62
_BATCH_BYTES = 2**20
_MOMENT = 0.25
"""Seconds for which an unfinished frame may yet be in the middle of a number."""


def places_for(pattern: str | None) -> Places | None:
    if pattern is None:
        return None
    Pattern(pattern, regex=True)  # It words the errors.
    compiled = re2.compile(pattern.encode())
    re2.purge()
    if not compiled.groupindex:
        raise PtyError("invalid", r"The pattern needs a named group, as in loss (?P<loss>\S+).")
    return places_of_groups(compiled)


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


class MetricsReader:
    def __init__(self, terminals: Terminals, jobs: Monitor) -> None:
        self._terminals, self._jobs = terminals, jobs

    async def runs(self, caller: Caller, terminal: str | None, ids: list[int]) -> list[Run]:
        if len(ids) > _MOST_COMMANDS:
            raise PtyError("limit", f"Give at most {_MOST_COMMANDS} commands.")
        find = self._terminals.find_with_command
        found = [await find(terminal, each, caller) for each in dict.fromkeys(ids)]
        return [(owner, await self._jobs.as_job(owner, each)) for owner, each in found if each]

    async def read(
        self,
        caller: Caller,
        terminal: str | None,
        command_ids: list[int],
        names: list[str],
        pattern: str | None,
        max_rows: int,
    ) -> models.Metrics:
        places = places_for(pattern)
        runs = await self.runs(caller, terminal, command_ids)
        result = models.Metrics(rows=[], names=[], total_rows=0, more_names=False)
        parts: Sequence[tuple[HostedTerminal, CommandRecord | None]] = runs
        for owner, command in parts or [(self._terminals.find(terminal, caller), None)]:
            history, table = owner.services.history, Table(max_rows, names, places, len(runs) or 1)
            commands = (
                [command]
                if command
                else await history.commands_between(owner.record.id, 0, _LAST_ID)
            )
            if command is None:
                table.skipped = [n for c in commands for n in range(c.echo_line, c.first_line)]
            await gather(table, owner, caller, bytes_of(owner, command))
            await asyncio.to_thread(_add_rows, result, table, [] if len(runs) == 1 else commands)
        return result


def _add_rows(result: models.Metrics, table: Table, commands: list[CommandRecord]) -> None:
    """Each row names the one of those commands that printed it."""
    names, starts = dict.fromkeys(result.names), [each.first_line for each in commands]
    for printed, line, values in table.rows():
        row: dict[str, models.Number] = {"time": printed, "line": line}
        if at := bisect_right(starts, line):
            command = commands[at - 1]
            if command.last_line is None or line <= command.last_line:
                row["command_id"] = command.id
        for name, value in values.items():
            row[name], names[name] = models.as_number(value), None
        result.rows.append(row)
    result.names = [*names]
    result.total_rows += table.total_rows
    result.more_names |= table.has_more_names
