"""The fast path: runs of plain lines, coloured or not, go past the grid.

Only the last screenful of a run is printed, since nothing can ever reach the rest.
"""

import re

import numpy as np

from jupyter_pty.term.transcript.grid import Grid

# What changes no text at the end of a row: colours, erasing to the right, links and titles.
_INERT = r"\x1b(?:\[(?:[0-9;:]{0,256}+m(?:\x1b\[K)?|0?K)|\][^\x00-\x1f]*+(?:\x07|\x1b\\))"
_INERT_BYTES = re.compile(_INERT.encode())
_PLAIN_LINES = re.compile(rf"(?:(?>(?:[^\x00-\x08\n-\x1f\x7f]++|{_INERT})*)\r++\n)*")
_LONGEST_COLOUR = 64
_UNSURE_WIDTH = b"\t" + bytes(range(0x80, 0x100))
_TEXT_BYTES = bytes(range(0x20, 0x7F)) + _UNSURE_WIDTH


def is_ready(grid: Grid) -> bool:
    """Whether lines printed now would only be added below everything else."""
    y = grid.y
    return (
        grid.x == 0
        and y >= grid.redraws.frontier
        and grid.prints_normally
        and not (grid.rows[y - 1].wrapped if y else grid.final.started is not None)
        and not any(row.is_line for row in grid.rows[y:])
    )


def all_lines(text: str, start: int) -> tuple[bytes, int] | None:
    """Every whole line from `start` on and where they end, provided that they are all plain.

    This is several times as fast as `leading_lines`, but wasted on any other text.
    """
    end = max(text.rfind("\n") + 1, start)
    data = text[start:end].encode()
    codes = np.frombuffer(data, np.uint8)
    returns, feeds = codes == ord("\r"), codes == ord("\n")
    if feeds[:1].any() or not np.array_equal(returns[:-1], feeds[1:]):
        return None
    lines = _without_colours(data) if b"\x1b" in data else data.replace(b"\r", b"")
    if lines is None:
        lines = _INERT_BYTES.sub(b"", data).replace(b"\r", b"")
    is_plain = len(lines.translate(None, _TEXT_BYTES)) == np.count_nonzero(feeds)
    return (lines, end) if is_plain else None


def _without_colours(data: bytes) -> bytes | None:
    """Whole lines without their CRs, `CSI … m` and `CSI K`. None if they have another sequence.

    All sequences are walked at once, a byte at a time, and overwritten with CRs.
    """
    copy = bytearray(data)
    codes = np.frombuffer(copy, np.uint8)
    at = np.flatnonzero(codes == 0x1B)
    if (codes[at + 1] != ord("[")).any():
        return None
    codes[at] = codes[at + 1] = ord("\r")
    at += 2
    for step in range(_LONGEST_COLOUR):
        found = codes[at]
        goes_on = (found >= ord("0")) & (found <= ord(";"))
        if not (goes_on | (found == ord("m")) | ((found == ord("K")) & (step == 0))).all():
            return None
        codes[at] = ord("\r")
        at = at[goes_on] + 1
        if not at.size:
            return bytes(copy).translate(None, b"\r")
    return None


def leading_lines(text: str, start: int) -> tuple[bytes, int]:
    """The plain lines from `start` up to the first other one, and where they end."""
    match = _PLAIN_LINES.match(text, start)
    end = match.end() if match else start
    return _INERT_BYTES.sub(b"", text[start:end].encode()).translate(None, b"\r"), end


def print_lines(grid: Grid, lines: bytes) -> None:
    """Print plain lines, each ending in a line feed, on a grid that `is_ready`."""
    cut = _start_of_last_screenful(lines, grid.cols, len(grid.rows))
    if cut:
        count = np.count_nonzero(np.frombuffer(lines, np.uint8, cut) == ord("\n"))
        grid.finalize_above(len(grid.rows))
        grid.final.add_lines(lines[:cut], int(count))
        grid.y = grid.redraws.frontier = 0
    for line in lines[cut:].decode().split("\n")[:-1]:
        if line:
            grid.print(line)
        grid.x = 0
        grid.line_feed()


def _start_of_last_screenful(lines: bytes, cols: int, rows: int) -> int:
    """The start of a line from which on the text is sure to fill the screen, or 0."""
    start = len(lines)
    while start and rows > 0:
        end = start - 1
        start = lines.rfind(b"\n", 0, end) + 1
        rows -= 1
        if end - start > cols:
            # Of all characters, only printable ASCII is known without a look-up to take a cell.
            rows -= max(len(lines[start:end].translate(None, _UNSURE_WIDTH)) - 1, 0) // cols
    return start
