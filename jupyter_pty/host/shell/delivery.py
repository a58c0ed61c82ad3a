"""Handing a command to a shell.

A command is never typed. We type one short line, which reads the command from the tty with the echo
off and evaluates it; the echo of that line is held back and replaced by the command. So tabs, `!`,
open quotes and length do no harm, and nothing but the tty has to reach the shell.
"""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.changes import in_background
from jupyter_pty.host.command_log import CommandLog
from jupyter_pty.host.probe import Probe
from jupyter_pty.host.pty import Pty
from jupyter_pty.host.recorder import Recorder
from jupyter_pty.host.shell.ledger import SENDING
from jupyter_pty.term.echo import printable
from jupyter_pty.term.marks import Mark

if TYPE_CHECKING:
    from jupyter_pty.host.shell.driver import Phase, Shell

_PATIENCE = 20.0
_TAKING_PATIENCE, _PROMPT_PATIENCE = 20.0, 5.0
_KILL_LINE = b"\x15"


class Delivery:
    def __init__(
        self,
        shell: "Shell",
        recorder: Recorder,
        commands: CommandLog,
        pty: Pty,
        probe: Probe,
        commit: Callable[[], Coroutine[Any, Any, None]],
    ) -> None:
        self._shell, self._recorder, self._commands = shell, recorder, commands
        self._pty, self._probe, self._commit, self._curtain = pty, probe, commit, shell.curtain
        self.taken_at: float | None = 0.0
        """When the shell had read the latest sent command; None until it has."""
        self.unseen_text: Callable[[], str] = lambda: ""
        """What the shell must run before any other command, with no record and nothing shown."""
        self.on_unseen_done: Callable[[], None] = lambda: None
        self.asked_for_prompt = False
        """An empty line was sent, to learn whether a command's marks went in a crash."""
        self._wants_lines = False
        self._unseen: str | None = None
        self._committed: asyncio.Future[None] | None = None
        self._patience: asyncio.TimerHandle | None = None

    @property
    def runs_unseen(self) -> bool:
        return self._unseen is not None

    def start_soon(self) -> None:
        """Hand the pending command over at the prompt, unless someone's typing is in the way."""
        self.taken_at = None
        if self._shell.phase == "prompt":
            if self._shell.prompt.touched or self._shell.prompt.unsettled_for:
                in_background(self._start_when_clear())
            else:
                self.start()

    def start(self) -> None:
        """Hand over whatever waits. The caller knows that the line is empty."""
        shell, dialect, prompt = self._shell, self._shell.dialect, self._shell.prompt
        self._unseen = self.unseen_text() or None
        if self._unseen is None and self._commands.current is None:
            return
        shell.phase, self.taken_at = "delivering", None
        shell.save()
        # The command is on disk before it runs, so that a retry after a crash finds it.
        self._committed = in_background(self._commit())
        self._wait(self._give_up)
        keys = dialect.insert_key if prompt.touched else b""
        if dialect.take_key:
            self._pty.write(dialect.take_key)
        else:
            self._curtain.draw(dialect.line)
            keys += _KILL_LINE if prompt.stray_reply else b""
            self._pty.write(keys + dialect.line.encode() + b"\n")
        prompt.touched = prompt.stray_reply = prompt.typed_ahead = False

    def cancel(self, exit_code: int) -> None:
        """End the pending command without running it."""
        self._commands.begin()
        self._commands.finish(exit_code)
        self.taken_at = 0.0

    def note_wish(self, reading: Mark) -> None:
        """Not every release's hooks can take a command in short lines, so those that can ask."""
        self._wants_lines = reading.text == b"lines"

    def on_reading(self) -> None:
        """The shell has run our line, and waits for a payload."""
        shell, command = self._shell, self._commands.current
        if self._unseen is not None and shell.phase == "delivering":
            in_background(self._write_when_safe(self._unseen, "delivering"))
            return
        self._stop_waiting()
        if command is None or shell.phase != "delivering":
            # Someone ran our line by hand, or its command was given up on or lost in a crash.
            self._curtain.lift(b"\r\n")
            if command is not None and shell.phase == "running" and command.source != "person":
                self._commands.finish(None)
            if shell.phase == "prompt":
                shell.phase = "starting"
            self._write("", None)
            return
        if self._committed is not None and self._committed.done() and not self._pty.modes().echo:
            # The shell can then work while we do. What it prints is read only after this.
            self._write(command.command, command)
        else:
            self.write_command(command)
        self.begin(command)

    def on_taken(self) -> None:
        self.taken_at, self.asked_for_prompt = time.monotonic(), False

    def on_command_end(self) -> None:
        self._stop_waiting()
        self.asked_for_prompt = False
        if self._shell.phase == "running" and self.taken_at is None:
            self._pty.discard_unsent()
            self.taken_at = 0.0

    def on_prompt(self) -> None:
        if self._unseen is not None:
            self._unseen, self.taken_at = None, 0.0
            self.on_unseen_done()

    def begin(self, command: CommandRecord) -> None:
        """Show the command as if it had been typed. What follows is its output."""
        shell = self._shell
        self._recorder.leave_alternate()
        self._curtain.draw(shell.dialect.line)  # After a crash it is not drawn yet.
        self._curtain.lift(printable(command.command))
        self._recorder.start_fresh_line()
        self._commands.begin(shell.prompt.line)
        shell.phase = "running"
        shell.save()

    def write_command(self, command: CommandRecord) -> None:
        self.taken_at = None
        in_background(self._write_when_safe(command.command, "running"))

    def await_reading(self) -> None:
        """The last host typed our line, and died before the shell had run it."""
        self.taken_at = None
        self._curtain.draw(self._shell.dialect.line)
        self._wait(self._give_up)

    def await_taking(self) -> None:
        """The last host died round the time of a payload, which is not sent twice.

        If no mark comes, the shell has only part of it, or else that host read the marks and took
        them with it: the command may be running, or over.
        """
        self.taken_at = None
        self._wait(self._ask_for_prompt, _TAKING_PATIENCE)

    def close(self) -> None:
        self._stop_waiting()
        self._unseen = None

    async def _start_when_clear(self) -> None:
        shell = self._shell
        is_empty = await shell.line_is_empty()
        if shell.pending and is_empty:
            self.start()
        elif shell.pending and shell.phase == "prompt":
            self._commands.finish(None)  # Left waiting, it would run when no one expects it.

    async def _write_when_safe(self, text: str, phase: "Phase") -> None:
        if self._committed is not None:
            await self._committed
        for _ in range(50):  # Some shells print the mark first, and only then stop the echo.
            if not self._pty.modes().echo:
                break
            await asyncio.sleep(0.002)
        if self._shell.phase == phase:
            self._write(text, self._commands.current if phase == "running" else None)

    def _write(self, text: str, command: CommandRecord | None) -> None:
        self._shell.ledger.note([Mark(SENDING, b"%d" % command.id if command else b"")])
        self._pty.write(self._shell.dialect.payload(text, in_lines=self._wants_lines))

    def _ask_for_prompt(self) -> None:
        """At a prompt, an empty line brings the marks again, with the last exit code."""
        if self.taken_at is not None:
            return
        if self._pty.unsent:  # A restart has carried the rest over.
            self.await_taking()
            return
        # Keys are held back in this phase alone, so in another the line may not be empty.
        if self._shell.phase == "running" and not self._probe.job_has_tty(0):
            self.asked_for_prompt = True
            self._pty.write(b"\n")
        self._wait(self._interrupt_reading, _PROMPT_PATIENCE)

    def _interrupt_reading(self) -> None:
        if self.taken_at is not None:
            return
        if self._shell.phase == "prompt" or self._probe.job_has_tty(0) or self._probe.modes().echo:
            self.on_taken()
        else:
            self._pty.write(b"\x03")

    def _give_up(self) -> None:
        self._curtain.lift(b"")
        self._commands.finish(None)
        self._shell.phase, self.taken_at, self._unseen = "prompt", 0.0, None
        self._shell.prompt.touched = True

    def _wait(self, otherwise: Callable[[], None], patience: float = _PATIENCE) -> None:
        self._stop_waiting()
        self._patience = asyncio.get_running_loop().call_later(patience, otherwise)

    def _stop_waiting(self) -> None:
        if self._patience is not None:
            self._patience.cancel()
            self._patience = None
