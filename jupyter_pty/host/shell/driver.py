"""Following a shell through its marks, and handing it commands.

    A;STATUS[;CWD]  the prompt begins           B[;silent]  it is ready; silent: no C will come
    P               a second prompt is drawn    C[;TEXT]    a typed command begins
    H               the editor enters our line  R           it reads a command from the tty
    S               the sent command begins     D;STATUS;CWD  a command has ended
    W;CWD           the shell exits             L;N, V[;TEXT]  answers: see `questions.py`

A command is never typed. We type one short line, which reads the command from the tty with the echo
off and evaluates it; the echo of that line is held back and replaced by the command. So tabs, `!`,
open quotes and length do no harm, and nothing but the tty has to reach the shell.
"""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine
from typing import Any, Literal

from jupyter_pty.history.records import CommandRecord, TerminalRecord
from jupyter_pty.host.changes import in_background
from jupyter_pty.host.command_log import CommandLog
from jupyter_pty.host.journal import Sender
from jupyter_pty.host.probe import Probe
from jupyter_pty.host.pty import Pty
from jupyter_pty.host.recorder import Recorder
from jupyter_pty.host.shell.dialects import Dialect
from jupyter_pty.host.shell.ledger import SENDING, Ledger
from jupyter_pty.host.shell.prompt import Prompt
from jupyter_pty.host.shell.questions import Questions
from jupyter_pty.term.echo import printable, replace_echo
from jupyter_pty.term.marks import Mark, MarkScanner

Phase = Literal["starting", "prompt", "delivering", "running"]
"""`starting` is any time before a prompt is ready, after a command as well as at first."""

_DELIVERY_PATIENCE = 20.0
_UNSEEN_PATIENCE = 5.0
_MOST_HELD = 2**18
_ERASE_PROMPT = b"\r\x1b[K"
_KILL_LINE = b"\x15"


