"""Keeping our cursor on the row where a Windows console has its own.

A console has a screen of its own, and turns each move that a program asks of it into an absolute
position. It has drawn the echo that we hide, and not the lines that we add. Unless our screen is
scrolled by the difference, whatever is drawn next lands on another line.
"""

from jupyter_pty.term.transcript import Transcript


def position(transcript: Transcript) -> bytes:
    """The sequence that leads back to the cursor."""
    x, y = transcript.cursor
    return b"\x1b[%d;%dH" % (y + 1, x + 1)


def drawn(transcript: Transcript, output: bytes) -> Transcript:
    """An empty screen like this one, after output that begins at its cursor."""
    screen = Transcript(*transcript.size)
    screen.feed(position(transcript) + output)
    return screen


def scroll_to(transcript: Transcript, row: int) -> bytes:
    """The sequences that move the cursor to a row, and all text with it."""
    down = row - transcript.cursor[1]
    moves = b"\x1b[%dT\x1b[%dB" if down > 0 else b"\x1b[%dS\x1b[%dA"
    return moves % (abs(down), abs(down)) if down else b""
