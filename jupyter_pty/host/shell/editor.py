"""Asking a shell at its prompt whether anything has been typed there, and what it exports."""

import asyncio
import time
from collections.abc import Callable
from urllib.parse import unquote_to_bytes

from jupyter_pty.host.link.link import Link
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.term.quoting import from_shell
from jupyter_pty.term.shell.dialects import REPORT_LINE
from jupyter_pty.term.shell.marks import Mark
from jupyter_pty.term.shell.session import Phase
from jupyter_pty.term.shell.stack import SessionStack

HIDDEN_TIMEOUT = 5.0
"""Seconds for which a command of our own is waited for."""
_ANSWER_TIMEOUT = 3.0


class Editor:
    def __init__(
        self,
        stack: SessionStack,
        link: Link,
        recorder: Recorder,
        type_line: Callable[[str], None],
        on_variables: Callable[[dict[str, str]], None],
    ) -> None:
        self._stack, self._link = stack, link
        self._transcript, self._changes = recorder.transcript, recorder.changes
        self._type_line, self._on_variables = type_line, on_variables
        self._typed_length: int | None = None
        self._report, self._variables = bytearray(), dict[str, str]()

    @property
    def unsettled_for(self) -> float:
        return self._stack.top.prompt.unsettled_for(time.time())

    async def is_empty(self) -> bool:
        """Whether the shell is at its prompt with nothing typed there."""
        session, until = self._stack.top, self._changes.until
        prompt, silent = session.prompt, session.state.silent
        await until(lambda: not session.runs_hidden, HIDDEN_TIMEOUT)
        await until(lambda: not self._stack.top.prompt.is_entered(time.time()), 1)
        await until(lambda: self._stack.top.phase is not Phase.STARTING or not prompt.touched, 2)
        # A prompt that is drawn meanwhile needs a wait of its own. More than that is typing.
        for _ in range(3):
            if wait := self.unsettled_for:
                await asyncio.sleep(wait)
        if not self._is_settled_at_prompt or prompt.is_continued:
            return False
        if silent and prompt.typed_ahead and self._link.job_has_tty():
            return False  # A command that was typed ahead runs, and this shell did not say so.
        if not prompt.touched:
            return True
        if silent or not (dialect := session.dialect).line_key:
            return prompt.looks_empty(self._transcript)
        cancel = dialect.cancel_key * prompt.open_sequence
        prompt.open_sequence, self._typed_length = False, None
        self._link.stream.write(cancel + dialect.line_key)
        await until(lambda: self._typed_length is not None, _ANSWER_TIMEOUT)
        return self._typed_length == 0 and self._is_settled_at_prompt

    async def variables(self) -> dict[str, str]:
        """Nothing if the shell is not at its prompt, or does not answer."""
        self._variables, session = {}, self._stack.top
        if session.phase is not Phase.PROMPT:
            return {}
        if key := session.dialect.variables_key:
            self._link.stream.write(key)
        elif session.dialect.line and await self.is_empty():
            self._type_line(REPORT_LINE)
        else:
            return {}
        await self._changes.until(lambda: self._variables, _ANSWER_TIMEOUT)
        return self._variables

    def hear(self, mark: Mark) -> None:
        match mark:
            case ("L", text) if text.isdigit():
                self._typed_length = int(text)
            case ("K", text):
                name, _, value = from_shell(text).partition("=")
                self._on_variables({name: value})
            case ("V", b""):
                entries = map(unquote_to_bytes, bytes(self._report).split(b","))
                pairs = (from_shell(entry).split("=", 1) for entry in entries if b"=" in entry)
                self._variables, self._report = dict(pairs), bytearray()
                self._on_variables(self._variables)
            case ("V", text):
                self._report += text

    @property
    def _is_settled_at_prompt(self) -> bool:
        return self._stack.top.phase is Phase.PROMPT and not self.unsettled_for
