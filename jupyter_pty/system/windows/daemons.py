"""Standing alone on Windows: with no window, no parent and, where allowed, no job object."""

import contextlib
import os
import selectors
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import win32api
import win32con
import win32job
import winerror

from jupyter_pty.system.windows import files, wine
from jupyter_pty.system.windows.errors import as_os_errors

assert sys.platform == "win32"

# It ends at once, so whatever ends our starter's tree of processes does not find the daemon. It
# also leaves out a virtual environment's launcher, as multiprocessing does: that would stay as
# long as the daemon, and hold its stdin and stdout.
_GO_BETWEEN = """
import os, subprocess, sys
os.environ["__PYVENV_LAUNCHER__"] = sys.executable
argv = [sys._base_executable, "-X", "utf8", *sys.argv[2:]]
for flags in (subprocess.CREATE_BREAKAWAY_FROM_JOB, 0):
    try:
        subprocess.Popen(argv, creationflags=flags | int(sys.argv[1]), stdout=1)
        break
    except PermissionError:
        if not flags:
            raise
"""
_UNSEEN = subprocess.DETACHED_PROCESS if wine.IS_WINE else subprocess.CREATE_NO_WINDOW
"""Wine's hidden console would inherit the daemon's stdin and stdout, and never close them."""
_MOST_SOCKETS = 500
"""Python's `select` takes 512."""


def spawn(
    argv: Sequence[str],
    *,
    stdin: int | None = None,
    stdout: int = subprocess.DEVNULL,
    stderr: int | None = None,
    env: Mapping[str, str] | None = None,
) -> "subprocess.Popen[bytes]":
    def start(flags: int) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [argv[0], "-I", "-S", "-c", _GO_BETWEEN, str(_UNSEEN), *argv[1:]],
            stdin=subprocess.DEVNULL if stdin is None else stdin,
            stdout=stdout,
            stderr=stderr,
            env=env,
            # Python imports from this folder, and any account can add to a drive's root.
            cwd=win32api.GetWindowsDirectory(),
            creationflags=flags | _UNSEEN,
        )

    try:
        return start(subprocess.CREATE_BREAKAWAY_FROM_JOB)
    except PermissionError:
        return start(0)


def detach() -> None:
    """`spawn` has done it. Our starter may ignore Ctrl-C, and every job would inherit that."""
    with contextlib.suppress(OSError), as_os_errors():
        win32api.SetConsoleCtrlHandler(None, False)


def open_locked(path: Path) -> int | None:
    try:
        return files.open_file(path, os.O_RDWR | os.O_CREAT, alone=True)
    except PermissionError as error:
        if error.winerror != winerror.ERROR_SHARING_VIOLATION:
            raise
        return None


def is_locked(path: Path) -> bool:
    try:
        os.close(files.open_file(path, os.O_RDWR))
    except OSError as error:
        return bool(error.winerror == winerror.ERROR_SHARING_VIOLATION)
    return False


def allow_many_files() -> None:
    """There is no limit to raise."""


def risk(keeper: int) -> str | None:
    """What else would end the jobs. Of another's job object, Windows tells only that it has one."""
    with contextlib.suppress(OSError), as_os_errors():
        process = win32api.OpenProcess(win32con.PROCESS_QUERY_INFORMATION, False, keeper)
        if win32job.IsProcessInJob(process, None):
            return (
                "The program that started the keeper holds it in a job object, so the terminals "
                "may end with that program. While no job runs, run `jupyter pty host stop`, and "
                "open the first terminal from a console."
            )
    return None


class Selector(selectors.SelectSelector):
    """It takes any number of sockets. Too many for one `select` are looked at in turns."""

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if len(self.get_map()) <= _MOST_SOCKETS:
            return super().select(timeout)
        keys, ready = list(self.get_map().values()), []
        for start in range(0, len(keys), _MOST_SOCKETS):
            with selectors.SelectSelector() as part:
                for key in keys[start : start + _MOST_SOCKETS]:
                    part.register(key.fd, key.events, key)
                ready += [(found.data, events) for found, events in part.select(0)]
        if not ready:
            time.sleep(0.005 if timeout is None else max(0, min(timeout, 0.005)))
        return ready
