"""Output that an emulator has yet to draw, less what could no longer be seen.

Nearly all output is paint: it changes only cells, the cursor's place, the pen, the character set
and the scroll region. Paint is wiped out by a clearing of the alternate screen, or by enough lines
to push it out of the scrollback. Then only its pen, character set and region are kept.
"""

import re
from collections import deque
from enum import IntEnum
from functools import reduce
from typing import NamedTuple

import numpy as np
import re2

from jupyter_pty.term.screen.flood import colours_of


class Paint(IntEnum):
    """Each kind includes those before it."""

    LINES = 0
    """It never moves the cursor up."""
    UPS = 1
    """It does so by single rows, which count against its lines."""
    MOVES = 2
    REGIONS = 3


# Links and the cursor's visibility do not concern a grid, but are too common to end paint.
_LINK = r"\x1b\]8;[ -~]*(?:\x07|\x1b\\)"
_STEPS = [
    r"[^\x08\x0e\x0f\x1b\x7f-\x9f\x{d800}-\x{dfff}]|\x1b\[(?:[0-9:;]{0,64}m|[012]?K|\?25[hl])"
    f"|{_LINK}",
    r"\x1b\[1?A",
    r"\x08|\x1b(?:\[[0-9;]{0,16}[@A-MPSTXZ`adef]|\([B0]|[DEM])",
    r"\x1b\[[0-9;]{0,16}r",
]
# RE2 takes the same short time for each byte, however many sequences there are.
_STRETCHES = {kind: re2.compile(f"(?:{'|'.join(_STEPS[: kind + 1])})*".encode()) for kind in Paint}
# Without these, ASCII is paint of the first kind.
_NOT_TEXT = b"\x1b\x08\x0e\x0f\x7f"
_LINKS = re.compile(_LINK.encode())
# These read framed output, whose sequences are known to be whole.
_MOVE = re.compile(rb"\x08|\x1b(?!\[(?:[0-9:;]*+m|[012]?K))")
_NOT_PAINT = re.compile(
    rb"([\x0e\x0f]|\x1b(?!\[[0-9:;]*+[@A-MPSTXZ`adefmr]|\([B0]|[DEM])(?:\[[ -?]*+|[ -/]*+).)"
)
_SWITCH = re.compile(rb"\x1b(?:c|\[\?(?:47|1047|1049)[hl])")
_CLEARINGS = b"\x1b[H\x1b[2J", b"\x1b[2J\x1b[H"
# Spelt backwards, since its first letter then rules out far more places than ESC does.
_REGION_BACKWARDS = re.compile(rb"r[0-9:;]*+\[\x1b")
_SAFE_CUT = re.compile(rb"\r|\x1b\[|\Z")
_SMALL = _SAMPLE = 4096


class _Piece(NamedTuple):
    paint: bytes
    kind: Paint
    lines_at_end: int


