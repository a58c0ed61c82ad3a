"""System calls that the host and the keeper both make, mostly to stand alone and detached."""

import os
import sys
from pathlib import Path

from jupyter_pty.system.files import is_still_at

if sys.platform == "win32":
    from jupyter_pty.system.windows import daemons as _native
else:
    from jupyter_pty.system.posix import daemons as _native

spawn = _native.spawn
"""Start `python -m ...`, which calls `detach`. The process that it gives ends once it has."""
detach = _native.detach
open_locked = _native.open_locked
"""None if another holds the lock. It lasts until every copy of the descriptor is closed."""
is_locked = _native.is_locked
allow_many_files = _native.allow_many_files
Selector = _native.Selector

_locks: dict[Path, int] = {}


def try_lock(path: Path) -> bool:
    """Take the lock for the rest of this process's life, unless another holds it."""
    if (descriptor := open_locked(path)) is not None:
        _locks[path] = descriptor
    return descriptor is not None


def holds_lock(path: Path) -> bool:
    """False once the file that was locked has been removed or replaced."""
    return path in _locks and is_still_at(path, os.fstat(_locks[path]))
