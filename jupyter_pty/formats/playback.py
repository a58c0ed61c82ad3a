"""For formats that hold only output: the lines and screens that a terminal would make of it."""

from collections.abc import Iterator

from jupyter_pty.formats import records
from jupyter_pty.formats.checking import checked
from jupyter_pty.formats.records import Record
from jupyter_pty.term.screen import Engine
from jupyter_pty.term.transcript import Transcript

_CHUNK = 2**16


class Playback:
    def __init__(self, engine: Engine, size: records.Resize) -> None:
        self._size = size
        self._transcript = Transcript(size.cols, size.rows)
        self._screen = engine.new(size.cols, size.rows, scrollback=0)
        self._bytes = 0
        self._time = self._last_output = size.time
        self._is_sized = False
        self._picture: str | None = None
        """The screen at the last checkpoint, until it changes. Reading it takes milliseconds."""

    def advance(self, time: float) -> None:
        """Time never runs backwards here, though an edited file may say so."""
        self._time = max(self._time, time)

    def write(self, text: str) -> Iterator[Record]:
        if not self._is_sized:
            self._is_sized = True
            yield self._size
        data = text.encode(errors="replace")
        self._last_output, self._picture = self._time, None
        for at in range(0, len(data), _CHUNK):
            chunk, line = data[at : at + _CHUNK], self._transcript.cursor_line
            self._screen.feed(chunk)
            self._transcript.feed(chunk)
            yield from self._final_lines()
            yield records.Output(offset=self._bytes, time=self._time, line=line, data=chunk)
            self._bytes += len(chunk)

    def resize(self, cols: int, rows: int) -> Iterator[Record]:
        self._size, self._picture = records.Resize(time=self._time, cols=cols, rows=rows), None
        self._transcript.resize(self._size.cols, self._size.rows)
        self._screen.resize(self._size.cols, self._size.rows)
        self._is_sized = True
        yield self._size
        yield from self._final_lines()

    def checkpoint(self, label: str, note: str = "", cwd: str | None = None) -> records.Checkpoint:
        fields = {"label": label, "note": note, "cwd": cwd, "created": self._time}
        if self._picture is None:
            self._picture = self._screen.ansi()
        now = {"line": self._transcript.settled, "screen": self._picture}
        return checked(records.Checkpoint, fields | now)

    def finish(self, exit_code: int | None = None) -> Iterator[Record]:
        self._transcript.seal()
        yield from self._final_lines()
        self._screen.close()
        yield records.End(
            lines=self._transcript.final,
            bytes=self._bytes,
            cols=self._size.cols,
            rows=self._size.rows,
            last_activity=self._time,
            exit_code=exit_code,
        )

    def _final_lines(self) -> Iterator[Record]:
        if text := self._transcript.take():
            first = self._transcript.final - text.count(b"\n") + 1
            yield records.Lines(line=first, time=self._last_output, text=text.decode())
