"""The person's own terminal."""

import contextlib
import os
import re
from collections.abc import Iterator

from jupyter_pty.system import console
from jupyter_pty.term.queries import QueryFilter

_PRIVATE_MODES = re.compile(rb"\x1b\[\?([0-9;]+)([hl])")
_ON_BY_DEFAULT = frozenset({7, 25})
_NO_STATE = frozenset({1048})
_ALTERNATE = frozenset({47, 1047, 1049})
# What else a program may have changed, and what puts it back.
_UNDO = {
    re.compile(rb"\x1b\[\d+;\d+r"): b"\x1b7\x1b[r\x1b8",
    re.compile(rb"\x1b\[[0-9:;]+m"): b"\x1b[0m",
    re.compile(rb"\x1b[()]0|\x0e"): b"\x1b(B\x1b)B\x0f",
    re.compile(rb"\x1b\[(?:4|20)h"): b"\x1b[4l\x1b[20l",
    re.compile(rb"\x1b="): b"\x1b>",
    re.compile(rb"\x1b\[[1-6] q"): b"\x1b[0 q",
    re.compile(rb"\x1b\[>4;[12]m"): b"\x1b[>4m",
    re.compile(rb"\x1b\]4;"): b"\x1b]104\x07",
    re.compile(rb"\x1b\]1[012];"): b"\x1b]110\x07\x1b]111\x07\x1b]112\x07",
}


def size() -> tuple[int, int]:
    """Columns and rows, within what the host accepts. A serial line reports 0 of each."""
    cols, rows = os.get_terminal_size(1)
    return min(max(cols or 80, 2), 1000), min(rows or 24, 1000)


@contextlib.contextmanager
def raw() -> Iterator["Display"]:
    """Every key comes to us as it is typed. Afterwards, all is as it was."""
    display = Display()
    with console.raw():
        try:
            yield display
        finally:
            with contextlib.suppress(OSError):
                display.restore()


class Display:
    """Shows another terminal's output, and notes the modes that it changes."""

    def __init__(self) -> None:
        self._filter = QueryFilter()
        self._changed_modes: set[int] = set()
        self._to_undo: set[bytes] = set()
        self._mid_line = False

    def show(self, data: bytes) -> None:
        # The filter gives whole sequences only, so none is missed for lying across two pieces.
        data = self._filter.feed(data)
        if b"\x1b" in data or b"\x0e" in data:
            self._note(data)
        if text := re.sub(rb"\x1b(?:\[[ -?]*.|[ -/]*.)|\r", b"", data[-256:]):
            self._mid_line = not text.endswith(b"\n")
        console.write(data)

    def notice(self, text: str) -> None:
        """A line of our own."""
        self.fresh_line()
        console.write(f"\x1b[7m[{text}]\x1b[27m\x1b[K\r\n".encode())

    def ring(self) -> None:
        console.write(b"\a")

    def fresh_line(self) -> None:
        if self._mid_line:
            console.write(b"\r\n")
        self._mid_line = False

    def start_over(self) -> None:
        """Forget a half-sent sequence, for output that does not follow on from the last."""
        self._filter = QueryFilter()

    def clear(self, rows: int) -> None:
        """Make way for a snapshot. A full reset would also erase the person's own scrollback."""
        self.restore()
        self.start_over()
        own_rows = size()[1]
        console.write(b"\r" + b"\n" * own_rows + b"\x1b[H\x1b[J")
        if rows < own_rows:
            self.show(b"\x1b[1;%dr" % rows)

    def restore(self) -> None:
        # The alternate screen is left first, since leaving it brings back a saved cursor and pen.
        modes = sorted(self._changed_modes, key=lambda mode: mode not in _ALTERNATE)
        for mode in modes:
            console.write(b"\x1b[?%d%b" % (mode, b"h" if mode in _ON_BY_DEFAULT else b"l"))
        console.write(b"".join(undo for undo in _UNDO.values() if undo in self._to_undo))
        self._changed_modes.clear()
        self._to_undo.clear()

    def _note(self, data: bytes) -> None:
        for numbers, change in _PRIVATE_MODES.findall(data):
            for mode in {int(number) for number in numbers.split(b";") if number} - _NO_STATE:
                is_default = (change == b"h") == (mode in _ON_BY_DEFAULT)
                (self._changed_modes.discard if is_default else self._changed_modes.add)(mode)
        for pattern, undo in _UNDO.items():
            if undo not in self._to_undo and pattern.search(data):
                self._to_undo.add(undo)
