"""The fast path for progress bars: a frame that the next one covers exactly is never drawn.

Output is cut into steps, each some cursor movement and then text from the first column. A frame is
a series of steps that brings the cursor back to its row. When frames of one shape follow each
other, they write to the same cells, so only the first (which may scroll) and the last two matter.

A shape is the output with 0xFF for each character that fills one cell, bar blanks at a text's end.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from jupyter_pty.term.transcript.cells import is_narrow
from jupyter_pty.term.transcript.places import Places, with_runs_before

_ERASE, _UP = rb"\x1b\[[02]?K", rb"\x1b\[(?:[1-9][0-9]?)?A"
_MOVE = rb"(?:\r++\n?+|%s|%s)++" % (_ERASE, _UP)
_DOWN = rb"(?:\r++\n|%s)++(?![\r\x1b])" % _ERASE
_TEXT = rb"\xff*+ *+"
# It begins where the cursor goes back, and not in the middle of that movement.
_REPEATED = re.compile(
    rb"((?=[\r\x1b])(?<![\r\nAK])(?!%s)%s%s(?:%s%s)*+)\1{3,}+" % (_DOWN, _MOVE, _TEXT, _DOWN, _TEXT)
)
_STEP = re.compile(rb"(%s)(%s)" % (_MOVE, _TEXT))
_ROWS_UP = re.compile(rb"\x1b\[([0-9]*)A")
_END_OF_UP = re.compile(rb"A(?<=[\[0-9]A)")


def may_redraw(output: bytes) -> bool:
    """It is far quicker than `covered`."""
    codes = np.frombuffer(output, np.uint8)
    if np.count_nonzero(codes == ord("\r")) > np.count_nonzero(codes == ord("\n")) + 2:
        return True
    return b"\x1b" in output and _END_OF_UP.search(output) is not None


def covered(text: str, cols: int, rows: int) -> Iterator[tuple[int, int]]:
    """The starts and ends of frames without colours that can be left out.

    That holds if the screen has no scroll region or unusual mode at such a start.
    """
    for run in _REPEATED.finditer(_shape(text)):
        if _stays_in_place(frame := run[1], cols, rows):
            yield run.start() + len(frame), run.end() - 2 * len(frame)


def _shape(text: str) -> bytes:
    if text.isascii():
        places = Places(text.encode())
    else:
        characters = np.frombuffer(text.encode("utf-32-le"), "<u4")
        places = Places(_as_bytes().take(characters, mode="clip").tobytes())
    finals = places.finals(places.openings)
    printed = places.of(" ", "~") & ~((finals - places.openings) | finals)
    return places.filled(printed & ~with_runs_before(places.all ^ printed, places.of(" ")))


@cache
def _as_bytes() -> NDArray[np.uint8]:
    """One byte for each character: ASCII as it is, and NUL where the width is not known."""
    return np.array(
        [n if n < 0x7F else ord("#") * bool(is_narrow(chr(n))) for n in range(0x2901)], np.uint8
    )


@lru_cache(32)
def _stays_in_place(frame: bytes, cols: int, rows: int) -> bool:
    """Text that wraps, or a frame taller than the screen, moves the output on each time."""
    up = sum(int(count or 1) for count in _ROWS_UP.findall(frame))
    return frame.count(b"\n") == up < rows and all(
        b"\r" in move and len(text) <= cols for move, text in _STEP.findall(frame)
    )
