"""Inline images, in sixel or iTerm2's protocol, and the rows that they take.

The host's screen and every viewer must agree on where an image leaves the cursor: on its last row,
in the column where it began. So an image is measured in cells of one size, whatever the font.
"""

import binascii
import re
import struct
import zlib
from typing import NamedTuple

from jupyter_pty.term.framing import MAX_IMAGE

# In pixels. labextension/src/view/images.ts and keeper/portable/tty.py have them too.
CELL_WIDTH, CELL_HEIGHT = 8, 16

_LABEL = re.compile(r"(\[image [0-9a-f]{6}\])")
_MOST_ROWS = 500
_MOST_PIXELS = 2**24
"""xterm.js draws no image that has this many."""
_SIXEL = re.compile(r'P[0-9;]*q\s*(?:"\d*;\d*;(?P<width>\d{1,9});(?P<height>\d{1,9}))?')
_ITERM = re.compile(r"\]1337;(MultipartFile|FilePart|FileEnd|File)=?([^\x07\x1b]*)")
_LENGTH = re.compile(r"([0-9]{1,6})(px|%|)")

Size = tuple[int, int]
"""Width and height: of a terminal in cells, of an image in pixels."""


class Image(NamedTuple):
    label: str
    rows: int
    sequence: str | None
    """What draws it in xterm.js, unless that cannot."""

    @property
    def stand_in(self) -> str:
        """Its label, with the cursor left where the image would leave it."""
        return f"{self.label}\x1b[{len(self.label)}D" + "\x1bD" * (self.rows - 1)

    @property
    def over_label(self) -> str:
        """The image, with the cursor left where its label would leave it."""
        return f"{self.sequence}" + "\x1b[A" * (self.rows - 1) + f"\x1b[{len(self.label)}C"


class ImageReader:
    """It has a state because iTerm2's `imgcat` sends a file in parts."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._length = 0

    def read(self, string: str, terminal: Size) -> Image | None:
        """The image that an OSC or DCS string completes. It is given without its first ESC."""
        if sixel := _SIXEL.match(string):
            return _from_sixel(string, int(sixel["width"] or 0), int(sixel["height"] or 0))
        kind, text = iterm.groups() if (iterm := _ITERM.match(string)) else ("", "")
        if kind == "File":
            return _from_file(text, terminal)
        if kind == "MultipartFile":
            self._parts, self._length = [f"{text}:"], 0
        elif kind == "FilePart" and self._parts:
            self._length += len(text)
            self._parts.append(text)
            if self._length > MAX_IMAGE:
                self._parts = []
        elif kind == "FileEnd":
            parts, self._parts = self._parts, []
            return _from_file("".join(parts), terminal)
        return None


class RecentImages:
    """Those that a snapshot can bring back. The screen itself holds only their labels."""

    def __init__(self) -> None:
        self._images: dict[str, Image] = {}
        self._length = 0

    def add(self, image: Image) -> None:
        self._forget(image.label)
        if image.sequence:
            self._images[image.label] = image
            self._length += len(image.sequence)
        while self._length > MAX_IMAGE and len(self._images) > 1:
            self._forget(next(iter(self._images)))

    def drawn_into(self, drawing: str) -> str:
        """From the end, and only so many: one image may have been shown a thousand times."""
        pieces, room = _LABEL.split(drawing) if self._images else [drawing], MAX_IMAGE
        for index in reversed(range(1, len(pieces), 2)):
            if room > 0 and (image := self._images.get(pieces[index])):
                pieces[index] = image.over_label
                room -= len(pieces[index])
        return "".join(pieces)

    def _forget(self, label: str) -> None:
        if image := self._images.pop(label, None):
            self._length -= len(image.sequence or "")


def _image(sequence: str, rows: int, *, can_be_drawn: bool) -> Image:
    label = f"[image {zlib.crc32(sequence.encode()) >> 8:06x}]"
    return (
        Image(label, rows, sequence)
        if can_be_drawn and rows <= _MOST_ROWS
        else Image(label, 1, None)
    )


def _from_sixel(string: str, width: int, height: int) -> Image:
    if not (width and height):  # It has not said, and each "-" starts six more rows of pixels.
        height = 6 * (string.rstrip("\x1b\\\r\n-").count("-") + 1)
    rows = -(-height // CELL_HEIGHT)
    return _image(f"\x1b{string}", rows, can_be_drawn=width * height < _MOST_PIXELS)


def _from_file(text: str, terminal: Size) -> Image | None:
    header, _, encoded = text.partition(":")
    options = dict(option.partition("=")[::2] for option in header.split(";"))
    if options.get("inline") != "1":  # It is offered for download.
        return None
    try:
        data = binascii.a2b_base64(encoded + "==")
        width, height = _pixels(data)
    except (ValueError, struct.error):
        width = height = 0
    if not 0 < width * height < _MOST_PIXELS:
        return _image(text, 1, can_be_drawn=False)
    cols, rows = _cells((width, height), options, terminal)
    # xterm.js needs `size`, which programs may leave out, and takes no line breaks.
    header = f"inline=1;size={len(data)};height={rows}"
    if cols:
        header += f";width={cols};preserveAspectRatio=0"
    encoded = binascii.b2a_base64(data, newline=False).decode()
    return _image(f"\x1b]1337;File={header}:{encoded}\x07", rows, can_be_drawn=True)


def _cells(image: Size, options: dict[str, str], terminal: Size) -> tuple[int | None, int]:
    """Its columns, only if it is to be stretched, and its rows."""
    (width, height), (cols, rows) = image, terminal
    wanted_cols = _in_cells(options.get("width", ""), cols, CELL_WIDTH)
    wanted_rows = _in_cells(options.get("height", ""), rows, CELL_HEIGHT)
    if wanted_cols and wanted_rows and options.get("preserveAspectRatio") == "0":
        return min(wanted_cols, cols), wanted_rows
    rows_for_width = min(wanted_cols or cols, cols) * CELL_WIDTH * height // (width * CELL_HEIGHT)
    if wanted_rows:
        return None, max(1, min(wanted_rows, rows_for_width)) if wanted_cols else wanted_rows
    if wanted_cols:
        return None, max(1, rows_for_width)
    return None, max(1, min(round(height / CELL_HEIGHT), rows_for_width, rows - 1))


def _in_cells(length: str, whole: int, cell: int) -> int | None:
    if not (given := _LENGTH.fullmatch(length)):
        return None
    unit = {"": 1, "px": 1 / cell, "%": whole / 100}[given[2]]
    return max(1, round(int(given[1]) * unit))


def _pixels(data: bytes) -> Size:
    """Of the formats that xterm.js draws: PNG, GIF and JPEG."""
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        return struct.unpack_from(">II", data, 16)
    if data.startswith((b"GIF87a", b"GIF89a")):
        return struct.unpack_from("<HH", data, 6)
    place = 2
    while data.startswith(b"\xff\xd8") and data.startswith(b"\xff", place):
        _, kind, length, _, height, width = struct.unpack_from(">BBHBHH", data, place)
        if kind in (0xC0, 0xC2):
            return width, height
        place += 2 + length
    return 0, 0
