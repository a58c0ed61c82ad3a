"""A cgroup with little memory, in which the kernel really kills what takes too much."""

import os
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.hosts import eventually

ROOT = Path("/sys/fs/cgroup")


@contextmanager
def little_memory(megabytes=100):
    """The file to which a process writes 0 to join it. It lies within the tests' own limits."""
    if os.environ.get("CI") != "true":
        pytest.skip("it makes a cgroup, as root")
    groups = dict(line.split(":", 2)[1:] for line in Path("/proc/self/cgroup").read_text().split())
    if "memory" in groups:
        parent = ROOT / f"memory{groups['memory']}"
        limits = {"memory.limit_in_bytes": megabytes << 20, "memory.swappiness": 0}
    else:
        own = ROOT / groups[""].lstrip("/")
        above = (each for each in (own, *own.parents) if each.is_relative_to(ROOT))
        parent = next(p for p in above if "memory" in (p / "cgroup.subtree_control").read_text())
        limits = {"memory.max": megabytes << 20, "memory.swap.max": 0}
    (group := parent / f"pty-test-{os.urandom(4).hex()}").mkdir()
    try:
        for name, value in limits.items():
            if (group / name).exists():
                (group / name).write_text(str(value))
        yield group / "cgroup.procs"
    finally:
        for pid in (group / "cgroup.procs").read_text().split():
            with suppress(ProcessLookupError):
                os.kill(int(pid), 9)
        eventually(lambda: not (group / "cgroup.procs").read_text())
        group.rmdir()
