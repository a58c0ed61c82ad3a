"""The lines that can no longer change, put together from the rows that leave the grid."""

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
            if self.started is None:
                self.started = bytearray()
            self.started += row.text().encode()
            if len(self.started) >= LINE_LIMIT:
                self.end_line()
        elif self.started is not None or row.is_line:
            line = row.text().encode()
            if self.started is not None:
                line, self.started = bytes(self.started) + line, None
            self.add_lines((line.rstrip(b" ") if row.wiped else line) + b"\n", 1)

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
