"""Input for one terminal: what to send for text and keys, and where it was typed."""

import asyncio
import time
from dataclasses import dataclass
from itertools import chain, repeat

from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.output import bookmarks
from jupyter_pty.host.output.command_log import CommandLog
from jupyter_pty.host.output.lines import Lines
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.host.shared.journal import Journal, Sender
from jupyter_pty.host.terminal.process import TerminalProcess
from jupyter_pty.term.keys import encode_keys, encode_text, spell_out

MOST_UNSENT = 16 * 2**20
_BURST = 10.0
_LONGEST_ECHO = 4095
_AFTER_ESCAPE = 0.12
"""Sooner than this, a program takes Escape and the next key for one."""
_BEFORE_SEQUENCE = 1.1
"""Other keys begin with Escape and `O` or `[`, and vim may wait a second for the rest."""
_APPLICATION_CURSOR, _BRACKETED_PASTE = 1, 2004
_LINE_ENDS = bytes.maketrans(b"\r\x03\x04\x15\x1a", b"\n" * 5)


@dataclass(frozen=True)
class Typed:
    """The last input of a program or an agent. It is kept in memory only."""

    time: float
    line: int
    old_text: str
    """What that line held already."""
    echo: str
    """The input's first line, which may be echoed after it."""
    above: tuple[str, ...]
    """The lines before that one which the program could still draw over."""

    @property
    def top(self) -> int:
        return self.line - len(self.above)

    async def first_redrawn(self, lines: Lines) -> int | None:
        """The first line above the input that has changed since, as those of a menu do."""
        size = sum(len(line) + 1 for line in self.above)
        now = await lines.forward(self.top, self.line - 1, size)
        pairs = zip(self.above, chain(now.split("\n")[:-1], repeat(None)), strict=False)
        return next((line for line, (old, new) in enumerate(pairs, self.top) if old != new), None)


@dataclass
class _Burst:
    """Input that makes one event. Keystroke by keystroke, the times would tell what was typed."""

    sender: Sender
    line: int
    timer: asyncio.TimerHandle
    size: int = 0


class Keyboard:
    def __init__(
        self, record: TerminalRecord, recorder: Recorder, commands: CommandLog, journal: Journal
    ) -> None:
        self._commands = commands
        self._record, self._recorder, self._journal = record, recorder, journal
        self._burst: _Burst | None = None
        self.last: Typed | None = None
        self._open_line = 0
        """Bytes sent since the last end of a line."""

    def encode(self, text: str | None, keys: list[str], enter: bool | None) -> list[bytes]:
        """The input, parted after each Escape key."""
        screen = self._recorder.screen
        if enter is None:
            enter = (
                text is not None
                and not keys
                and not screen.alternate
                and text[-1:] not in ("\r", "\n")
            )
        # Only several lines are a paste: in vim, a pasted `:wq` would be inserted as text.
        paste = screen.mode(_BRACKETED_PASTE) and "\n" in (text or "").rstrip("\n")
        paste = paste and "\x1b" not in (text or "")
        body = (text or "").removesuffix("\n") if paste and not screen.alternate else text or ""
        parts = [[encode_text(body, bracketed_paste=paste), b"\r" * (body != (text or ""))]]
        for name in spell_out(keys) + ["Enter"] * enter:
            key = encode_keys([name], application_cursor=screen.mode(_APPLICATION_CURSOR))
            parts[-1].append(key)
            if key == b"\x1b":
                parts.append([])
        return [*filter(None, map(b"".join, parts))]

    async def send_parts(self, live: TerminalProcess, parts: list[bytes], sender: Sender) -> None:
        for at, part in enumerate(parts):
            if at:
                await asyncio.sleep(_BEFORE_SEQUENCE if part[0] in b"O[" else _AFTER_ESCAPE)
            self.send(live, part, sender)
        self.end_burst()

    def check(self, live: TerminalProcess, data: bytes) -> None:
        """Refuse what would be cut, or would pile up without end."""
        if live.link.stream.unsent + len(data) > MOST_UNSENT:
            raise PtyError(
                "limit",
                "More than 16 MiB of input would be waiting for the program to read it. "
                "Wait for it to catch up, or put the data in a file.",
            )
        if live.view.modes().lines:
            most = live.child.longest_line
            first, *others = map(len, data.translate(_LINE_ENDS).split(b"\n"))
            if (longest := max([first and first + self._open_line, *others])) > most:
                raise PtyError(
                    "limit",
                    f"A line of {longest} bytes would be cut: this program reads whole lines, and "
                    f"a tty holds {most} bytes of one. Nothing was sent: use a file.",
                )

    def send(self, live: TerminalProcess, data: bytes, sender: Sender) -> None:
        self.note_stray_output(live)
        live.write(data, sender)  # The rest can be done while the program reads it.
        bookmarks.note_input(self._record, sender, self._commands.current)
        lines = data.translate(_LINE_ENDS).split(b"\n")
        carried = self._open_line if len(lines) == 1 else 0
        if live.view.modes().lines:
            self._open_line = carried + len(lines[-1])
        else:
            self._open_line = 0
            self._recorder.transcript.release_width()  # A line editor counts on the real one.
        if self._burst is None or self._burst.sender != sender:
            self.end_burst()
            timer = asyncio.get_running_loop().call_later(_BURST, self.end_burst)
            self._burst = _Burst(sender, self._recorder.transcript.cursor_line, timer)
            self._record.source, self._record.client = sender
            self._journal.changes.notify()
        self._burst.size += len(data)

    def note_stray_output(self, live: TerminalProcess) -> None:
        """Once anything is typed, a background job's lines cannot be told from the echo."""
        if self._record.bookmarks and live.shell is not None and live.is_left_alone:
            prompt, last = live.shell.session.prompt, self._recorder.transcript.cursor_line - 1
            if last >= prompt.line:
                length = len(prompt.prefixes.get(prompt.line, ""))
                bookmarks.note_stray(self._record, prompt.line, last, length)

    def end_burst(self) -> None:
        """Write down who has sent how much."""
        burst, self._burst = self._burst, None
        if burst is not None:
            burst.timer.cancel()
            size = f"{burst.size:,} byte{'s' * (burst.size != 1)}"
            self._journal.add(self._record.id, "input", "sent", burst.sender, size, line=burst.line)

    def note(self, text: str) -> None:
        """Waits and replies count from here."""
        transcript = self._recorder.transcript
        echo = text[:_LONGEST_ECHO].replace("\r", "\n").partition("\n")[0]
        line = transcript.cursor_line
        above = tuple(transcript.tail().split("\n")[: line - transcript.final - 1])
        self.last = Typed(time.time(), line, self._recorder.transcript.cursor_text, echo, above)
