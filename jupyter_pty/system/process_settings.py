"""What a process hands on to its children beside its variables: umask, niceness, limits and CPUs.

A terminal is a child of the keeper, so its creator's settings are carried there.
"""

import contextlib
import os
import re
import sys
from dataclasses import dataclass

_UMASK = re.compile(rb"\nUmask:\s*(\d+)")

# Windows has none of these, and needs only the type.
with contextlib.suppress(ImportError):
    import resource

    _LIMITS: dict[str, int] = {
        name.removeprefix("RLIMIT_"): number
        for name, number in vars(resource).items()
        if name.startswith("RLIMIT_") and name != "RLIMIT_OFILE"
    }


@dataclass(frozen=True, kw_only=True)
class ProcessSettings:
    umask: int
    niceness: int
    limits: dict[str, list[int]]
    """The soft and the hard limit, by a name such as NOFILE."""
    cpus: list[int] | None
    """None where the system has no affinity."""

    @classmethod
    def here(cls) -> "ProcessSettings | None":
        if sys.platform == "win32":
            return None
        cpus = None
        if sys.platform == "linux":
            cpus = sorted(os.sched_getaffinity(0))
        return cls(
            umask=_umask(),
            niceness=os.getpriority(os.PRIO_PROCESS, 0),
            limits={name: list(resource.getrlimit(number)) for name, number in _LIMITS.items()},
            cpus=cpus,
        )

    def adopt(self) -> list[str]:
        """Give them to this process, as far as it may have them. Says where it falls short."""
        if sys.platform == "win32":
            return []
        os.umask(self.umask)
        shortfalls = []
        # Before the limits, one of which says how far the niceness may go down.
        with contextlib.suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, 0, self.niceness)
        if (niceness := os.getpriority(os.PRIO_PROCESS, 0)) != self.niceness:
            shortfalls.append(f"niceness {niceness}, not {self.niceness}")
        if self.cpus is not None and sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.sched_setaffinity(0, self.cpus)
            if missing := set(self.cpus) - os.sched_getaffinity(0):
                shortfalls.append(f"no use of {len(missing)} of its creator's CPUs")
        for name in sorted(self.limits.keys() & _LIMITS.keys()):
            soft, hard = self.limits[name]
            try:
                # On macOS, some Pythons may not set their stack's limit even to what it is.
                if resource.getrlimit(_LIMITS[name]) != (soft, hard):
                    resource.setrlimit(_LIMITS[name], (soft, hard))
            except (OSError, ValueError):
                most = resource.getrlimit(_LIMITS[name])[1]
                with contextlib.suppress(OSError, ValueError):
                    resource.setrlimit(_LIMITS[name], (soft if 0 <= soft < most else most, most))
                shortfalls.append(f"the limit {name} at most {most}, not {_in_words(hard)}")
        return shortfalls


def _umask() -> int:
    if sys.platform == "linux":
        with open("/proc/self/status", "rb", buffering=0) as status:
            if found := _UMASK.search(status.read(256)):
                return int(found[1], 8)
    # Only setting it tells it. A file that another thread makes meanwhile is too private, no more.
    mask = os.umask(0o077)
    os.umask(mask)
    return mask


def _in_words(limit: int) -> str:
    if sys.platform != "win32" and limit == resource.RLIM_INFINITY:
        return "unlimited"
    return str(limit)
