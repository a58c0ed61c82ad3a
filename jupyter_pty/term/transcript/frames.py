"""The fast path for progress bars: a frame that the next one covers exactly is never drawn.

Output is cut into steps, each some cursor movement and then text from the first column. A frame is
a series of steps that brings the cursor back to its row. When frames of one shape follow each
other, they write to the same cells, so only the first (which may scroll) and the last two matter.
"""

import re

from jupyter_pty.term.transcript.cells import NARROW

COLOUR = re.compile(r"\x1b\[[0-9;:]{0,256}+m")

_TEXT = rf"(?>(?:{NARROW}++|{COLOUR.pattern}|\x1b\[[02]?K)*)"
_UP_BY = r"\x1b\[(?:[1-9][0-9]?)?A"
_UP = re.compile(r"\x1b\[([0-9]*)A")
# A long stretch of lines with no going back ends the run, and is left to the plain lines' path.
_REDRAWING = re.compile(rf"(?:{_TEXT}(?>(?:\r++\n{_TEXT}){{0,40}})(?:\r++(?!\n)|{_UP_BY}))*")
_MOVEMENT = re.compile(r"([\r\x1b](?:[\r\n\x1b]++|(?<=\x1b)\[[0-9]*+[AK])*)")

# A step's movement, the length of its text, and that length without trailing blanks.
_Shape = tuple[str, int, int]


def thin_out(text: str, start: int, cols: int, rows: int) -> tuple[str, int]:
    """Shorter output to the same effect as the redrawing at `start`, and where that ends.

    It has no colours, and needs a screen with no scroll region or unusual mode.
    """
    match = _REDRAWING.match(text, start)
    if not match or not match[0]:
        return "", start
    parts = _MOVEMENT.split(COLOUR.sub("", match[0]))
    moves, texts = parts[1::2], parts[2::2]
    shapes = list(zip(moves, map(len, texts), map(len, map(str.rstrip, texts)), strict=True))
    kept, kept_up_to, step = [], 0, 0
    while step < len(shapes):
        frame = _frame_at(shapes, step, cols, rows)
        end = step + (len(frame) or 1)
        while frame and shapes[end : end + len(frame)] == frame:
            end += len(frame)
        if frame and end - step > 3 * len(frame):
            kept += parts[kept_up_to : 2 * (step + len(frame)) + 1]
            kept_up_to = 2 * (end - 2 * len(frame)) + 1
        step = end
    return "".join(kept + parts[kept_up_to:]), match.end()


def _frame_at(shapes: list[_Shape], start: int, cols: int, rows: int) -> list[_Shape]:
    """The steps from `start` until the cursor is back on its row, or none if they are no frame."""
    if shapes[start][0] == "\r\n":
        return []
    down = up = 0
    for end in range(start, min(start + rows, len(shapes))):
        move, length, _ = shapes[end]
        down += move.count("\n")
        up += sum(int(count or 1) for count in _UP.findall(move))
        # Text that wraps, or a frame taller than the screen, moves the output on each time.
        if "\r" not in move or length > cols or up >= rows:
            break
        if down == up:
            return shapes[start : end + 1]
    return []