class Shell:
    def __init__(
        self,
        record: TerminalRecord,
        recorder: Recorder,
        commands: CommandLog,
        pty: Pty,
        probe: Probe,
        dialect: Dialect,
        nonce: str,
        ledger: Ledger,
        save: Callable[[], None],
        commit: Callable[[], Coroutine[Any, Any, None]],
    ) -> None:
        self._record, self._recorder, self._commands, self._pty = record, recorder, commands, pty
        self._probe, self._save, self._commit = probe, save, commit
        self.dialect, self.nonce = dialect, nonce
        self.scanner = MarkScanner(nonce)
        self.prompt = Prompt(recorder)
        self.questions = Questions(recorder.changes, pty)
        self.phase: Phase = "starting"
        self.silent = False
        """The shell does not say when a typed command begins."""
        self.prompts = 0
        self.marked_at = 0.0
        self._ledger, self._marks_handled = ledger, 0
        self.taken_at: float | None = 0.0
        """When the shell had read the latest sent command; None until it has."""
        self.on_prompt: Callable[[], None] = lambda: None
        self.unseen_text: Callable[[], str] = lambda: ""
        """What the shell must run before any other command, with no record and nothing shown."""
        self.on_unseen_done: Callable[[], None] = lambda: None
        self._unseen: str | None = None
        self._held: bytearray | None = None
        self._typed = ""
        self._committed: asyncio.Future[None] | None = None
        self._patience: asyncio.TimerHandle | None = None

    @property
    def pending(self) -> bool:
        """A sent command waits for a prompt."""
        return self._commands.current is not None and self.phase in ("starting", "prompt")

    @property
    def runs_unseen(self) -> bool:
        return self._unseen is not None

    def feed(self, data: bytes) -> None:
        parts = self.scanner.feed(data)
        numbers = iter(self._ledger.note([part for part in parts if isinstance(part, Mark)]))
        for part in parts:
            if isinstance(part, Mark):
                self.marked_at, self._marks_handled = time.monotonic(), next(numbers)
                self._on_mark(part)
                self._recorder.changes.notify()
            elif self._held is not None:
                self._held += part
                if len(self._held) > _MOST_HELD:
                    self._release(b"")
                    self._held = bytearray()
            elif self.silent and self.phase == "prompt" and self.prompt.entered and b"\n" in part:
                echo, newline, output = part.partition(b"\n")
                self._show(echo + newline)
                self._typed_command_begins(b"")
                self._show(output)
            else:
                self._show(part)

    def state(self) -> dict[str, Any]:
        return {
            "dialect": self.dialect.name,
            "nonce": self.nonce,
            # The next host then sends the unseen text again, at the prompt that follows.
            "phase": "starting" if self.runs_unseen else self.phase,
            "silent": self.silent,
            "marks": self._marks_handled,
            "prompt": self.prompt.state(),
            "held": self.scanner.held.hex(),
        }

    def resume(self, state: dict[str, Any]) -> None:
        """Carry on from where the last host left this shell."""
        self.phase, self.silent, self.prompts = state["phase"], state["silent"], 1
        self.scanner.held = bytes.fromhex(state["held"])
        self.prompt.resume(state["prompt"])
        self._commands.begun = self.phase == "running" or self._commands.current is None
        self._marks_handled = state["marks"]
        for number, mark in self._ledger.earlier:
            if number > state["marks"]:
                self._marks_handled = number
                self._catch_up(mark)
        last = self._ledger.earlier[-1][1].kind if self._ledger.earlier else ""
        if last == "R" and self.phase == "running" and (command := self._commands.current):
            self.taken_at = None
            in_background(self._write_payload(command.command, "running"))
        elif last == "R":
            self._send_command()
        elif last == SENDING:
            self.taken_at = None
            self._wait(self._interrupt_reading)
        elif self.phase == "delivering":
            self.taken_at = None
            self._hold(self.dialect.line)
            self._wait(self._give_up)
        elif self.pending:
            self.deliver_soon()
        elif self.phase == "prompt":
            self.prompt.touched = True  # Keys may have been sent since the state was stored.

    def _catch_up(self, mark: Mark) -> None:
        """Follow a mark that the last host read. What it wrote in answer is not written again."""
        command = self._commands.current
        if mark.kind == "B" and self.phase in ("starting", "prompt"):
            self.phase, self.silent = "prompt", mark.text == b"silent"
            self.prompt.drawn(fresh=True)
        elif mark.kind == SENDING:
            if command is None or mark.text != b"%d" % command.id:
                self.phase = "starting"
            elif self.phase != "running":
                self._begin(command)
        elif mark.kind != "R":
            self._on_mark(mark)

    def _interrupt_reading(self) -> None:
        """The last host died half-way through a payload. It is not sent twice."""
        if self.taken_at is None:
            self._pty.write(b"\x03")

    def close(self) -> None:
        self._stop_waiting()
        self._unseen = None
        self._release(b"")
        self._recorder.write(self.scanner.held)
        self.scanner.held = b""

    def keys_sent(self, data: bytes, sender: Sender) -> None:
        at_prompt, line_mode = self.phase == "prompt", self._probe.modes().lines
        self.prompt.keys_sent(data, sender, at_prompt=at_prompt, line_mode=line_mode)

    async def line_is_empty(self) -> bool:
        """Whether the shell is at its prompt with nothing typed there."""
        prompt, changes = self.prompt, self._recorder.changes
        await changes.until(lambda: not self.runs_unseen, _UNSEEN_PATIENCE)
        if prompt.entered:
            await changes.until(lambda: not prompt.entered, 1)
        if self.phase == "starting" and prompt.touched:
            await changes.until(lambda: self.phase != "starting", 2)
        # A prompt that is drawn meanwhile needs a wait of its own. More than that is typing.
        for _ in range(3):
            if wait := prompt.unsettled_for:
                await asyncio.sleep(wait)
        if self.phase != "prompt" or prompt.unsettled_for or prompt.is_continued:
            return False
        if self.silent and prompt.typed_ahead and self._probe.job_has_tty(self.marked_at):
            return False  # A command that was typed ahead runs, and this shell did not say so.
        if not prompt.touched:
            return True
        if self.silent or not self.dialect.line_key:
            return prompt.looks_empty()
        cancel = self.dialect.cancel_key if prompt.open_sequence else b""
        prompt.open_sequence = False
        is_empty = await self.questions.typed_length(cancel + self.dialect.line_key) == 0
        return is_empty and self.phase == "prompt" and not prompt.unsettled_for

    def cancel_pending(self, exit_code: int) -> None:
        self._commands.begin()
        self._commands.finish(exit_code)
        self.taken_at = 0.0

    def deliver_soon(self) -> None:
        """Hand the pending command over at the prompt, unless someone's typing is in the way."""
        self.taken_at = None
        if self.phase == "prompt":
            if self.prompt.touched or self.prompt.unsettled_for:
                in_background(self._deliver_when_clear())
            else:
                self.deliver()

    def deliver(self) -> None:
        """Hand the pending command over. The caller knows that the line is empty."""
        dialect, prompt = self.dialect, self.prompt
        self.phase, self.taken_at = "delivering", None
        self._unseen = self.unseen_text() or None
        self._save()
        # The command is on disk before it runs, so that a retry after a crash finds it.
        self._committed = in_background(self._commit())
        self._wait(self._give_up)
        keys = dialect.insert_key if prompt.touched else b""
        if dialect.take_key:
            self._pty.write(dialect.take_key)
        else:
            self._hold(dialect.line)
            keys += _KILL_LINE if prompt.stray_reply else b""
            self._pty.write(keys + dialect.line.encode() + b"\n")
        prompt.touched = prompt.stray_reply = prompt.typed_ahead = False

    def type_unseen(self, line: str) -> None:
        """Run a line of our own. Its echo and the prompt before it give way to the next prompt."""
        self._hold(line)
        self._pty.write(line.encode() + b"\n")
        if self.phase == "prompt":
            self.phase = "starting"

    @property
    def is_hiding(self) -> bool:
        return self._held is not None

    def _on_mark(self, mark: Mark) -> None:
        match mark.kind, self.phase:
            case "D", _:
                self._command_ended(mark.text)
            case "A", "running":
                self._command_ended(mark.text)
            case "A", _ if self.silent:
                self._command_ended(mark.text)
            case "B", "starting" | "prompt":
                self._prompt_ready(silent=mark.text == b"silent")
            case "P", "prompt":
                self.prompt.continued()
            case "C", "prompt":
                self._typed_command_begins(mark.text)
            case "H", _:
                self._hold(self.dialect.line)
            case "R", _:
                self._send_command()
            case "S", _:
                self.taken_at = time.monotonic()
            case "W", _:
                self._record.cwd = _folder(mark.text)
            case "L" | "V", _:
                self.questions.answer(mark)

    def _prompt_ready(self, *, silent: bool) -> None:
        self._release(_ERASE_PROMPT)
        fresh = self.phase == "starting"
        if self._unseen is not None:
            self._unseen, self.taken_at = None, 0.0
            self.on_unseen_done()
        self.phase, self.silent = "prompt", silent
        self.prompt.drawn(fresh=fresh)
        self.prompts += 1
        self.on_prompt()
        if self.pending:
            self.deliver_soon()
        elif fresh:
            self._save()

    def _typed_command_begins(self, reported: bytes) -> None:
        text = reported.decode(errors="replace").replace("\r\n", "\n") or self.prompt.typed_text()
        self.prompt.command_began()
        if text or not self.silent:
            self._commands.finish(None)  # One that was sent a moment too late never runs.
            self._commands.add(text, self.prompt.sender)
            self._commands.begin(self.prompt.line)
            self.phase, self.taken_at = "running", 0.0
            self._save()

    def _send_command(self) -> None:
        command = self._commands.current
        if self._unseen is not None and self.phase == "delivering":
            in_background(self._write_payload(self._unseen, "delivering"))
            return
        self._stop_waiting()
        if command is None or self.phase != "delivering":
            # Someone ran our line by hand, or its command was given up on or lost in a crash.
            self._release(b"\r\n")
            if command is not None and self.phase == "running" and command.source != "person":
                self._commands.finish(None)
            if self.phase == "prompt":
                self.phase = "starting"
            self._write_now("", None)
            return
        if self._committed is not None and self._committed.done() and not self._pty.modes().echo:
            # The shell can then work while we do. What it prints is read only after this.
            self._write_now(command.command, command)
        else:
            in_background(self._write_payload(command.command, "running"))
        self._begin(command)

    def _begin(self, command: CommandRecord) -> None:
        self._recorder.leave_alternate()
        self._hold(self.dialect.line)  # After a crash nothing is held, and the command must show.
        self._release(printable(command.command))
        self._recorder.start_fresh_line()
        self._commands.begin(self.prompt.line)
        self.phase = "running"
        self._save()

    async def _write_payload(self, text: str, phase: Phase) -> None:
        if self._committed is not None:
            await self._committed
        for _ in range(50):  # Some shells print the mark first, and only then stop the echo.
            if not self._pty.modes().echo:
                break
            await asyncio.sleep(0.002)
        if self.phase == phase:
            self._write_now(text, self._commands.current if phase == "running" else None)

    def _write_now(self, text: str, command: CommandRecord | None) -> None:
        self._ledger.note([Mark(SENDING, b"%d" % command.id if command else b"")])
        self._pty.write(self.dialect.payload(text))

    def _command_ended(self, text: bytes) -> None:
        status, _, folder = text.partition(b";")
        if folder:
            self._record.cwd = _folder(folder)
        self._stop_waiting()
        self._release(_ERASE_PROMPT)
        if self.phase == "running":
            if self.taken_at is None:
                self._pty.discard_unsent()
                self.taken_at = 0.0
            self._commands.finish(int(status) if status.isdigit() else None, prompt_follows=True)
        self.prompt.command_ended()
        if self.phase != "starting" or folder:
            self.phase = "starting"
            self._save()

    async def _deliver_when_clear(self) -> None:
        is_empty = await self.line_is_empty()
        if self.pending and is_empty:
            self.deliver()
        elif self.pending and self.phase == "prompt":
            self._commands.finish(None)  # Left waiting, it would run when no one expects it.

    def _give_up(self) -> None:
        self._release(b"")
        self._commands.finish(None)
        self.phase, self.taken_at, self._unseen = "prompt", 0.0, None
        self.prompt.touched = True

    def _wait(self, otherwise: Callable[[], None]) -> None:
        self._patience = asyncio.get_running_loop().call_later(_DELIVERY_PATIENCE, otherwise)

    def _stop_waiting(self) -> None:
        if self._patience is not None:
            self._patience.cancel()
            self._patience = None

    def _hold(self, line: str) -> None:
        self._held, self._typed = self._held or bytearray(), line

    def _release(self, shown: bytes) -> None:
        if self._held is not None:
            held, self._held = bytes(self._held), None
            self._recorder.write(replace_echo(held, self._typed, shown))

    def _show(self, data: bytes) -> None:
        if reply := self._recorder.write(data):
            self.prompt.stray_reply = True
            self._pty.reply(reply)


def _folder(text: bytes) -> str:
    return os.fsdecode(text.replace(b"\r\n", b"\n"))
