"""Telling a full disk from a damaged file, and keeping count of what they have cost."""

import logging
import sqlite3
from collections import deque

from jupyter_pty.history.blocks import Block, DamagedBlockError, Stream

log = logging.getLogger(__name__)


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_lack_of_room(error: BaseException) -> bool:
    # SQLite reports a quota that is used up as an I/O error.
    return _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def is_damage(error: BaseException) -> bool:
    """To the file's structure. A damaged block costs only its own lines."""
    return _code(error) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)


def is_refusal(error: BaseException) -> bool:
    """The fault lies in what is written and not in the file or its disk, so no retry can help."""
    return not (
        isinstance(error, sqlite3.OperationalError | OSError | MemoryError) or is_damage(error)
    )


def remedy(error: BaseException) -> str:
    if isinstance(error, DamagedBlockError):
        return "Other lines can still be read, and deleting the terminal removes the block."
    if is_damage(error):
        return (
            "The file is damaged. Export what you need, stop the host and move the file aside; "
            "the host does that by itself once it cannot write."
        )
    if _code(error) == sqlite3.SQLITE_BUSY:
        return "Stop the host that has it open, or set JUPYTER_PTY_DIR to another folder."
    if is_refusal(error):
        return "This is a fault of jupyter-pty. Please report it, with host.log."
    return "Free some space on its disk, and check that the state folder is writable."


def explain_write(error: BaseException) -> str:
    advice = "A new one is being started." if is_damage(error) else remedy(error)
    return f"Cannot write the history: {error}. {advice}"


class Gaps:
    """What was dropped because it could not be written."""

    def __init__(self) -> None:
        self._bytes = 0
        self._refused = 0
        self._last_refusal = ""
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

    def add_refused(self, errors: list[Exception]) -> None:
        for error in errors:
            if str(error) != self._last_refusal:
                log.error("The history refused a record", exc_info=error)
            self._refused, self._last_refusal = self._refused + 1, str(error)

    def close(self) -> None:
        self.closed.extend(self._open.items())
        self._open.clear()

    @property
    def problems(self) -> list[str]:
        problems = []
        if self._bytes:
            problems.append(
                f"{self._bytes:,} bytes of output are missing from the history because they could "
                "not be written. Keep some space free on its disk."
            )
        if count := self._refused:
            problems.append(
                f"The history refused {count:,} record{'s' * (count > 1)} ({self._last_refusal}), "
                "and stores all others. Please report it, with host.log."
            )
        return problems
