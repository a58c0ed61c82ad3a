"""Telling a full disk from a damaged file, and keeping count of what they have cost."""

import sqlite3
from collections import deque

from jupyter_pty.history.blocks import Block, DamagedBlockError, Stream


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_lack_of_room(error: BaseException) -> bool:
    # SQLite reports a quota that is used up as an I/O error.
    return _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def is_damage(error: BaseException) -> bool:
    """To the file's structure. A damaged block costs only its own lines."""
    return _code(error) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


def remedy(error: BaseException) -> str:
    if isinstance(error, DamagedBlockError):
        return "Other lines can still be read, and delete_terminal removes the block."
    if is_damage(error):
        return (
            "The file is damaged. Export what you need, stop the host and move the file aside; "
            "the host does that by itself once it cannot write."
        )
    if _code(error) == sqlite3.SQLITE_BUSY:
        return "Stop the host that has it open, or set JUPYTER_PTY_DIR to another folder."
    return "Free some space on its disk, and check that the state folder is writable."


def explain_write(error: BaseException) -> str:
    advice = "A new one is being started." if is_damage(error) else remedy(error)
    return f"Cannot write the history: {error}. {advice}"


class Gaps:
    """Output that was dropped because it could not be written."""

    def __init__(self) -> None:
        self._bytes = 0
        self._open: dict[str, range] = {}
        self.closed: deque[tuple[str, range]] = deque()
        """Each terminal's missing lines, once writing works again, for the host to announce."""

    def add(self, output: dict[tuple[str, Stream], list[Block]]) -> None:
        for (terminal_id, stream), parts in output.items():
            if stream is Stream.RECORDING:
                self._bytes += parts[-1].stop - parts[0].start
                self._open.setdefault(terminal_id, range(0))
            else:
                earlier = self._open.get(terminal_id)
                self._open[terminal_id] = range((earlier or parts[0]).start, parts[-1].stop)

    def close(self) -> None:
        self.closed.extend(self._open.items())
        self._open.clear()

    @property
    def problems(self) -> list[str]:
        if not self._bytes:
            return []
        return [
            f"{self._bytes:,} bytes of output are missing from the history because they could "
            "not be written. Keep some space free on its disk."
        ]
