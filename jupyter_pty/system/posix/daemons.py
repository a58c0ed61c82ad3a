"""Standing alone on Linux and macOS: as an orphan, in a session of its own."""

import contextlib
import fcntl
import os
import resource
import selectors
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from jupyter_pty.system.files import open_private

assert sys.platform != "win32"

Selector = selectors.DefaultSelector
_IS_DETACHED = "JUPYTER_PTY_DETACHED"


def spawn(
    argv: Sequence[str],
    *,
    stdin: int | None = None,
    stdout: int = subprocess.DEVNULL,
    stderr: int | None = None,
    env: Mapping[str, str] | None = None,
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        argv,
        stdin=subprocess.DEVNULL if stdin is None else stdin,
        stdout=stdout,
        stderr=stderr,
        env=env,
        cwd="/",
        start_new_session=True,
    )


def detach() -> None:
    """Go on as an orphan, so that whatever ends our starter's children does not find us."""
    if os.environ.pop(_IS_DETACHED, None):
        return
    if os.fork():
        os._exit(0)
    os.setsid()
    if sys.platform == "darwin":  # Apple's libraries may crash in a fork that has not exec'd.
        argv = [sys.executable, *sys.orig_argv[1:]]
        os.execve(argv[0], argv, os.environ | {_IS_DETACHED: "1"})


def open_locked(path: Path) -> int | None:
    descriptor = open_private(path, os.O_RDWR)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


def is_locked(path: Path) -> bool:
    try:
        with open(path, "rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def allow_many_files() -> None:
    """Each terminal takes a descriptor, and macOS starts a process with 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 10_000 if hard == resource.RLIM_INFINITY else min(hard, 10_000)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with contextlib.suppress(OSError, ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
