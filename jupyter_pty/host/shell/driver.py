"""Following a shell through its marks.

A;STATUS[;CWD]  the prompt begins           B[;silent]  it is ready; silent: no C will come
P               a second prompt is drawn    C[;TEXT]    a typed command begins
H[;LINE]        the editor enters our line  R           it reads a command from the tty
S               the sent command begins     D;STATUS;CWD  a command has ended
W;CWD           the shell exits             L;N, V[;TEXT]  answers: see `questions.py`
K;NAME=VALUE    a variable that may be a secret has a new value
"""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine
from dataclasses import replace
from typing import Any, Literal

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.command_log import CommandLog
from jupyter_pty.host.journal import Sender
from jupyter_pty.host.probe import Probe
from jupyter_pty.host.pty import Pty
from jupyter_pty.host.recorder import Recorder
from jupyter_pty.host.shell.curtain import Curtain
from jupyter_pty.host.shell.delivery import Delivery
from jupyter_pty.host.shell.dialects import Dialect
from jupyter_pty.host.shell.ledger import Ledger
from jupyter_pty.host.shell.prompt import Prompt
from jupyter_pty.host.shell.questions import Questions
from jupyter_pty.term.marks import Mark, MarkScanner

Phase = Literal["starting", "prompt", "delivering", "running"]
"""`starting` is any time before a prompt is ready, after a command as well as at first."""

_UNSEEN_PATIENCE = 5.0
_ERASE_PROMPT = b"\r\x1b[K"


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
        self._probe, self.save = probe, save
        self.dialect, self.nonce = dialect, nonce
        self.scanner = MarkScanner(nonce)
        self.prompt = Prompt(recorder)
        self.questions = Questions(recorder.changes, pty)
        self.phase: Phase = "starting"
        self.silent = False
        """The shell does not say when a typed command begins."""
        self.prompts = 0
        self.marked_at = 0.0
        self.ledger, self.marks_handled = ledger, 0
        self.on_prompt: Callable[[], None] = lambda: None
        self.curtain = Curtain(recorder, pty, self.prompt)
        self.delivery = Delivery(self, recorder, commands, pty, probe, commit)

    @property
    def pending(self) -> bool:
        """A sent command waits for a prompt."""
        return self._commands.current is not None and self.phase in ("starting", "prompt")

    def feed(self, data: bytes) -> None:
        parts = self.scanner.feed(data)
        numbers = iter(self.ledger.note([part for part in parts if isinstance(part, Mark)]))
        for part in parts:
            if isinstance(part, Mark):
                self.marked_at, self.marks_handled = time.monotonic(), next(numbers)
                self.follow(part)
                self._recorder.changes.notify()
            elif self._enters_silently and b"\n" in part:
                echo, newline, output = part.partition(b"\n")
                self.curtain.write(echo + newline)
                self._typed_command_begins(b"")
                self.curtain.write(output)
            else:
                self.curtain.write(part)

    def close(self) -> None:
        self.delivery.close()
        self.curtain.lift(b"")
        self._recorder.write(self.scanner.held)
        self.scanner.held = b""

    def keys_sent(self, data: bytes, sender: Sender) -> None:
        at_prompt, line_mode = self.phase == "prompt", self._probe.modes().lines
        self.prompt.keys_sent(data, sender, at_prompt=at_prompt, line_mode=line_mode)

    async def line_is_empty(self) -> bool:
        """Whether the shell is at its prompt with nothing typed there."""
        prompt, changes = self.prompt, self._recorder.changes
        await changes.until(lambda: not self.delivery.runs_unseen, _UNSEEN_PATIENCE)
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

    def type_unseen(self, line: str) -> None:
        """Run a line of our own. Its echo and the prompt before it give way to the next prompt."""
        self.curtain.draw(line)
        self._pty.write(line.encode() + b"\n")
        if self.phase == "prompt":
            self.phase = "starting"

    def follow(self, mark: Mark) -> None:
        match mark.kind, self.phase:
            case "D", _:
                self._command_ended(mark.text)
            case "A", "running":
                self._command_ended(mark.text)
            case "A", _ if self.silent:
                self._command_ended(mark.text)
            case "B", "starting" | "prompt":
                self._prompt_ready(silent=mark.text == b"silent")
            case "B", "running" if self.delivery.asked_for_prompt:
                self._command_ended(b"")  # fish does not repeat the last exit code.
                self._prompt_ready(silent=mark.text == b"silent")
            case "P", "prompt":
                self.prompt.continued()
            case "C", "prompt":
                self._typed_command_begins(mark.text)
            case "H", _:
                self.dialect = replace(self.dialect, line=mark.text.decode() or self.dialect.line)
                self.curtain.draw(self.dialect.line)
            case "R", _:
                self.delivery.note_wish(mark)
                self.delivery.on_reading()
            case "S", _:
                self.delivery.on_taken()
            case "W", _:
                self._record.cwd = _folder(mark.text)
            case "K" | "L" | "V", _:
                self.questions.answer(mark)

    def _prompt_ready(self, *, silent: bool) -> None:
        self.curtain.lift(_ERASE_PROMPT)
        fresh = self.phase == "starting"
        self.delivery.on_prompt()
        self.phase, self.silent = "prompt", silent
        self.prompt.drawn(fresh=fresh)
        self.prompts += 1
        self.on_prompt()
        if self.pending:
            self.delivery.start_soon()
        elif fresh:
            self.save()

    def _typed_command_begins(self, reported: bytes) -> None:
        text = reported.decode(errors="replace").replace("\r\n", "\n") or self.prompt.typed_text()
        self.prompt.command_began()
        if text or not self.silent:
            self._commands.finish(None)  # One that was sent a moment too late never runs.
            self._commands.add(text, self.prompt.sender)
            self._commands.begin(self.prompt.line)
            self.phase, self.delivery.taken_at = "running", 0.0
            self.save()

    def _command_ended(self, text: bytes) -> None:
        status, _, folder = text.partition(b";")
        if folder:
            self._record.cwd = _folder(folder)
        self.delivery.on_command_end()
        self.curtain.lift(_ERASE_PROMPT)
        if self.phase == "running":
            self._commands.finish(int(status) if status.isdigit() else None, prompt_follows=True)
        self.prompt.command_ended()
        if self.phase != "starting" or folder:
            self.phase = "starting"
            self.save()

    @property
    def _enters_silently(self) -> bool:
        """Enter was pressed, and no mark will say that a command begins."""
        is_heard = self.silent and self.phase == "prompt" and not self.curtain.is_drawn
        return is_heard and self.prompt.entered


def _folder(text: bytes) -> str:
    return os.fsdecode(text.replace(b"\r\n", b"\n"))
