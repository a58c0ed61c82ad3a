"""System calls that the host and the keeper both make, mostly to stand alone and detached."""

import contextlib
import fcntl
import os
import resource
from pathlib import Path

from jupyter_pty.system.files import is_still_at, open_private

_locks: dict[Path, int] = {}


def detach() -> None:
    """Go on as an orphan, so that whatever ends our starter's children does not find us."""
    if os.fork():
        os._exit(0)
    os.setsid()


def open_locked(path: Path) -> int | None:
    """None if another holds the lock. It lasts until every copy of the descriptor is closed."""
    descriptor = open_private(path, os.O_RDWR)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


def try_lock(path: Path) -> bool:
    """Take the lock for the rest of this process's life, unless another holds it."""
    if (descriptor := open_locked(path)) is not None:
        _locks[path] = descriptor
    return descriptor is not None


def holds_lock(path: Path) -> bool:
    """False once the file that was locked has been removed or replaced."""
    return path in _locks and is_still_at(path, os.fstat(_locks[path]))


def allow_many_files() -> None:
    """Each terminal takes a descriptor, and macOS starts a process with 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 10_000 if hard == resource.RLIM_INFINITY else min(hard, 10_000)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
