"""Telling what was typed from what was printed.

Prompts, and what the shell draws just after a key, are echo. The rest of what appears at a prompt
comes from a job in the background. Inside a program, the echo is the line on which its editor
takes input, or the text that the tty repeats. All of this stays in memory.
"""

import re
import time
from dataclasses import dataclass

from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.term.shell.session import Phase

_ECHO_TIME = 2.0
"""Seconds from the shell's first answer to a key for which it may still be drawing."""
_MOST_TYPED_BYTES = 2**16
_MOST_TYPED_LINES = 1000
_MOST_DELAY_LINES = 200
"""A tty echoes at once, but behind the output that it has already taken."""
_KEYS = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|O?.)?|[\x00-\x08\x0b\x0c\x0e-\x1f]", re.DOTALL)


@dataclass
class _Span:
    """Lines that are echo. Of the last, only the start is, if `drawn` says what that was."""

    first: int
    last: int
    drawn: bytes | None = None


class Echoes:
    def __init__(self, terminal: HostedTerminal) -> None:
        self._terminal, self._recorder = terminal, terminal.recorder
        self._spans: list[_Span] = []
        self._texts: list[tuple[int, bytes]] = []
        """Typed lines, each with the first line on which its echo may be."""
        self._open = b""
        self._unanswered = False
        self._typed_ahead = False
        """The tty holds half a line, which the next prompt will draw again."""
        self._drawing_until = 0.0

    @property
    def at_prompt(self) -> bool:
        """Output now belongs to no command."""
        shell = self._terminal.live.shell if self._terminal.live else None
        return shell is not None and not (
            shell.session.runs_command and self._terminal.commands.begun
        )

    def cover(self, first: int, last: int) -> None:
        if first <= last:
            self._spans.append(_Span(first, last))

    def typed(self, data: bytes) -> None:
        self._unanswered = True
        live, transcript = self._terminal.live, self._recorder.transcript
        if live is None:
            return
        modes = live.link.near_modes()
        self._typed_ahead = modes.echo and data[-1:] not in b"\r\n\x03\x04\x1a"
        if self.at_prompt or transcript.alternate:
            return
        line = transcript.cursor_line
        has_editor = not modes.lines and not modes.echo and not transcript.at_fresh_line
        if not (modes.echo or has_editor):
            return
        text = self._open + _KEYS.sub(b"", data[:_MOST_TYPED_BYTES]).replace(b"\r", b"\n")
        if self._open and self._texts:
            self._texts.pop()
        lines = _after_erasing(text).split(b"\n")[:_MOST_TYPED_LINES]
        self._open = lines[-1][:_MOST_TYPED_BYTES] if modes.echo else b""
        if has_editor:
            del lines[0]
            if not self._spans or self._spans[-1] != _Span(line, line):
                self.cover(line, line)
        self._texts += [(line + n, each) for n, each in enumerate(lines) if each]

    def wrote(self, line: int) -> None:
        """Output has just been written, from that line on."""
        answers, self._unanswered = self._unanswered, False
        live = self._terminal.live
        if live is None or live.shell is None or not self.at_prompt:
            self._drawing_until = 0.0
            return
        shell, now = live.shell, time.monotonic()
        if shell.phase is Phase.PROMPT:
            if answers or (self._typed_ahead and shell.session.prompt.touched):
                self._drawing_until = now + _ECHO_TIME
            self._typed_ahead = False
            if now >= self._drawing_until:
                return
        elif shell.phase is Phase.STARTING and not (shell.has_prompted or live.is_starting):
            return  # Its rc files have become the job.
        span = _Span(line, self._recorder.transcript.cursor_line)
        span.first, span.drawn = (
            min(line, span.last),
            self._recorder.transcript.cursor_text.encode(),
        )
        old = self._spans[-1] if self._spans else None
        if old and old.drawn is not None and old.first <= span.first <= old.last <= span.last:
            span.first = self._spans.pop().first
        self._spans.append(span)

    def command_begins(self, command: str) -> None:
        """Whenever it was typed, a command's echo is the lines just before its output."""
        last = self._recorder.transcript.final
        self.cover(last - command.rstrip("\n").count("\n"), last)
        self._texts, self._open = [], b""

    def removed_from(self, text: bytes, first: int, *, final: bool) -> tuple[bytes, set[int]]:
        """Lines from `first` on with the echo taken out, and the numbers of those that were echo.

        After `final` lines, what concerns only them is forgotten.
        """
        if not (self._spans or self._texts):
            return text, set()
        last, echoed = first + text.count(b"\n") - 1, set()
        reach = max([span.last for span in self._spans], default=0)
        reach = max(reach, self._texts[-1][0] + _MOST_DELAY_LINES if self._texts else 0)
        lines = text.split(b"\n", max(0, reach - first + 1))
        last = min(last, reach)
        for span in self._spans:
            for number in range(max(span.first, first), min(span.last, last) + 1):
                line = lines[number - first]
                rest = self._beyond(line, span.drawn) if number == span.last else None
                lines[number - first] = rest or b""
                if rest is None or (line and not rest.strip()):
                    echoed.add(number)
        found, start = 0, first
        for index, (earliest, typed) in enumerate(self._texts):
            for number in range(max(start, earliest), min(earliest + _MOST_DELAY_LINES, last) + 1):
                before, echo, after = lines[number - first].rpartition(typed)
                if echo:
                    lines[number - first], found, start = before + after, index + 1, number + 1
                    echoed |= set() if before + after else {number}
                    break
        if final:
            self._spans = [span for span in self._spans if span.last > last]
            self._texts = [t for t in self._texts[found:] if t[0] + _MOST_DELAY_LINES > last]
        return b"\n".join(lines), echoed

    def _beyond(self, line: bytes, drawn: bytes | None) -> bytes | None:
        """What a job in the background has added to a prompt's line, or drawn over it."""
        live = self._terminal.live
        if drawn is None:
            return None
        if line.startswith(drawn):
            return line[len(drawn) :]
        return None if live and live.shell and live.shell.session.prompt.touched else line


def _after_erasing(typed: bytes) -> bytes:
    first, *others = typed.decode(errors="replace").split("\x7f")
    kept = list(first)
    for each in others:
        kept[-1:] = each
    return "".join(kept).encode()
