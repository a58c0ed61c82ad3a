"""The host's logs, and the trace that a crash in native code leaves for the next host."""

import contextlib
import faulthandler
import logging
import logging.handlers
import os
import sys
from pathlib import Path
from typing import IO, Any

from jupyter_pty.state.paths import StateFolder
from jupyter_pty.system.files import open_private

_FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"
_LARGEST = 5_000_000
_OLD_FILES = 2


class _PrivateRotatingFile(logging.handlers.RotatingFileHandler):
    def _open(self) -> Any:
        return open(open_private(self.baseFilename, os.O_WRONLY | os.O_APPEND), "w")


class _BoundedStderr(logging.StreamHandler[IO[str]]):
    """`host.log` is also the keeper's stderr, so it is emptied in place rather than renamed."""

    def __init__(self, path: Path) -> None:
        super().__init__(sys.stderr)
        self._path = path

    def emit(self, record: logging.LogRecord) -> None:
        try:
            if os.fstat(self.stream.fileno()).st_size > _LARGEST:
                # On Windows, what appends cannot truncate.
                os.truncate(self._path if sys.platform == "win32" else self.stream.fileno(), 0)
        except OSError:
            pass
        super().emit(record)


def start(folder: StateFolder, *, debug: bool) -> None:
    # The keeper passes on its own stderr, which may be a file that has been removed since.
    with contextlib.suppress(OSError):
        os.dup2(descriptor := open_private(folder.log, os.O_WRONLY | os.O_APPEND), 2)
        os.close(descriptor)
    errors = _BoundedStderr(folder.log)
    errors.setLevel(logging.WARNING)
    handlers: list[logging.Handler] = [errors]
    if debug:
        handlers.append(_PrivateRotatingFile(folder.root / "debug.log", "a", _LARGEST, _OLD_FILES))
        logging.getLogger("jupyter_pty").setLevel(logging.DEBUG)
    logging.raiseExceptions = False  # A full disk must not turn a message into an error.
    logging.basicConfig(format=_FORMAT, handlers=handlers)


def watch_for_crashes(folder: StateFolder) -> bool:
    """Whether the last host died of a fault in native code. A `kill -9` leaves no trace."""
    descriptor = open_private(folder.root / "crash.log", os.O_RDWR | os.O_APPEND)
    if trace := os.read(descriptor, 2**16).decode(errors="replace"):
        logging.getLogger(__name__).error("The last host crashed:\n%s", trace)
        os.ftruncate(descriptor, 0)
    faulthandler.enable(descriptor)
    return bool(trace)
