"""What Linux shows of the system call in which a thread is blocked."""

import platform
import select
import struct
from collections.abc import Callable
from typing import Literal, NamedTuple

ReadProc = Callable[[str, int, int], bytes]
"""Reads (path below /proc, offset, size)."""

Kind = Literal["running", "read", "poll", "sleep", "other"]

_GENERIC = {
    "read": (63, 65),
    "select": (72,),
    "poll": (73,),
    "epoll": (22, 441),
    "sleep": (101, 115),
}
_NUMBERS = {
    "x86_64": {
        "read": (0, 19),
        "select": (23, 270),
        "poll": (7, 271),
        "epoll": (232, 281, 441),
        "sleep": (35, 230),
    },
    "aarch64": _GENERIC,
    "riscv64": _GENERIC,
}.get(platform.machine(), {})
_CALLS = {number: call for call, numbers in _NUMBERS.items() for number in numbers}
_MOST_DESCRIPTORS = 1024


class Blocked(NamedTuple):
    kind: Kind
    descriptors: tuple[int, ...] = ()
    """Those that it waits to read."""


def blocked_in(pid: int, thread: str, read: ReadProc) -> Blocked:
    """Raises OSError where the process may not be looked at, or has gone."""
    number, *words = read(f"{pid}/task/{thread}/syscall", 0, 256).split() or [b"-1"]
    if number == b"running":
        return Blocked("running")
    arguments = [int(word, 16) for word in words]
    match _CALLS.get(int(number)):
        case "read":
            return Blocked("read", (arguments[0],))
        case "select" if arguments[0] and arguments[1]:
            count = min(arguments[0], _MOST_DESCRIPTORS)
            bits = int.from_bytes(read(f"{pid}/mem", arguments[1], (count + 7) // 8), "little")
            return Blocked("poll", tuple(fd for fd in range(count) if bits >> fd & 1))
        case "poll" if arguments[1]:
            size = 8 * min(arguments[1], _MOST_DESCRIPTORS)
            entries = struct.iter_unpack("ihh", read(f"{pid}/mem", arguments[0], size))
            return Blocked("poll", tuple(fd for fd, events, _ in entries if events & select.POLLIN))
        case "epoll":
            rows = map(bytes.split, read(f"{pid}/fdinfo/{arguments[0]}", 0, 2**16).splitlines())
            watched = (row for row in rows if len(row) > 3 and row[0] == b"tfd:")
            return Blocked(
                "poll", tuple(int(r[1]) for r in watched if int(r[3], 16) & select.POLLIN)
            )
        case "sleep" | "select" | "poll":
            return Blocked("sleep")
    return Blocked("other")
