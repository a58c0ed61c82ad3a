"""The last lines of a flood, kept from an emulator until it must be up to date.

It holds simple runs (see `flood.py`) that begin on the row at which the screen scrolls. Of a piece
that enough lines follow, only the colours remain.
"""

from collections import deque

from jupyter_pty.term.screen.flood import colours_of


class Backlog:
    def __init__(self) -> None:
        self._colours = ""
        self._pieces: deque[tuple[str, int]] = deque()
        self._lines = 0

    def __bool__(self) -> bool:
        return bool(self._pieces)

    def add(self, text: str, lines: int, reach: int) -> None:
        """`text` has `lines` CR LFs. After `reach` of those, a row can no longer be seen."""
        self._pieces.append((text, lines))
        self._lines += lines
        while self._lines - self._pieces[0][1] > reach:
            oldest, count = self._pieces.popleft()
            self._colours = colours_of(self._colours + oldest)
            self._lines -= count

    def take(self) -> str:
        text = self._colours + "".join(piece for piece, _ in self._pieces)
        self._colours, self._lines = "", 0
        self._pieces.clear()
        return text
