"""The kernel's count of the processes that it has killed for memory, in a job's own cgroups.

A cgroup may hold other jobs too. So a kill counts only if it is new since the last look, which must
be recent, and each kill explains the end of one job alone.
"""

import contextlib
import os
import re
import threading
import time
from typing import Dict, Iterable, Iterator, Optional

_RECENT = 30.0
_ROOT = "/sys/fs/cgroup"
_COUNT = re.compile(r"^oom_kill (\d+)", re.MULTILINE)

_explained: Dict[str, int] = {}
"""For each counter, the last kill that has been put down to a job."""
_lock = threading.Lock()


class MemoryKills:
    def __init__(self) -> None:
        self._counts: Dict[str, int] = {}
        self._earlier: Dict[str, int] = {}
        self._noted_at = 0.0

    def note(self, pids: Iterable[int]) -> None:
        counters = {_counter_of(pid) for pid in pids}
        self._read({path for each in counters if each for path in _with_parent(each)})

    def renew(self) -> None:
        self._read(self._counts)

    def _read(self, counters: Iterable[str]) -> None:
        counts, now = {path: _count(path) for path in counters}, time.monotonic()
        # This look may have fallen between a kill and the news of the job's end.
        self._earlier = self._counts if now < self._noted_at + _RECENT else {}
        self._counts = {path: count for path, count in counts.items() if count is not None}
        self._noted_at = now

    def explain_one(self) -> bool:
        """Whether a job that has just ended by SIGKILL was killed for memory."""
        age = time.monotonic() - self._noted_at
        before = {**self._counts, **(self._earlier if age < 1 else {})} if age < _RECENT else {}
        now = {path: _count(path) for path in before}
        # A parent speaks only for a cgroup that has gone, as that of `systemd-run` does.
        spoken_for = {_parent(path) for path, count in now.items() if count is not None}
        with _lock:
            for path, count in now.items():
                known = max(before[path], _explained.get(path, 0))
                if path not in spoken_for and count is not None and count > known:
                    _explained[path] = known + 1
                    return True
        return False


def _counter_of(pid: int) -> Optional[str]:
    groups = dict(line.split(":", 2)[1:] for line in _read(f"/proc/{pid}/cgroup").splitlines())
    if "memory" in groups:
        # A container sees its own group at the top, under the name that it has outside.
        files = [f"{_ROOT}/memory{own}/memory.oom_control" for own in (groups["memory"], "")]
    elif "" in groups:
        # Only groups with the memory controller count, and the machine's top one never does.
        parts = groups[""].rstrip("/").split("/")
        above = ("/".join(parts[:depth]) for depth in range(len(parts), 0, -1))
        files = [f"{_ROOT}{each}/memory.events" for each in above]
        files += ["/proc/vmstat"] * (groups[""] == "/")
    else:
        return None
    return next(filter(os.path.exists, files), None)


def _with_parent(path: str) -> Iterator[str]:
    yield path
    if path.endswith(".events"):  # Only these include the groups below.
        yield _parent(path)


def _parent(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(os.path.dirname(folder), name) if name.endswith(".events") else ""


def _count(path: str) -> Optional[int]:
    found = _COUNT.search(_read(path))
    return int(found.group(1)) if found else None


def _read(path: str) -> str:
    with contextlib.suppress(OSError), open(path, "rb", buffering=0) as file:
        return os.fsdecode(file.read())
    return ""
