"""One terminal's output, on its way to the transcript, the screen, the viewers and history."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from typing import Protocol

from jupyter_pty.errors import PtyError
from jupyter_pty.history import Extent, History
from jupyter_pty.history.masking import Mask
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.output.lines import Lines
from jupyter_pty.host.shared.changes import Changes
from jupyter_pty.system.compression import zstd
from jupyter_pty.term import console
from jupyter_pty.term.screen.screens import LateScreen, Screens
from jupyter_pty.term.transcript import Transcript
from jupyter_pty.term.transcript.state import TranscriptState

log = logging.getLogger(__name__)

_TAIL_DELAY, _TAIL_DELAY_IN_A_FLOOD = 0.015, 0.1
"""The lines that may still change are stored this often, not at every read of the PTY."""
_RECENT_BYTES = 2**20
_SHORT, _FLOOD = 256, 2**15
REPLAY_BYTES = 2**18
ENTER_ALTERNATE = b"\x1b[?1049h"
# A full-screen program that was killed leaves its screen up, the cursor hidden and the mouse on.
_LEAVE_ALTERNATE = b"\x1b[?1049l\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[0m"
_PLAIN_MODES = b"\x1b[?1l\x1b>\x1b[?2004l\x1b[?25h\x1b[?7h\x1b[0m"


class Tap(Protocol):
    """Follows a transcript as it grows."""

    def typed(self, data: bytes) -> None:
        """Input is being sent, which may be echoed."""

    def resized(self) -> None:
        """The size has changed, and an editor may draw again."""

    def wrote(self, data: bytes, line: int) -> None:
        """Output has landed, from that line on."""

    def finalized(self, lines: bytes) -> None:
        """These lines can no longer change."""

    def look(self) -> None:
        """A reply is due, or some time has passed since the last output."""

    def sealed(self) -> None:
        """A command or the process begins or ends here."""


class Recorder:
    def __init__(
        self,
        record: TerminalRecord,
        extent: Extent | None,
        history: History,
        screens: Screens,
        dumped: TranscriptState | None,
    ) -> None:
        self._record, self._history, self._screens = record, history, screens
        self.changes = Changes()
        self.size = extent.recording_bytes if extent else 0
        """The length of the recording: the offset of the next byte."""
        self.text_bytes = extent.text_bytes if extent else 0
        self.last_output = time.monotonic()
        self.transcript = Transcript(record.cols, record.rows, extent.lines + 1 if extent else 1)
        if dumped is not None:
            self.transcript.restore(dumped, extent.tail if extent else "")
        elif extent and extent.tail:
            self.transcript.feed(extent.tail.replace("\n", "\r\n").encode())
        self.printed_at: float | None = None
        """While output is being handled, when it was printed. After a break, that is long ago."""
        self.tap: Tap | None = None
        self.previews: list[Callable[[bytes], None]] = []
        """Each gets short output, such as a key's echo, just before it is recorded."""
        self.image_viewers: list[object] = []
        """Those that watch, and show inline images."""
        self.repaints = 0
        """Viewers draw everything anew when this changes."""
        self._screen: LateScreen | None = None
        self._has_new_tail = self._was_resized = False
        self._tail_timer: asyncio.TimerHandle | None = None
        self._recent: deque[tuple[int, bytes]] | None = None

    @property
    def now(self) -> float:
        return self.printed_at or time.time()

    @property
    def screen(self) -> LateScreen:
        assert self._screen is not None, "only a live terminal has a screen"
        return self._screen

    async def open(self, saved: bytes | None = None) -> None:
        """Get ready for output, going on from the last host's screen or from the recording."""
        try:
            self._screen = await self._rebuild_screen(saved)
        except PtyError as error:  # A damaged recording must not keep a job from its host.
            log.error("A screen starts blank: %s", error)
            self._screen = self._blank_screen()
        if self._screen.alternate and not self.transcript.alternate:
            self.transcript.feed(ENTER_ALTERNATE)

    def close(self) -> None:
        """No more output comes, unless the terminal restarts."""
        self.seal()
        self._screen = None

    async def current_screen(self) -> LateScreen:
        """An ended terminal keeps no screen in memory, so its last one is drawn again."""
        if (screen := self._screen) is None:
            screen = await self._rebuild_screen(None)
            await asyncio.to_thread(lambda: screen.caret)  # pyte would hold the others up.
        return screen

    def write(self, data: bytes) -> bytes:
        """Record output. The result is the terminal's answer to any queries in it."""
        if not data:
            return b""
        for preview in self.previews if len(data) <= _SHORT else ():
            preview(data)
        self._record.last_activity = now = self.now
        self.last_output = time.monotonic()
        line = self.transcript.cursor_line
        self._history.append_output(self._record.id, data, now, line)
        if self._recent is not None:
            self._recent.append((self.size, data))
            while self.size - self._recent[0][0] > _RECENT_BYTES:
                self._recent.popleft()
        self.size += len(data)
        new = data
        if self._was_resized:
            self._was_resized = False
            new = console.without_repaint(data, self.transcript, self.screen.text)
        self.transcript.feed(new)
        self._store_lines(_TAIL_DELAY if len(data) < _FLOOD else _TAIL_DELAY_IN_A_FLOOD)
        if self.tap is not None:
            self.tap.wrote(new, line)
        self.changes.notify()
        try:
            self.screen.offers_sixel = bool(self.image_viewers)
            answer = self.screen.feed(data)
        except Exception:  # The screen can be drawn again, and must not cost a command its end.
            log.exception("The screen failed, and is blank until the program draws it again")
            self._screen = self._blank_screen()
            return b""
        if answer.endswith(b"R") and data.endswith(b"n") and not self.transcript.alternate:
            # The program has asked for the cursor's row, and may go back to it by number. A resize
            # moves the screen's rows and not the transcript's, where it would erase another line.
            self.transcript.feed(console.scroll_to(self.transcript, self.screen.caret[0]))
            self._store_lines()
        return answer

    def note_input(self, data: bytes) -> None:
        if self.tap is not None:
            self.tap.typed(data)

    def seal(self) -> None:
        """Make every line so far final."""
        self.transcript.seal()
        self._store_lines()
        if self.tap is not None:
            self.tap.sealed()
        self.store_tail()

    def start_fresh_line(self) -> None:
        if not self.transcript.alternate and not self.transcript.at_fresh_line:
            self.write(b"\r\n" if self.transcript.cursor_text else b"\r")

    def leave_alternate(self) -> None:
        if self._screen is not None and self._screen.alternate:
            self.write(_LEAVE_ALTERNATE)

    def reset_modes(self) -> None:
        """Undo what the terminal's last process left on the screen, before the next one starts."""
        if self.size:
            self.leave_alternate()
            self.write(_PLAIN_MODES + b"\r\n" * bool(self.screen.caret[1]))
            self.seal()

    def resize(self, cols: int, rows: int) -> None:
        self._record.cols, self._record.rows = cols, rows
        self._history.append_resize(self._record.id, cols, rows, time.time())
        self.transcript.resize(cols, rows, hold_width=True)
        self._store_lines()
        if self._screen is not None:
            self._screen.resize(cols, rows)
            self._was_resized = True
        if self.tap is not None:
            self.tap.resized()

    def lines(self) -> Lines:
        """The transcript as it stands at this moment."""
        transcript = self.transcript
        return Lines(
            self._history, self._record.id, transcript.final, transcript.tail(), transcript.settled
        )

    async def times(self, first: int, last: int) -> list[float | None]:
        """When each of those lines was printed, or last changed."""
        self.store_tail()
        return await self._history.read_times(self._record.id, first, last)

    def store_tail(self) -> None:
        if self._has_new_tail:
            self._has_new_tail = False
            self._history.set_tail(
                self._record.id, self.transcript.tail(), self._record.last_activity
            )
            if self.tap is not None:
                self.tap.look()

    def redact(self, mask: Mask) -> None:
        """Cover a text on the screen, and hand the lines that hold it over to history."""
        drawn_over = frame[1] if (frame := self.transcript.dump().frame) else ""
        if mask.is_in(self.transcript.tail()) or mask.is_in(drawn_over):
            alternate = self.transcript.alternate
            self.seal()
            self.transcript.feed(ENTER_ALTERNATE * alternate)
        self.store_tail()
        if self._recent is not None:
            self._recent.clear()
        if self._screen is not None:
            drawing, count = mask.output(self._screen.snapshot())
            if count:
                self._screen = self._blank_screen()
                self._screen.feed(drawing)

    def repaint(self) -> None:
        self.repaints += 1
        self.changes.notify()

    def keep_recent(self, wanted: bool) -> None:
        """Viewers are served from memory, so the latest output is kept while there are any."""
        if wanted != (self._recent is not None):
            self._recent = deque() if wanted else None

    async def recording(self, start: int, end: int) -> bytes:
        if self._recent and self._recent[0][0] <= start:
            pieces = []
            for offset, data in reversed(self._recent):
                pieces.append(data[max(0, start - offset) : max(0, end - offset)])
                if offset <= start:
                    return b"".join(reversed(pieces))
        return await self._history.read_bytes(self._record.id, start, end)

    async def recent_lines(self, start: int, end: int) -> bytes:
        """The recording up to `end`: from `start` if that is near, or else from a line's start."""
        if end - start <= REPLAY_BYTES:
            return await self.recording(start, end)
        data = await self.recording(end - REPLAY_BYTES, end)
        return data[data.find(b"\n") + 1 :]

    def _blank_screen(self) -> LateScreen:
        return self._screens.new(self._record.cols, self._record.rows)

    async def _rebuild_screen(self, saved: bytes | None) -> LateScreen:
        screen = self._blank_screen()
        if data := zstd.decompress(saved) if saved else await self.recent_lines(0, self.size):
            try:
                await asyncio.to_thread(screen.feed, data)
            except Exception:
                log.exception("The screen cannot be drawn again")
                return self._blank_screen()
        return screen

    def _store_lines(self, tail_delay: float = _TAIL_DELAY) -> None:
        if lines := self.transcript.take():
            self.text_bytes += len(lines)
            self._history.append_lines(self._record.id, lines, self._record.last_activity)
            if self.tap is not None:
                self.tap.finalized(lines)
        self._has_new_tail = True
        if self._tail_timer is None:
            self._tail_timer = asyncio.get_running_loop().call_later(tail_delay, self._on_timer)

    def _on_timer(self) -> None:
        self._tail_timer = None
        self.store_tail()
