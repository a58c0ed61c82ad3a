"""The lines that can no longer change, put together from the rows that leave the grid."""

from jupyter_pty.term import CUT_MARK
from jupyter_pty.term.transcript.row import Row

LINE_LIMIT = 4 * 1024 * 1024


class FinalLines:
    def __init__(self, first_line: int) -> None:
        self.last = first_line - 1
        # The start of a wrapped line whose end is still in the grid, or None.
        self.started: bytearray | None = None
        self._untaken: list[bytes] = []

    def add_row(self, row: Row) -> None:
        if row.wrapped:
            text = row.text().encode()
            if self.started and len(self.started) + len(text) > LINE_LIMIT:
                self.started += CUT_MARK.encode()
                self.end_line()
            if self.started is None:
                self.started = bytearray()
            self.started += text
        elif self.started is not None or row.is_line:
            line = row.text().encode()
            if self.started is not None:
                line, self.started = bytes(self.started) + line, None
            self.add_lines((line.rstrip(b" ") if row.wiped else line) + b"\n", 1)

    def cut_among(self, rows: list[Row]) -> int | None:
        """The one of these next rows before which `add_row` will cut the started line, if any.

        It is never a line's last row, so a cut line that is read back with its mark stays whole.
        """
        if self.started:
            size = len(self.started)
            for y, row in enumerate(rows):
                if not row.wrapped:
                    break
                if (size := size + len(row.text().encode())) > LINE_LIMIT:
                    return y
        return None

    def end_line(self) -> None:
        """End the started line, if there is one, where it has got to."""
        if self.started is not None:
            self.add_row(Row())

    def add_lines(self, lines: bytes, count: int) -> None:
        self._untaken.append(lines)
        self.last += count

    def take(self) -> bytes:
        lines = b"".join(self._untaken)
        self._untaken.clear()
        return lines
