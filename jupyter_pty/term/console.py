"""Keeping in step with a Windows console.

A console has a screen of its own, and turns each move that a program asks of it into an absolute
position. It has drawn the echo that we hide, and not the lines that we add. Unless our screen is
scrolled by the difference, whatever is drawn next lands on another line.
"""

import re
from collections.abc import Callable

from jupyter_pty.term.transcript import Transcript

WHERE = b"\x1b[6n"
"""After a mark or a resize, a console asks this itself, and moves its cursor to the answer."""
_REPAINT = re.compile(
    rb"\x1b\[\?25l(?:\x1b\[[0-9;]*[tm])*\x1b\[H(?:[^\x1b]|\x1b\[[0-9;]*[mKXCH])*+\x1b\[\?25h"
)


def position(transcript: Transcript) -> bytes:
    """The sequence that leads back to the cursor."""
    x, y = transcript.cursor
    return b"\x1b[%d;%dH" % (y + 1, x + 1)


def drawn(transcript: Transcript, output: bytes) -> Transcript:
    """An empty screen like this one, after output that begins at its cursor."""
    screen = Transcript(*transcript.size)
    screen.feed(position(transcript) + output)
    return screen


def lines(screen: Transcript) -> list[str]:
    return (screen.take().decode() + screen.tail()).split("\n")


def without_repaint(output: bytes, transcript: Transcript, shown: Callable[[], str]) -> bytes:
    """Of the first output after a resize, at which Windows' own console paints its screen again.

    That frame is left out only if its text is what the screen has `shown`, so no line is lost.
    """
    if transcript.alternate or not (frame := _REPAINT.match(output)):
        return output
    screen = drawn(transcript, frame[0])
    painted = "".join("".join(lines(screen)).split())
    if not (painted and "".join(shown().split()).endswith(painted)):
        return output
    return scroll_to(transcript, screen.cursor[1]) + output[frame.end() :]


def scroll_to(transcript: Transcript, row: int) -> bytes:
    """The sequences that move the cursor to a row, and all text with it."""
    down = row - transcript.cursor[1]
    moves = b"\x1b[%dT\x1b[%dB" if down > 0 else b"\x1b[%dS\x1b[%dA"
    return moves % (abs(down), abs(down)) if down else b""
