"""Keeping a database within its size, and within what its disk has room for.

On a full disk SQLite cannot even delete. So history stops growing while some space is still free,
and holds a reserve file that it gives up when another program takes the rest.
"""

import os
import shutil
import sqlite3
import sys
from contextlib import suppress
from pathlib import Path

from jupyter_pty.history import erasure, faults, pruning

MB = 1_000_000
FLOOR_BYTES = 64 * MB
MOST_RESERVED = 16 * MB
MOST_IN_A_STEP = 4 * MB
# Pruning goes a little past the limit, so that it need not follow every commit.
_MOST_SLACK = 8 * MB
# With less room than this to spare, the log is folded before it takes any more.
_LOG_BYTES = 16 * MB
_MOST_ERASED_AT_ONCE = 12 * MB
_MOST_FOR_EVENTS = 6 * MB
_EVENT_BYTES = 250


def reserve_for(size: int) -> int:
    return min(size // (4 * MB) * MB // 2, MOST_RESERVED)


class DiskBudget:
    """Only the writer's thread calls the methods that take the database."""

    def __init__(self, path: Path | None, max_bytes: int) -> None:
        """With no path, the database is in memory."""
        self._path = path
        self._reserve = path and path.with_suffix(".reserve")
        self._max_bytes = max_bytes
        self._limit = max_bytes - (reserve_for(max_bytes) if path else 0)
        self._seen = 0
        """The size at the last look."""
        self._events_seen = 0
        """The last event's id when they were last pruned."""
        self._before_weighing = 0
        """Bytes of output that may be pruned before the commands are weighed again."""
        self._target: int | None = None
        self._ceiling: int | None = None
        """While the disk is nearly full: the size when that was first seen."""
        self._for_disk = False
        self._is_stuck = False
        self._pruned_for_disk = 0

    @property
    def is_pruning(self) -> bool:
        return self._target is not None

    @property
    def problems(self) -> list[str]:
        problems = []
        if self._pruned_for_disk:
            problems.append(
                f"The history's disk was full, so {self._pruned_for_disk / MB:.1f} MB of the "
                "oldest output were pruned to make room. Keep some space free on it."
            )
        if self._is_stuck and self._path:
            problems.append(
                f"The history is larger than history_mb ({self._max_bytes // MB}), and the rest "
                "is pinned or the newest output. Unpin or delete terminals, or raise the setting."
            )
        return problems

    def look_again(self, db: sqlite3.Connection) -> None:
        """What may be pruned has changed."""
        self._seen = self._before_weighing = 0
        self.trim_reserve(db)

    def stop(self) -> None:
        self._target = None

    def tend(self, db: sqlite3.Connection) -> None:
        """Follows commits. It prunes at least what they added, and `is_pruning` asks for more."""
        self._tend_events(db)
        size = _size(db)
        if self._target is None and size > self._seen:
            self._plan(db, size)
        if (target := self._target) is not None:
            self._target = None  # A step that fails is not repeated at once.
            before = self._seen or size
            while size > target and self._step(db, size - target):
                if (size := _size(db)) <= before:
                    self._target = target
                    break
        self._seen = _size(db)
        if self._target is None:
            self._is_stuck = self._seen > self._limit and self._is_stuck

    def _tend_events(self, db: sqlite3.Connection) -> None:
        """Pruning reads them all, so it waits until they may be an eighth over their room."""
        room = min(self._limit // 16, _MOST_FOR_EVENTS)
        (last_id,) = db.execute("SELECT coalesce(max(id), 0) FROM events").fetchone()
        if (last_id - self._events_seen) * _EVENT_BYTES > room // 8:
            self._events_seen = last_id
            pruning.prune_events(db, room)

    def _plan(self, db: sqlite3.Connection, size: int) -> None:
        slack = min(min(size, self._limit) // 20, _MOST_SLACK)
        spare = self._spare_on_disk()
        self._ceiling = min(self._ceiling or size, self._limit) if spare < 0 else None
        self._for_disk = self._ceiling is not None and self._ceiling < size <= self._limit
        if self._ceiling is not None and self._for_disk:
            # Prune only as much as history has grown: another program may fill any space.
            self._target = self._ceiling - slack
        elif size > self._limit and size > (limit := self._limit + pruning.unlisted_bytes(db)):
            self._target = limit - slack
        if spare > (reserve := reserve_for(min(size, self._max_bytes))):
            self._fill_reserve(reserve)

    def _step(self, db: sqlite3.Connection, wanted: int) -> bool:
        if self._free_on_disk() < _LOG_BYTES:
            _fold(db)
        wanted = min(wanted, MOST_IN_A_STEP, self.step_bytes())
        if erasure.regroup(db, tolerated=0.75):
            return True
        if self._for_disk:
            return self._prune_for_disk(db, wanted)
        # Weighing the commands reads them all, so a little output goes between two weighings.
        if self._before_weighing > 0 and pruning.prune_largest(db, wanted, empties_ended=True):
            self._before_weighing -= wanted
            return True
        if not (pruned := pruning.prune_commands(db, self._limit // 8)):
            self._before_weighing = self._limit // 64 - wanted
            pruned = pruning.prune_largest(db, wanted, empties_ended=True)
        self._is_stuck = not pruned
        return pruned

    def _prune_for_disk(self, db: sqlite3.Connection, wanted: int) -> bool:
        if pruning.unlisted_bytes(db) > MB:
            return False
        before = _size(db)
        pruned = pruning.prune_largest(db, wanted, empties_ended=False)
        self._pruned_for_disk += max(before - _size(db), 0)
        return pruned

    def clear_for(self, db: sqlite3.Connection, output_bytes: int) -> None:
        """A commit that takes the last room in the log could be neither folded nor pruned."""
        needed = output_bytes + MB // 2
        spare = self._free_on_disk() - needed - _LOG_BYTES
        if spare < 0:
            is_folded = _fold(db)
            if (free := self._free_on_disk()) < needed or not is_folded:
                self.rescue(db, needed - free)

    def rescue(self, db: sqlite3.Connection, wanted: int) -> None:
        """The disk is full. The reserve is spent on pruning, before any write can take it."""
        if self._reserve is None:
            return
        with suppress(OSError):
            self._reserve.unlink()
        # Removing a block moves as many bytes through the log, so the first steps are small.
        step, target = MB // 8, _size(db) - max(wanted, MB // 2)
        with suppress(sqlite3.OperationalError):
            while True:
                is_folded = _fold(db)
                if is_folded and _size(db) <= target:
                    break
                if not self._prune_for_disk(db, min(step, self.step_bytes() + MB // 8)):
                    break
                step = min(step * 3 // 2, max(_size(db) - target, MB // 8), MOST_IN_A_STEP)
        self._ceiling = _size(db)

    def step_bytes(self) -> int:
        """How much an erasure may move through the log at once."""
        return min(self._free_on_disk() // 3, _MOST_ERASED_AT_ONCE)

    def _free_on_disk(self) -> int:
        with suppress(OSError):
            if self._path is not None and (disk := shutil.disk_usage(self._path.parent)).total:
                return disk.free
        return sys.maxsize

    def _spare_on_disk(self) -> int:
        if self._path is None:
            return 0
        try:
            disk = shutil.disk_usage(self._path.parent)
        except OSError:
            return 0
        return disk.free - min(FLOOR_BYTES, disk.total // 4) if disk.total else 0

    def _fill_reserve(self, size: int) -> None:
        if self._reserve is None or not size:
            return
        with suppress(OSError):
            descriptor = os.open(self._reserve, os.O_CREAT | os.O_WRONLY | os.O_APPEND, 0o600)
            with open(descriptor, "ab") as file:
                # A file system may store zeros in no room at all.
                file.write(os.urandom(max(size - file.tell(), 0)))

    def trim_reserve(self, db: sqlite3.Connection) -> None:
        """The reserve shrinks with the history."""
        if self._reserve is not None:
            with suppress(OSError):
                if (size := reserve_for(_size(db))) < self._reserve.stat().st_size:
                    os.truncate(self._reserve, size)


def _fold(db: sqlite3.Connection) -> bool:
    """False if the file has no room for its log. A reader that is in the way is no such thing."""
    try:
        erasure.empty_log(db)
    except sqlite3.OperationalError as error:
        return not faults.is_lack_of_room(error)
    return True


def _size(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA page_count").fetchone()[0]) * 4096
