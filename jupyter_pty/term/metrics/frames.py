"""Raw output as frames: every line, and every state of a line that was later drawn over.

Nothing is drawn. A frame ends wherever the cursor goes back or to another row. What is not text is
overwritten with NULs, so that each byte keeps its place and with it its chunk's line and time.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from jupyter_pty.term.transcript.bulk import without_colours

Chunk = tuple[bytes, int, float]
"""Output, the transcript line on which it began, and its time."""

_LONGEST_FRAME = 2**16
_ENTER_ALTERNATE = b"\x1b[?1049h"
_ALTERNATE = re.compile(
    rb"\x1b\[\?(?:47|1047|1049)h.*?(?:(\x1b\[\?(?:47|1047|1049)l|\x1bc)|\Z)", re.DOTALL
)
_SEQUENCE = re.compile(
    rb"(\x1b(?:\[[0-?]*+[ -/]*+[@-~]?|[\]PX^_][^\x07\x1b]*+(?:\x07|\x1b\\)?|[ -/]*+[0-~]?))"
)
_MOVEMENT = re.compile(rb"\x1b(?:\[([0-9]{0,4})[0-9;]*([ABDEFGHfu])|([8M]))")
_MOVES_OR_SWITCHES = re.compile(rb"\x1b(?:\[(?:[0-9;]*+[ABDEFGHfu]|\?(?:47|104[79]))|[8M])")
# It takes the place of a movement's last byte. The byte before holds the rows, from `_NO_ROWS`.
_MOVED, _NO_ROWS, _MOST_ROWS = 1, 128, 95
_CONTROLS = bytes(range(0x20)).translate(None, b"\a\b\t\n\r\x1b")
_PLAIN_CONTROLS = bytes.maketrans(_CONTROLS + b"\b", bytes(len(_CONTROLS)) + b"\r")
_AS_LINES = bytes.maketrans(b"\b\r", b"\n\n")


@dataclass
class Frames:
    text: bytes
    """Each frame as plain text, with a newline."""
    lines: NDArray[np.int64]
    times: NDArray[np.float64]
    replaced: NDArray[np.bool_]
    """Whether the cursor has come back to its line, or never left."""


class FrameReader:
    def __init__(self, *, alternate: bool = False) -> None:
        self._unfinished: Chunk = (_ENTER_ALTERNATE * alternate, 0, 0.0)

    @property
    def alternate(self) -> bool:
        return self._unfinished[0].startswith(_ENTER_ALTERNATE)

    def may_draw_over(self, chunks: Sequence[Chunk], matters: Callable[[bytes], object]) -> bool:
        """Whether they may draw over text that matters, or move the cursor by a sequence.

        It is far quicker than reading. `matters` is asked once, with all frames as lines.
        """
        data = without_colours(b"".join([chunk[0] for chunk in (self._unfinished, *chunks)]))
        if (has_sequences := b"\x1b" in data) and _MOVES_OR_SWITCHES.search(data):
            return True
        codes = np.frombuffer(data, np.uint8)
        has_lone_return = ((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any()
        if not (has_lone_return or data.endswith(b"\r") or b"\b" in data):
            return False
        text = _SEQUENCE.sub(b"", data) if has_sequences else data
        return bool(matters(text.translate(_AS_LINES, _CONTROLS + b"\a")))

    def read(self, chunks: Sequence[Chunk], *, is_end: bool = False) -> Frames:
        """The frames that these chunks complete. The alternate screen has none."""
        pieces, first_lines, times = zip(self._unfinished, *chunks, strict=True)
        data = b"".join([*pieces, b"\r" * is_end])
        starts = np.cumsum([0, *map(len, pieces[:-1])])
        plain, is_alternate = _without_sequences(data)
        codes = np.frombuffer(plain, np.uint8)
        controls = np.flatnonzero(codes - np.uint8(1) < ord("\r"))
        ends = controls[np.isin(codes[controls], (_MOVED, ord("\n"), ord("\r")))]
        rows = (codes[ends] == ord("\n")).astype(np.int64)
        moved = codes[ends] == _MOVED
        rows[moved] = codes[ends[moved] - 1].astype(np.int64) - _NO_ROWS
        codes[ends] = codes[ends[moved] - 1] = 0

        above = np.concatenate([[0], rows.cumsum()])
        bases = np.array(first_lines) - above[ends.searchsorted(starts)]
        lines = bases[starts.searchsorted(ends, "right") - 1] + above[:-1]
        cursor_line = int(bases[-1] + above[-1])
        highest_later = np.minimum.accumulate(np.append(lines, cursor_line)[::-1])[::-1][1:]
        filled = np.diff(ends, prepend=-1) > 1
        codes[ends[filled]] = ord("\n")

        done = int(ends[-1]) + 1 if len(ends) else 0
        rest = _ENTER_ALTERNATE + data[-len(_ENTER_ALTERNATE) :] if is_alternate else data[done:]
        self._unfinished = (rest[:_LONGEST_FRAME], cursor_line, times[-1])
        return Frames(
            text=bytes(memoryview(plain)[:done]).translate(None, b"\0\a"),
            lines=lines[filled],
            # A bar's frame is ended by the next one, which may be printed much later.
            times=np.array(times)[starts.searchsorted(ends[filled] - 1, "right") - 1],
            replaced=(highest_later <= lines)[filled],
        )


def _without_sequences(data: bytes) -> tuple[bytearray, bool]:
    """Output of the same length, and whether it ends on the alternate screen."""
    if b"\x1b" not in data:
        return bytearray(data.translate(_PLAIN_CONTROLS)), False
    screens = [*_ALTERNATE.finditer(data)]
    if screens:
        data = _ALTERNATE.sub(lambda screen: bytes(len(screen[0])), data)
    parts = _SEQUENCE.split(data.translate(_PLAIN_CONTROLS))
    stand_ins = {sequence: _stand_in(sequence) for sequence in set(parts[1::2])}
    parts[1::2] = map(stand_ins.__getitem__, parts[1::2])
    return bytearray().join(parts), bool(screens) and not screens[-1][1]


def _stand_in(sequence: bytes) -> bytes:
    movement = _MOVEMENT.fullmatch(sequence)
    if movement is None:
        return bytes(len(sequence))
    name, count = movement[2] or movement[3], min(int(movement[1] or 1) or 1, _MOST_ROWS)
    rows = -count if name in b"AFM" else count if name in b"BE" else 0
    return bytes(len(sequence) - 2) + bytes([_NO_ROWS + rows, _MOVED])
