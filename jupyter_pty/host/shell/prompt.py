"""What has been typed at a shell's prompt, as far as the echo shows."""

import time
from collections.abc import Callable
from typing import Any

from jupyter_pty.host.journal import Sender
from jupyter_pty.host.recorder import Recorder

_ENDS_A_LINE = b"\r\n\x03\x04\x1a"
_ECHO_TIME = 0.06
_ENTER_TIME = 1.0


class Prompt:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.line = 1
        """The line on which the prompt ends."""
        self._prefixes: dict[int, str] = {}
        self.touched = False
        """Keys were sent that may now be in the line editor."""
        self.stray_reply = False
        """We answered a terminal query, and an answer that no one read lands in the editor."""
        self.sender: Sender = ("person", None)
        self.line_ended = True
        self.open_sequence = False
        """The last key was Escape or Ctrl-X, which may begin a longer one."""
        self.typed_ahead = False
        """Keys were sent while a command ran, so that the echo after the prompt says nothing."""
        self.is_continued = False
        """Earlier lines of a command have been entered, which the editor no longer has."""
        self._line_in_tty = False
        self._typed_since_prompt = False
        self._quiet_at = 0.0
        self._entered_at: float | None = None

    @property
    def entered(self) -> bool:
        """Enter was pressed, and the shell has yet to show what came of it."""
        return self._entered_at is not None and time.monotonic() < self._entered_at + _ENTER_TIME

    @property
    def unsettled_for(self) -> float:
        """Seconds until keys that were sent, or typed ahead, can be expected to show."""
        return max(0.0, self._quiet_at - time.monotonic())

    def state(self) -> dict[str, Any]:
        return {
            "touched": self.touched,
            "line": self.line,
            "text": self._prefixes.get(self.line, ""),
        }

    def resume(self, state: dict[str, Any]) -> None:
        self.touched, self.line = state["touched"], state["line"]
        self._prefixes = {self.line: state["text"]}

    def cover(self, covered: Callable[[str], str]) -> None:
        self._prefixes = {line: covered(text) for line, text in self._prefixes.items()}

    def keys_sent(self, data: bytes, sender: Sender, *, at_prompt: bool, line_mode: bool) -> None:
        if at_prompt and not self.touched:
            self._anchor()  # A background job may have printed since the prompt was drawn.
        if at_prompt and (b"\r" in data or b"\n" in data):
            self._entered_at = time.monotonic()
        self.touched = self._typed_since_prompt = True
        self.sender = sender
        self.line_ended = data[-1] in _ENDS_A_LINE
        self.open_sequence = data[-1] in b"\x1b\x18"
        self.typed_ahead |= not at_prompt
        if self.line_ended or data.endswith(b"\x15"):
            self._line_in_tty = False
        elif line_mode and not at_prompt:
            self._line_in_tty = True
        self._quiet_at = time.monotonic() + _ECHO_TIME

    def command_began(self) -> None:
        self._entered_at = None

    def command_ended(self) -> None:
        self._entered_at, self.is_continued = None, False
        self.touched = self.touched and not self.line_ended

    def drawn(self, *, fresh: bool) -> None:
        self._anchor()
        if fresh and self._typed_since_prompt:
            self._typed_since_prompt = False
            self._quiet_at = time.monotonic() + _ECHO_TIME

    def continued(self) -> None:
        """The shell has drawn its second prompt, for one more line of the same command."""
        self._entered_at, self.is_continued = None, True
        self._prefixes[self._recorder.transcript.cursor_line] = self._recorder.cursor_text()

    def looks_empty(self) -> bool:
        return (
            not self._line_in_tty
            and self._recorder.transcript.cursor_line == self.line
            and self._recorder.cursor_text().rstrip() == self._prefixes.get(self.line, "").rstrip()
        )

    def typed_text(self) -> str:
        """The echo less the prompts. Of more than a screenful, it is the end."""
        transcript = self._recorder.transcript
        lines = ["…"] if self.line <= transcript.final else []
        for number, text in enumerate(transcript.tail().split("\n"), transcript.final + 1):
            if number >= self.line:
                lines.append(
                    text.removeprefix(self._prefixes.get(number, "").rstrip()).removeprefix(" ")
                )
        return "\n".join(lines).strip()

    def _anchor(self) -> None:
        self.line = self._recorder.transcript.cursor_line
        self._prefixes = {self.line: self._recorder.cursor_text()}
