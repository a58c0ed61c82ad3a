"""Finding, signalling and ending the processes of a terminal."""

import asyncio
import contextlib
import hashlib
import os
import shlex
import signal
import time
from pathlib import Path

import psutil

from jupyter_pty import models
from jupyter_pty.system.lifetimes import is_alive

_GRACE = 2.0
_POLL = 0.01


def descendants(pid: int) -> list[int]:
    """Linux lists a thread's children; elsewhere psutil has to read every process."""
    if not os.path.exists(f"/proc/self/task/{os.getpid()}/children"):
        with contextlib.suppress(psutil.Error):
            return [child.pid for child in psutil.Process(pid).children(recursive=True)]
        return []
    found = [pid]
    for parent in found:
        with contextlib.suppress(OSError):
            for thread in os.listdir(f"/proc/{parent}/task"):
                found += map(
                    int, Path(f"/proc/{parent}/task/{thread}/children").read_text().split()
                )
    return found[1:]


def folder_of(pid: int) -> str | None:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).cwd()
    return None


def variables_of(pid: int) -> dict[str, str] | None:
    """The environment with which the process's present program started."""
    with contextlib.suppress(psutil.Error, OSError):
        return psutil.Process(pid).environ()
    return None


def argv_of(pid: int) -> list[str]:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).cmdline()
    return []


def fingerprint(pid: int) -> str:
    """Changes when the process execs another program, or the same one with other variables."""
    return hashlib.sha256(ascii((argv_of(pid), variables_of(pid))).encode()).hexdigest()[:16]


async def end_all(leader: int, first: signal.Signals) -> None:
    """End a terminal's shell and all that it started, by force where a signal is not enough."""
    jobs = await asyncio.to_thread(_jobs, leader)
    shell = _alive([leader])
    _send(shell + jobs, first)
    await _gone(jobs)
    if first != signal.SIGHUP and not await _gone(shell, 0.2):
        _send(shell, signal.SIGHUP)  # An interactive shell ignores most others.
    await _gone(shell)
    survivors = shell + jobs + await asyncio.to_thread(_jobs, leader)
    _send(survivors, signal.SIGKILL)
    await _gone(survivors)


def list_jobs(leader: int, shell: int) -> list[models.Job]:
    """The topmost of what `end_all` would end, less the shell and the sandbox round it."""
    own = {shell}
    with contextlib.suppress(psutil.Error):
        own.update(parent.pid for parent in psutil.Process(shell).parents())
    running = {each.pid: each for each in _jobs(leader) if each.pid not in own and is_alive(each)}
    jobs = []
    for pid, process in running.items():
        with contextlib.suppress(psutil.Error):
            if process.ppid() not in running:
                jobs.append(models.Job(pid=pid, command=shlex.join(argv_of(pid)) or process.name()))
    return jobs


def _jobs(leader: int) -> list[psutil.Process]:
    """Descendants, and orphans that still belong to the terminal."""
    pids = set(descendants(leader))
    for pid in psutil.pids():
        with contextlib.suppress(OSError):
            if pid and os.getsid(pid) == leader:
                pids.add(pid)
    return _alive(sorted(pids - {leader}))


def _alive(pids: list[int]) -> list[psutil.Process]:
    found = []
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            found.append(psutil.Process(pid))
    return found


def _send(processes: list[psutil.Process], number: signal.Signals) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):  # psutil also refuses a pid that was reused.
            process.send_signal(number)
            process.send_signal(signal.SIGCONT)


async def _gone(processes: list[psutil.Process], timeout: float = _GRACE) -> bool:
    deadline = time.monotonic() + timeout
    while any(map(is_alive, processes)):
        if time.monotonic() > deadline:
            return False
        await asyncio.sleep(_POLL)
    return True
