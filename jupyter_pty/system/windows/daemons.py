"""Standing alone on Windows: with no window, no parent and no job object."""

import contextlib
import os
import selectors
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import win32api
import win32con
import win32job
import winerror

from jupyter_pty.system.windows import account, files, wine
from jupyter_pty.system.windows.errors import as_os_errors

assert sys.platform == "win32"

_GO_BETWEEN = Path(__file__).with_name("go_between.py").read_text("utf-8")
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
    return _break_away(
        [argv[0], "-I", "-S", "-c", _GO_BETWEEN, str(_UNSEEN), str(_free_parent()), *argv[1:]],
        _UNSEEN,
        stdin=subprocess.DEVNULL if stdin is None else stdin,
        stdout=stdout,
        stderr=stderr,
        env=env,
        # Python imports from this folder, and any account can add to a drive's root.
        cwd=win32api.GetWindowsDirectory(),
    )


def _break_away(argv: list[str], flags: int, **options: Any) -> "subprocess.Popen[bytes]":
    try:
        leaving = flags | subprocess.CREATE_BREAKAWAY_FROM_JOB
        return subprocess.Popen(argv, creationflags=leaving, **options)
    except PermissionError:
        return subprocess.Popen(argv, creationflags=flags, **options)


def _free_parent() -> int:
    """An ancestor that is in no job object, if our children cannot leave ours. Otherwise 0."""
    if not (_is_in_job(os.getpid()) and _are_children_held()):
        return 0
    import psutil

    with contextlib.suppress(psutil.Error):
        for each in psutil.Process().parents():
            # A child gets its parent's rights.
            if account.has_our_rights(each.pid) and not _is_in_job(each.pid):
                return each.pid
    return 0


def _are_children_held() -> bool:
    """Windows shows only the innermost job object's rules. A process that never runs tries all."""
    flags = win32con.CREATE_SUSPENDED | subprocess.DETACHED_PROCESS
    with contextlib.suppress(OSError), _break_away([vars(sys)["_base_executable"]], flags) as trial:
        is_held = _is_in_job(trial.pid)
        trial.kill()
        return is_held
    return False


def _is_in_job(pid: int) -> bool:
    with contextlib.suppress(OSError), as_os_errors():
        process = win32api.OpenProcess(win32con.PROCESS_QUERY_INFORMATION, False, pid)
        return bool(win32job.IsProcessInJob(process, None))
    return False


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
    if not _is_in_job(keeper):
        return None
    return (
        "The program that started the keeper holds it in a job object, so the terminals "
        "may end with that program. While no job runs, run `jupyter pty host stop`, and "
        "open the first terminal from a console."
    )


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
