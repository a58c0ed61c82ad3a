"""The record of one terminal's commands: when each began and ended, and which lines are its own."""

import ntpath
import posixpath
import time
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from jupyter_pty.history import History
from jupyter_pty.history.records import CommandRecord, TerminalRecord
from jupyter_pty.host.output import bookmarks
from jupyter_pty.host.output.lines import Lines
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.host.shared.changes import Changes
from jupyter_pty.host.shared.journal import Journal, Sender
from jupyter_pty.host.shared.known_secrets import KnownSecrets
from jupyter_pty.secrets.variables import assigned_in
from jupyter_pty.term.shell.dialects import WINDOWS_FOLDER
from jupyter_pty.term.shell.stack import NestedShell

_RECENT = 100


class Interruption(NamedTuple):
    signal: int | None
    """None if the whole terminal is being ended."""
    sender: Sender
    time: float


class CommandLog:
    def __init__(
        self,
        terminal: TerminalRecord,
        recorder: Recorder,
        history: History,
        journal: Journal,
        secrets: KnownSecrets,
        latest: CommandRecord | None,
    ) -> None:
        self._terminal, self._recorder = terminal, recorder
        self._history, self._journal = history, journal
        self._secrets = secrets
        self.latest = latest
        self.last_exit_code = latest.exit_code if latest else None
        self.recent = deque([latest] if latest else [], _RECENT)
        """The latest that have begun, for viewers to mark."""
        self.begun = True
        """False while the current command waits for the shell to take it."""
        self.nested: NestedShell | None = None
        """The shell that takes commands, unless that is the terminal's own."""
        self.interruption: Interruption | None = None
        """The last signal that someone has sent to the latest command."""
        self.was_signalled = False
        """This stays, though the command has outlived the signal and takes input."""
        self.on_change: Callable[[CommandRecord], None] = lambda _: None
        """Called when a command has begun, and when it has ended."""
        self.ends = Changes()

    @property
    def folder(self) -> str:
        return self.nested.folder if self.nested else self._terminal.cwd

    @property
    def current(self) -> CommandRecord | None:
        """The command that runs, or that waits for the shell to take it."""
        return self.latest if self.latest and self.latest.duration is None else None

    async def find(self, command_id: int | None) -> CommandRecord | None:
        for command in (self.latest, *reversed(self.recent)):
            if command is not None and command.id == command_id:
                return command
        return None if command_id is None else await self._history.get_command(command_id)

    def lines_of(self, command: CommandRecord, lines: Lines) -> tuple[int, int]:
        """The first and last line of a command's output so far."""
        if command.last_line is not None:
            return command.first_line, command.last_line
        # Neither the prompt nor what the rc files print is the output of a command yet to begin.
        return (
            (command.first_line, lines.total) if self.begun else (lines.settled + 1, lines.settled)
        )

    def add(
        self, text: str, sender: Sender, request_id: str | None = None, cwd: str | None = None
    ) -> CommandRecord:
        line = self._recorder.transcript.cursor_line
        command = CommandRecord(
            id=self._history.new_command_id(),
            terminal_id=self._terminal.id,
            command=text,
            source=sender[0],
            client=sender[1],
            request_id=request_id,
            login=self.nested.login if self.nested else None,
            cwd=cwd or self.folder,
            end_cwd=self.folder if cwd else None,
            started=time.time(),
            echo_line=line,
            first_line=line,
            first_byte=self._recorder.size,
        )
        self.put(command)
        return command

    def put(self, command: CommandRecord) -> None:
        """A new one, or one that the last host could not store."""
        self.latest, self.begun = command, False
        self.interruption, self.was_signalled = None, False
        self._terminal.source, self._terminal.client = command.source, command.client
        self._secrets.learn(self._terminal, assigned_in(command.command))
        bookmarks.note_command(self._terminal, command, self.folder)
        self._save(command)

    def begin(self, echo_line: int | None = None) -> None:
        """What is printed from now on is the current command's."""
        command, recorder = self.current, self._recorder
        assert command is not None
        recorder.seal()
        self.begun = True
        command.first_line = recorder.transcript.final + 1
        command.echo_line = min(echo_line or command.first_line, command.first_line)
        command.first_byte = recorder.size
        # Said again here, so that a replay of the command need not search back for its size.
        terminal = self._terminal
        self._history.append_resize(terminal.id, terminal.cols, terminal.rows, recorder.now)
        command.started = recorder.now
        on_windows = WINDOWS_FOLDER.match(self.folder)  # There, only Git Bash knows where / is.
        if command.end_cwd is None:
            command.cwd = self.folder
        elif not command.cwd.startswith(("~", "/") if on_windows else "~"):
            paths = ntpath if on_windows else posixpath
            command.cwd = paths.normpath(paths.join(self.folder, command.cwd))
        self.recent.append(command)
        self._save(command)
        self._journal.add_for_command("command", "started", command)
        self.on_change(command)

    def note_signal(self, number: int | None, sender: Sender) -> None:
        self.interruption, self.was_signalled = Interruption(number, sender, time.time()), True

    def finish(self, exit_code: int | None, *, prompt_follows: bool = False) -> None:
        """End the current command, if there is one. None is an end that no one saw."""
        command, recorder = self.current, self._recorder
        if command is None:
            return
        command.end_byte, self.begun = recorder.size, True
        if exit_code != 0:
            recorder.leave_alternate()
        tail = recorder.transcript.tail()
        command.unterminated = bool(tail) and not tail.endswith("\n")
        if prompt_follows:
            recorder.start_fresh_line()
        recorder.seal()
        command.last_line = max(recorder.transcript.final, command.first_line - 1)
        command.duration = max(0.0, recorder.now - command.started)
        command.exit_code = self.last_exit_code = exit_code
        bookmarks.note_end(self._terminal, command, command.end_cwd or self.folder)
        command.end_cwd = self.folder
        self._save(command)
        self._journal.add_for_command("command", "finished", command)
        self.ends.notify()
        self.on_change(command)

    def _save(self, command: CommandRecord) -> None:
        self._history.save_command(command)
        self._recorder.changes.notify()