class Backlog:
    def __init__(self, rows: int, scrollback: int) -> None:
        self.size = 0
        self._reach = scrollback + 2 * rows
        """After this many lines, the cursor is at the bottom and all from before them is gone."""
        self._whole_screen = b"\x1b[r", b"\x1b[1;%dr" % rows
        # In this order: what must be drawn, what skipped paint has set, and paint that may yet go.
        self._due, self._settings, self._pieces = bytearray(), b"", deque[_Piece]()
        self._lines = self._lines_at_last_move = 0
        self._is_alternate = self._has_region = False

    def add(self, output: bytes) -> None:
        """Anything that a grid takes."""
        for index, part in enumerate(_NOT_PAINT.split(output)):
            if index % 2:
                self._keep_paint()
                self._due += part
                self.size += len(part)
                if _SWITCH.match(part):
                    self._is_alternate = part.endswith(b"h")
            elif part:
                self._add_paint(part, Paint.REGIONS if _MOVE.search(part) else Paint.LINES)

    def add_leading_paint(self, output: bytes, start: int) -> int:
        """Take raw output for as long as it is paint, and say where that ends."""
        if not start and output.isascii() and not any(map(output.__contains__, _NOT_TEXT)):
            self._add_paint(output, Paint.LINES)
            return len(output)
        for kind, stretch in _STRETCHES.items():
            if start < len(output) and (end := stretch.match(output, start).end()) > start:
                self._add_paint(output[start:end], kind)
                start = end
        return start

    def peek(self) -> bytes:
        paint = (piece.paint for piece in self._pieces)
        return _without_links(b"".join([self._due, self._settings, *paint]))

    def take(self, size: int) -> bytes:
        """The oldest, and at least this much of it."""
        while len(self._due) < size and self._pieces:
            self._keep_oldest()
        cut = _SAFE_CUT.search(self._due, size)
        assert cut is not None
        taken = bytes(self._due[: cut.start()])
        del self._due[: cut.start()]
        self.size -= len(taken)
        return _without_links(taken)

    def resized(self, rows: int, scrollback: int) -> "Backlog":
        """The one that follows this, which is empty."""
        backlog = Backlog(rows, scrollback)
        backlog._is_alternate = self._is_alternate
        return backlog

    def _add_paint(self, paint: bytes, kind: Paint) -> None:
        pieces = self._pieces
        if kind is Paint.REGIONS and (region := _REGION_BACKWARDS.search(paint[::-1])):
            self._has_region = region[0][::-1] not in self._whole_screen
        if kind is Paint.UPS and paint.count(b"A", 0, _SAMPLE) >= paint.count(b"\n", 0, _SAMPLE):
            kind = Paint.MOVES  # It seems to stay in place, so counting would be wasted.
        if kind <= Paint.UPS:
            ups = _count(paint, b"\x1b[A") + _count(paint, b"\x1b[1A") if kind is Paint.UPS else 0
            self._lines += _count(paint, b"\r\n") - ups
        else:
            self._lines_at_last_move = self._lines
            if self._is_alternate and (clearing := _last_clearing(paint)) >= 0:
                self._append(paint[:clearing], kind)
                while pieces:
                    self._skip_oldest()
                paint = paint[clearing:]
        self._append(paint, kind)
        if not self._has_region and self._lines > self._lines_at_last_move + self._reach:
            while self._lines > pieces[0].lines_at_end + self._reach:
                self._skip_oldest()

    def _append(self, paint: bytes, kind: Paint) -> None:
        self.size += len(paint)
        if self._pieces and len((last := self._pieces[-1]).paint) < _SMALL:
            self._pieces[-1] = _Piece(last.paint + paint, max(last.kind, kind), self._lines)
        else:
            self._pieces.append(_Piece(paint, kind, self._lines))

    def _keep_paint(self) -> None:
        while self._pieces:
            self._keep_oldest()

    def _keep_oldest(self) -> None:
        self._due += self._settings + self._pieces.popleft().paint
        self._settings = b""

    def _skip_oldest(self) -> None:
        piece = self._pieces.popleft()
        self.size -= len(self._settings) + len(piece.paint)
        if b"\x1b" in piece.paint:
            self._settings = _settings_of(self._settings + _settings_of(piece.paint, piece.kind))
        self.size += len(self._settings)


def _settings_of(paint: bytes, kind: Paint = Paint.REGIONS) -> bytes:
    """The few sequences that leave the region, the character set and the pen as it does."""
    settings = colours_of(paint.decode("latin-1")).encode()
    if kind >= Paint.MOVES and (at := paint.rfind(b"\x1b(")) >= 0:
        settings += paint[at : at + 3]
    if kind >= Paint.REGIONS:  # One that makes no sense is ignored, so not only the last counts.
        settings += b"".join(dict.fromkeys(_REGION_BACKWARDS.findall(paint[::-1])))[::-1]
    return settings


def _last_clearing(paint: bytes) -> int:
    return next((at for each in _CLEARINGS if (at := paint.rfind(each)) >= 0), -1)


def _count(paint: bytes, wanted: bytes) -> int:
    if len(paint) < _SMALL:
        return paint.count(wanted)
    codes, places = np.frombuffer(paint, np.uint8), len(paint) - len(wanted) + 1
    found = (codes[at : at + places] == code for at, code in enumerate(wanted))
    return int(np.count_nonzero(reduce(np.logical_and, found)))


def _without_links(output: bytes) -> bytes:
    return _LINKS.sub(b"", output) if b"]" in output and _count(output, b"\x1b]") else output
