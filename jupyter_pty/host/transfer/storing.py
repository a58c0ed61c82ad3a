"""An import's records on their way into history."""

import os
import re
from array import array

from jupyter_pty import secrets
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.formats import records
from jupyter_pty.formats.records import MOST_CHECKPOINTS
from jupyter_pty.history import History
from jupyter_pty.history.records import CheckpointRecord, CommandRecord, TerminalRecord
from jupyter_pty.host.transfer.acceptance import printable
from jupyter_pty.term.transcript import Transcript

_MOST_CHECKPOINT_CHARS = 100_000_000
"""Of all together, since they are listed together."""
_LONGEST_LABEL, _LONGEST_NOTE = 200, 10_000
_BASIC = (
    *("HOME", "LANG", "LC_ALL", "LOGNAME", "PATH", "SHELL", "TMPDIR", "USER"),
    *("APPDATA", "COMSPEC", "LOCALAPPDATA", "PATHEXT", "SYSTEMROOT", "TEMP", "USERPROFILE"),
)
"""The importer's own stand in where a format keeps no variables, or no shell could be restored."""
# No transcript holds these, and its readers count on that.
_CONTROLS = bytes([*range(9), *range(11, 32), 127])
_WIDE_CONTROL = re.compile(rb"\xc2[\x80-\x9f]")


class Storing:
    def __init__(self, history: History, terminal: TerminalRecord, caller: Caller) -> None:
        self._history, self._terminal = history, terminal
        self._basic_env = {name: caller.env[name] for name in _BASIC if name in caller.env}
        self._next_byte, self._next_line = 0, 1
        self._unfinished: tuple[bytes, float] | None = None
        self._command_ids = array("q", [0])
        self._checkpoints = self._checkpoint_chars = 0

    async def add(self, record: records.Record) -> None:
        history, terminal_id = self._history, self._terminal.id
        match record:
            case records.Output():
                await self._skip_to(offset=record.offset)
                history.append_output(terminal_id, record.data, record.time, record.line)
                self._next_byte += len(record.data)
            case records.Resize():
                history.append_resize(terminal_id, record.cols, record.rows, record.time)
            case records.Lines():
                await self._add_lines(record)
            case records.Command():
                self._command_ids.append(new_id := history.new_command_id())
                history.save_command(
                    CommandRecord(id=new_id, terminal_id=terminal_id, **vars(record))
                )
            case records.Checkpoint():
                history.save_checkpoint(self._checkpoint(record))
            case records.End():
                await self._end(record)

    async def _add_lines(self, lines: records.Lines) -> None:
        await self._skip_to(line=lines.line)
        text = _WIDE_CONTROL.sub(b"", lines.text.encode().translate(None, _CONTROLS))
        whole, newline, rest = text.rpartition(b"\n")
        if newline:
            self._history.append_lines(self._terminal.id, whole + newline, lines.time)
            self._next_line += whole.count(b"\n") + 1
        self._unfinished = (rest, lines.time) if rest else None

    async def _skip_to(self, *, line: int = 1, offset: int = 0) -> None:
        if line > self._next_line or offset > self._next_byte:
            await self._history.skip_to(self._terminal.id, line=line, offset=offset)
            self._next_line = max(self._next_line, line)
            self._next_byte = max(self._next_byte, offset)

    async def _end(self, end: records.End) -> None:
        terminal = self._terminal
        terminal.cols, terminal.rows, terminal.exit_code = max(end.cols, 2), end.rows, end.exit_code
        terminal.last_activity = min(end.last_activity, terminal.last_activity)
        await self._skip_to(line=end.lines + (self._unfinished is None), offset=end.bytes)
        if self._unfinished is None:
            return
        # A tail is read back through a transcript, and one that it would change is kept as a line.
        text, time = self._unfinished
        trial = Transcript(terminal.cols, terminal.rows)
        trial.feed(text)
        if trial.tail().encode() == text and not trial.final:
            self._history.set_tail(terminal.id, text.decode(), time)
        else:
            self._history.append_lines(terminal.id, text + b"\n", time)

    def _checkpoint(self, mark: records.Checkpoint) -> CheckpointRecord:
        terminal = self._terminal
        env, hidden = secrets.parted(
            self._basic_env | terminal.env if mark.env is None else mark.env
        )
        self._checkpoints += 1
        self._checkpoint_chars += len(repr(mark))
        if self._checkpoints > MOST_CHECKPOINTS or self._checkpoint_chars > _MOST_CHECKPOINT_CHARS:
            raise PtyError(
                "limit",
                f"An import holds at most {MOST_CHECKPOINTS:,} checkpoints or markers, of "
                f"{_MOST_CHECKPOINT_CHARS // 10**6} MB in all. Remove some, and export it again.",
            )
        return CheckpointRecord(
            id=f"c-{os.urandom(6).hex()}",
            terminal_id=terminal.id,
            label=printable(mark.label)[:_LONGEST_LABEL] or str(self._checkpoints),
            note=mark.note[:_LONGEST_NOTE],
            line=mark.line,
            last_command_id=self._command_ids[mark.commands],
            created=mark.created,
            cwd=os.path.join(terminal.cwd, mark.cwd) if mark.cwd else terminal.cwd,
            screen=mark.screen,
            env=env,
            secrets=sorted(hidden.union(mark.secrets)),
        )
