"""Whether a process of this machine still runs."""

import contextlib

import psutil


def identity(pid: int | None) -> list[float] | None:
    """A pid with its start time, which no later process shares. None once it has ended."""
    with contextlib.suppress(psutil.Error):
        if pid is not None and is_alive(process := psutil.Process(pid)):
            return [pid, process.create_time()]
    return None


def still_runs(known: list[float]) -> bool:
    # Start times are worked out from the clock, which may have been set since.
    now = identity(int(known[0]))
    return now is not None and abs(now[1] - known[1]) < 60


def is_alive(process: psutil.Process) -> bool:
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
