"""What has been typed at a shell's prompt, as far as the echo shows."""

from dataclasses import dataclass, field

from jupyter_pty.term.transcript import Transcript

_ENDS_A_LINE = b"\r\n\x03\x04\x1a"
_ECHO_TIME = 0.06
_ENTER_TIME = 1.0


@dataclass(kw_only=True)
class Prompt:
    line: int = 1
    """The line on which the prompt ends."""
    prefixes: dict[int, str] = field(default_factory=dict)
    """The prompt's own text, on each line that has one."""
    touched: bool = False
    """Keys were sent that may now be in the line editor."""
    stray_answer: bool = False
    """We answered a terminal query, and an answer that no one read lands in the editor."""
    line_ended: bool = True
    open_sequence: bool = False
    """The last key was Escape or Ctrl-X, which may begin a longer one."""
    typed_ahead: bool = False
    """Keys were sent while a command ran, so that the echo after the prompt says nothing."""
    is_continued: bool = False
    """Earlier lines of a command have been entered, which the editor no longer has."""
    line_in_tty: bool = False
    enter_in_tty: bool = False
    """Enter was pressed while the command had the tty in line mode, and may still be unread."""
    typed_since_drawn: bool = False
    typed_at: float = 0.0
    entered_at: float | None = None

    def is_entered(self, now: float) -> bool:
        """Enter was pressed, and the shell has yet to show what came of it."""
        return self.entered_at is not None and now < self.entered_at + _ENTER_TIME

    def unsettled_for(self, now: float) -> float:
        """Seconds until keys that were sent, or typed ahead, can be expected to show."""
        return _ECHO_TIME - age if 0 <= (age := now - self.typed_at) < _ECHO_TIME else 0

    def keys_sent(self, data: bytes, now: float, *, at_prompt: bool, line_mode: bool) -> None:
        has_enter = b"\r" in data or b"\n" in data
        if has_enter and at_prompt:
            self.entered_at = now
        self.enter_in_tty |= has_enter and line_mode and not at_prompt
        self.touched = self.typed_since_drawn = True
        self.line_ended = data[-1] in _ENDS_A_LINE
        self.open_sequence = data[-1] in b"\x1b\x18"
        self.typed_ahead |= not at_prompt
        if self.line_ended or data.endswith(b"\x15"):
            self.line_in_tty = False
        elif line_mode and not at_prompt:
            self.line_in_tty = True
        self.typed_at = now

    def command_ended(self, *, may_miss_enter: bool = False) -> None:
        self.touched &= not self.line_ended or (may_miss_enter and self.enter_in_tty)
        self.entered_at, self.is_continued, self.enter_in_tty = None, False, False

    def anchor(self, transcript: Transcript) -> None:
        self.line = transcript.cursor_line
        self.prefixes = {self.line: transcript.cursor_text}

    def drawn_anew(self, now: float) -> None:
        if self.typed_since_drawn:
            self.typed_since_drawn, self.typed_at = False, now

    def continued(self, transcript: Transcript) -> None:
        """The shell has drawn its second prompt, for one more line of the same command."""
        self.entered_at, self.is_continued = None, True
        self.prefixes[transcript.cursor_line] = transcript.cursor_text

    def looks_empty(self, transcript: Transcript) -> bool:
        return (
            not self.line_in_tty
            and transcript.cursor_line == self.line
            and transcript.cursor_text.rstrip() == self.prefixes.get(self.line, "").rstrip()
        )

    def typed_text(self, transcript: Transcript) -> str:
        """The echo less the prompts. Of more than a screenful, it is the end."""
        lines = ["…"] if self.line <= transcript.final else []
        for number, text in enumerate(transcript.tail().split("\n"), transcript.final + 1):
            if number >= self.line:
                prefix = self.prefixes.get(number, "").rstrip()
                lines.append(text.removeprefix(prefix).removeprefix(" "))
        return "\n".join(lines).strip()
