"""Telling what was typed from what was printed.

Prompts, and what the shell draws in answer to a key, are echo. The rest of what appears at a prompt
comes from a job in the background. They differ in where they leave the cursor: an editor in the
line that it edits, a job below what it has printed. Inside a program, the echo is the line on which
its editor takes input, or the text that the tty repeats. No typed text is stored.
"""

import math
import re
import zlib

from jupyter_pty.host.events.records import state_of
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.term.shell.prompt import Prompt
from jupyter_pty.term.shell.session import Phase

_ANSWER_TIME = 0.1
"""Seconds over which the pieces of one answer to a key may come."""
_REDRAW_TIME = 2.0
"""Seconds from that answer for which an editor may add to it: a suggestion, or completions."""
_MOST_TYPED_BYTES = 2**16
_MOST_TYPED_LINES = 1000
_MOST_DELAY_LINES = 200
"""A tty echoes at once, but behind the output that it has already taken."""
_KEYS = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*[@-~]|O?.)?|[\x00-\x08\x0b\x0c\x0e-\x1f]", re.DOTALL)
_COMMAND_KEY = re.compile(rb"[\x00-\x07\x09-\x1f]")
"""Any other key changes only the line that is being edited."""


class Echoes:
    def __init__(self, terminal: HostedTerminal) -> None:
        self._terminal, self._recorder = terminal, terminal.recorder
        self._state = state_of(terminal.record)
        self._texts: list[tuple[int, bytes]] = []
        """Typed lines, each with the first line on which its echo may be."""
        self._open = b""
        self._unanswered = False
        self._is_new_prompt = False
        """It may yet get the keys that were typed ahead of it."""
        self._answered_at = -math.inf
        self._answer: dict[str, list[int]] = {}
        """What was drawn when the answer to the last key had come."""
        self._keyed_at: int | None = None
        """The line of the last key, if that could make the editor draw whole lines."""
        self._last_text = b""
        """What was typed after that key. Once it shows, the key has had its whole answer."""
        self._is_paging = False
        """The editor has left its prompt behind, as it does for a long list of completions."""

    @property
    def at_prompt(self) -> bool:
        """Output now belongs to no command."""
        shell = self._terminal.live.shell if self._terminal.live else None
        return shell is not None and not (
            shell.session.runs_command and self._terminal.commands.begun
        )

    def cover(self, first: int, last: int) -> None:
        covered = self._state["covered"]
        if covered and covered[-1][0] <= first <= covered[-1][1] + 1:
            covered[-1][1] = max(last, covered[-1][1])
        elif first <= last:
            covered.append([first, last])

    @property
    def is_from_a_job(self) -> bool:
        """Output now is a command's, or a background job's at a prompt that no one types at."""
        shell = self._terminal.live.shell if self._terminal.live else None
        if shell is None or not self.at_prompt:
            return True
        prompt = shell.session.prompt
        is_echoing = prompt.typed_ahead and self._recorder.now < prompt.typed_at + _REDRAW_TIME
        return shell.phase is Phase.PROMPT and not (prompt.touched or is_echoing)

    def is_typed_on(self, line: int) -> bool:
        """Whether an editor may have drawn keys on that line."""
        is_covered = any(first <= line <= last for first, last in self._state["covered"])
        return is_covered or any(line == earliest for earliest, _ in self._texts)

    def typed(self, data: bytes) -> None:
        live, transcript = self._terminal.live, self._recorder.transcript
        if live is None:
            return
        if not self._unanswered:
            self._keyed_at = None
        if self.at_prompt and (self._is_paging or _COMMAND_KEY.search(data)):
            self._keyed_at = transcript.cursor_line
        self._unanswered = True
        self._last_text = _COMMAND_KEY.split(_KEYS.sub(b"\0", data[-_MOST_TYPED_BYTES:]))[-1]
        modes = live.link.near_modes()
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
            self.cover(line, line)
        self._texts += [(line + n, each) for n, each in enumerate(lines) if each]

    def wrote(self, line: int) -> None:
        """Output has just been written, from that line on."""
        answers, self._unanswered = self._unanswered, False
        live = self._terminal.live
        if live is None or live.shell is None or not self.at_prompt:
            self._forget_keys()
            return
        shell, now = live.shell, self._recorder.now
        if shell.phase is Phase.PROMPT:
            if answers or (self._is_new_prompt and shell.session.prompt.touched):
                self._answered_at, self._answer = now, self._state["drawn"]
                self._keyed_at = self._keyed_at if answers else line
            self._is_new_prompt = False
            if now < self._answered_at + _REDRAW_TIME:
                self._follow_editor(shell.session.prompt, now < self._answered_at + _ANSWER_TIME)
        elif shell.phase is not Phase.STARTING or shell.has_prompted or live.is_starting:
            # Or else its rc files have become the job.
            self._note_drawing(min(line, self._keyed_at or line))
            self._forget_keys()

    def command_begins(self, command: str) -> None:
        """Whenever it was typed, a command's echo is the lines just before its output."""
        last = self._recorder.transcript.final
        self.cover(last - command.rstrip("\n").count("\n"), last)
        self._texts, self._open = [], b""

    def removed_from(self, text: bytes, first: int, *, final: bool) -> tuple[bytes, set[int]]:
        """Lines from `first` on with the echo taken out, and the numbers of those that were echo.

        After `final` lines, what concerns only them is forgotten.
        """
        covered, drawn = self._state["covered"], self._state["drawn"]
        if not (covered or drawn or self._texts):
            return text, set()
        last, echoed = first + text.count(b"\n") - 1, set()
        reach = max([*(end for _, end in covered), *map(int, drawn)], default=0)
        reach = max(reach, self._texts[-1][0] + _MOST_DELAY_LINES if self._texts else 0)
        lines = text.split(b"\n", max(0, reach - first + 1))
        last = min(last, reach)
        for start, end in covered:
            for number in range(max(start, first), min(end, last) + 1):
                lines[number - first] = b""
                echoed.add(number)
        for key, (length, checksum) in drawn.items():
            if first <= (number := int(key)) <= last:
                line = lines[number - first]
                if zlib.crc32(line[:length]) == checksum:  # Or else a job has drawn over it.
                    lines[number - first] = line[length:]
                    echoed |= set() if line[length:].strip() else {number}
        found, start = 0, first
        for index, (earliest, typed) in enumerate(self._texts):
            for number in range(max(start, earliest), min(earliest + _MOST_DELAY_LINES, last) + 1):
                before, echo, after = lines[number - first].rpartition(typed)
                if echo:
                    lines[number - first], found, start = before + after, index + 1, number + 1
                    echoed |= set() if before + after else {number}
                    break
        if final:
            self._state["covered"] = [span for span in covered if span[1] > last]
            self._state["drawn"] = {key: each for key, each in drawn.items() if int(key) > last}
            self._texts = [t for t in self._texts[found:] if t[0] + _MOST_DELAY_LINES > last]
        return b"\n".join(lines), echoed

    def _forget_keys(self) -> None:
        self._answered_at, self._keyed_at = -math.inf, None
        self._is_paging, self._is_new_prompt = False, True

    def _follow_editor(self, prompt: Prompt, is_answer: bool) -> None:
        transcript = self._recorder.transcript
        line = transcript.cursor_line
        is_on_prompt = line in prompt.prefixes
        if not (transcript.cursor_text and (is_answer or is_on_prompt)):
            self._state["drawn"] = self._answer  # What has come since then began a job's line.
            return
        first = self._keyed_at or line
        self._is_paging = first < line and not is_on_prompt
        self._note_drawing(first)
        last_text = self._last_text.decode(errors="replace").strip()
        if is_on_prompt and last_text and transcript.before_cursor.rstrip().endswith(last_text):
            self._keyed_at = None
        if is_answer:
            self._answer = self._state["drawn"]

    def _note_drawing(self, first: int) -> None:
        """All from that line on is the shell's. A job may yet print at the cursor, and below it."""
        transcript = self._recorder.transcript
        line = transcript.cursor_line
        self.cover(first, line - 1)
        lines = transcript.tail().encode().split(b"\n")[line - transcript.final - 1 :]
        self._state["drawn"] = self._state["drawn"] | {
            str(number): [len(text), zlib.crc32(text)]
            for number, text in enumerate(lines, line)
            if text
        }


def _after_erasing(typed: bytes) -> bytes:
    first, *others = typed.decode(errors="replace").split("\x7f")
    kept = list(first)
    for each in others:
        kept[-1:] = each
    return "".join(kept).encode()
