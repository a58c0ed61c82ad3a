"""Private files, and telling whether a file is still the same one."""

import os
import struct
import sys
from pathlib import Path

if sys.platform == "win32":
    from jupyter_pty.system.windows.files import open_file as _open
else:
    _open = os.open

PRIVATE_FOLDER = 0o777 if sys.platform == "win32" else 0o700
"""The mode of a folder in the state folder. On Windows any other would stop it from inheriting."""

_AT_FDCWD, _STATX_BTIME = -100, 0x800
_STATX = struct.Struct("=I 76x qI 164x")
"""Of Linux's `struct statx`: which fields are filled, and the birth time."""


def open_private(path: Path | str, flags: int) -> int:
    """Open a file, creating it for its owner alone. On Windows its folder sees to that."""
    return _open(path, flags | os.O_CREAT, 0o600)


def is_still_at(path: Path, opened: os.stat_result) -> bool:
    """Whether an open file has kept its name. A disk's hiccup does not say otherwise."""
    try:
        return os.path.samestat(path.stat(), opened)
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)


def file_identity(path: str) -> str | None:
    """What a file keeps through a rename, and no copy or later file shares.

    None if there is no such file, or its file system keeps no birth times.
    An inode alone would not do: the next file that is made gets that of a deleted one.
    """
    try:
        found = os.stat(path)
    except OSError:
        return None
    born = _linux_birth(path) if sys.platform == "linux" else getattr(found, "st_birthtime", None)
    return f"{found.st_ino}:{born}" if born else None


def _linux_birth(path: str) -> int | None:
    import ctypes

    # Python's `os.stat` has none on Linux, and glibc has `statx` only from 2.28.
    statx = getattr(ctypes.CDLL(None), "statx", None)
    filled = ctypes.create_string_buffer(_STATX.size)
    if statx is None or statx(_AT_FDCWD, os.fsencode(path), 0, _STATX_BTIME, filled):
        return None
    mask, seconds, nanoseconds = _STATX.unpack(filled.raw)
    return seconds * 10**9 + nanoseconds if mask & _STATX_BTIME else None
