"""A terminal as it stood at one moment, read from history a little at a time."""

import bisect
import dataclasses
import time
from array import array
from collections.abc import AsyncIterator

from jupyter_pty import secrets
from jupyter_pty.formats import records
from jupyter_pty.history.records import CommandRecord, TerminalRecord
from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.places.profiles import WorkspaceRecord
from jupyter_pty.host.terminal.hosted import HostedTerminal

_PAGE_BYTES = 2**18
_PAGE_COMMANDS = 2000


class Snapshot:
    """A terminal that runs on meanwhile adds no output or command to it."""

    def __init__(self, terminal: HostedTerminal, watches: Watches) -> None:
        record, recorder = terminal.record, terminal.recorder
        self.terminal, self._id, self._history = terminal, record.id, terminal.services.history
        workspace = terminal.services.workspaces.by_name.get(record.workspace or "")
        self.header = records.Header(
            terminal=_profile(record),
            workspace=_profile(workspace) if workspace else None,
            watches=watches.export(terminal),
            program=record.program,
            created=record.created,
        )
        self.lines = recorder.lines()
        self.end = records.End(
            lines=self.lines.total,
            bytes=recorder.size,
            cols=record.cols,
            rows=record.rows,
            last_activity=record.last_activity,
            exit_code=record.exit_code,
        )
        self._time, self._tail = time.time(), recorder.transcript.tail()
        latest = terminal.commands.latest
        self._latest = latest and dataclasses.replace(latest)
        if self._latest is not None and self._latest.last_line is None:
            span = terminal.commands.lines_of(self._latest, self.lines)
            self._latest.first_line, self._latest.last_line = span

    async def recording(self) -> AsyncIterator[records.Output | records.Resize]:
        offset, end = 0, self.end.bytes
        while offset < end:
            chunks = await self._history.read_recording(self._id, offset, _PAGE_BYTES)
            for chunk in chunks:
                if chunk.offset > end:
                    return
                if chunk.size:
                    yield records.Resize(time=chunk.time, cols=chunk.size[0], rows=chunk.size[1])
                elif data := chunk.data[: end - chunk.offset]:
                    yield records.Output(
                        offset=chunk.offset, time=chunk.time, line=chunk.line, data=data
                    )
            offset = chunks[-1].offset + len(chunks[-1].data) if chunks else end

    def offset_in_file(self, offset: int) -> int:
        """Where an offset of the recording lies in what `recording` has given."""
        return offset

    async def printed(self, start: int, end: int) -> bytes:
        return await self.terminal.recorder.recording(start, end)

    async def transcript(self) -> AsyncIterator[records.Lines]:
        """Lines that are no longer kept are skipped."""
        line, last = 1, self.lines.final
        while line <= last:
            passages = await self._history.read_passages(self._id, line, last, _PAGE_BYTES)
            for each in passages:
                yield records.Lines(line=each.start, time=each.time, text=each.text.decode())
            line = passages[-1].stop if passages else last + 1
        if self._tail:
            yield records.Lines(line=last + 1, time=self.end.last_activity, text=self._tail)

    async def commands(self) -> AsyncIterator[records.Command]:
        async for command in self._stored_commands():
            yield self._as_ended(command)

    async def checkpoints(self) -> list[records.Checkpoint]:
        stored = await self._history.list_checkpoints(self._id)
        ids = array("q")
        if stored:
            async for command in self._stored_commands():
                ids.append(command.id)
        return [
            records.Checkpoint(
                label=each.label,
                note=each.note,
                line=min(each.line, self.end.lines),
                commands=bisect.bisect(ids, each.last_command_id),
                created=each.created,
                cwd=each.cwd,
                screen=each.screen,
                env=each.env,
                secrets=each.secrets,
            )
            for each in stored
        ]

    async def _stored_commands(self) -> AsyncIterator[CommandRecord]:
        if self._latest is None:
            return
        for after in range(0, self._latest.id - 1, _PAGE_COMMANDS):
            last = min(after + _PAGE_COMMANDS, self._latest.id - 1)
            for command in await self._history.commands_between(self._id, after, last):
                yield command
        yield self._latest

    def _as_ended(self, command: CommandRecord) -> records.Command:
        """One that still runs ends here, with no exit code. A crash may have cost one its lines."""
        end = self.end
        last_line = min(end.lines if command.last_line is None else command.last_line, end.lines)
        end_byte = min(end.bytes if command.end_byte is None else command.end_byte, end.bytes)
        so_far = max(0.0, self._time - command.started)
        return records.Command(
            command=command.command,
            source=command.source,
            client=command.client,
            login=command.login,
            cwd=command.cwd,
            end_cwd=command.end_cwd,
            started=command.started,
            duration=so_far if command.duration is None else command.duration,
            exit_code=command.exit_code,
            echo_line=min(command.echo_line, command.first_line, last_line + 1),
            first_line=min(command.first_line, last_line + 1),
            last_line=last_line,
            unterminated=command.unterminated,
            first_byte=min(command.first_byte, end_byte),
            end_byte=end_byte,
        )


def _profile(record: TerminalRecord | WorkspaceRecord) -> records.Profile:
    env, hidden = secrets.parted(record.env)
    return records.Profile(
        name=record.name,
        cwd=record.cwd,
        shell=record.shell,
        env=env,
        secrets=sorted(hidden),
        startup_commands=list(record.startup_commands),
        sandbox=record.sandbox,
    )
