"""The fast path: runs of plain lines, coloured or not, go past the grid.

Only the last screenful of a run is printed, since nothing can ever reach the rest.
"""

import re

import numpy as np

from jupyter_pty.term.transcript.grid import Grid
from jupyter_pty.term.transcript.places import Places, has_run, past, with_runs_before

# What changes no text at the end of a row: colours, erasing to the right, links and titles.
_INERT = r"\x1b(?:\[(?:[0-9;:]{0,256}+m(?:\x1b\[K)?|0?K)|\][^\x00-\x1f]*+(?:\x07|\x1b\\))"
_INERT_BYTES = re.compile(_INERT.encode())
_PLAIN_LINES = re.compile(rf"(?:(?>(?:[^\x00-\x08\n-\x1f\x7f]++|{_INERT})*)\r++\n)*")
_LINK = re.compile(rb"\x1b\]8;[^\x00-\x1f]*+(?:\x07|\x1b\\)")
_TOO_LONG = 256
"""With so many characters of parameters, the parser takes a sequence for broken."""
_SAMPLE = 4096
_UNSURE_WIDTH = b"\t" + bytes(range(0x80, 0x100))
_TEXT_BYTES = bytes(range(0x20, 0x7F)) + _UNSURE_WIDTH


def without_colours(output: bytes) -> bytes:
    """Output to the same effect in any state of the parser, without most colours and links."""
    if b"\x1b" not in output or b"\xff" in output:
        return output
    places = Places(output)
    if places.escapes & places.of("]") >> 1:
        places = Places(output := _LINK.sub(b"\x1b[m", output))
    escapes, openings = places.escapes, places.openings
    # An ESC also ends whatever is unfinished, so the next one after any doubt stays.
    doubts = 1 | (escapes & ~openings) << 1 | places.finals(openings) & ~places.of("@", "~")
    openings &= ~past(doubts, places.all ^ escapes)
    # The two halves of a broken character must not meet.
    ends = places.finals(openings) & places.of("m") & (places.all ^ places.of("\x80", "\xbf")) >> 1
    bodies = with_runs_before(ends, places.parameters)
    if not ends or has_run(places.parameters & bodies, _TOO_LONG):
        return output
    return places.filled(bodies | bodies >> 1 | bodies >> 2).translate(None, b"\xff")


def starts_line(grid: Grid) -> bool:
    """Whether text printed now would begin a line, in the usual way."""
    is_continued = grid.rows[grid.y - 1].wrapped if grid.y else grid.final.started is not None
    return grid.x == 0 and grid.prints_normally and not is_continued


def is_ready(grid: Grid) -> bool:
    """Whether lines printed now would only be added below everything else."""
    return (
        grid.y >= grid.redraws.frontier
        and starts_line(grid)
        and not any(row.is_line or row.sealed for row in grid.rows[grid.y :])
    )


def begins_plainly(text: str, start: int) -> bool:
    """Whether `all_lines` is worth a try."""
    match = _PLAIN_LINES.match(text, start, start + _SAMPLE)
    return match is not None and match.end() > text.rfind("\n", start, start + _SAMPLE)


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
    if b"\x1b" in data:
        data = _INERT_BYTES.sub(b"", data.replace(b"\x1b[K", b"\r"))
    lines = data.replace(b"\r", b"")
    is_plain = len(lines.translate(None, _TEXT_BYTES)) == np.count_nonzero(feeds)
    return (lines, end) if is_plain else None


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
