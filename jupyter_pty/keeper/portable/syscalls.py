"""What Linux shows of the system call in which a thread is blocked."""

import os
import select
import struct
import sys
from typing import Callable, NamedTuple, Optional, Tuple

assert sys.platform != "win32"

ReadProc = Callable[[str, int, int], bytes]
"""Reads (path below /proc, offset, size)."""

_GENERIC = {
    "read": (63, 65, 76, 202, 207, 212, 242),
    "pselect": (72,),
    "ppoll": (73,),
    "epoll": (22,),
    "epoll2": (441,),
    "sleep": (101, 115),
    "futex": (98,),
}
_NUMBERS = {
    "x86_64": {
        "read": (0, 19, 43, 45, 47, 275, 288),  # With accept, recv and splice.
        "select": (23,),
        "pselect": (270,),
        "poll": (7,),
        "ppoll": (271,),
        "epoll": (232, 281),
        "epoll2": (441,),
        "sleep": (35, 230),
        "futex": (202,),
    },
    "aarch64": _GENERIC,
    "riscv64": _GENERIC,
}.get(os.uname().machine, {})
_CALLS = {number: call for call, numbers in _NUMBERS.items() for number in numbers}
_MOST_DESCRIPTORS = 1024


class Blocked(NamedTuple):
    kind: str
    """One of running, read, poll, sleep and other."""
    descriptors: Tuple[int, ...] = ()
    """Those that it waits to read."""
    timeout: Optional[float] = None
    """The seconds after which it wakes in any case: 0 if it does, but does not show when."""


def blocked_in(pid: int, thread: str, read: ReadProc) -> Blocked:
    """Raises OSError where the process may not be looked at, or has gone."""
    number, *words = read(f"{pid}/task/{thread}/syscall", 0, 256).split() or [b"-1"]
    if number == b"running":
        return Blocked("running")
    arguments = [int(word, 16) for word in words]

    def seconds(address: int, parts: float = 1e9) -> Optional[float]:
        if not address:
            return None
        whole, part = struct.unpack("qq", read(f"{pid}/mem", address, 16).ljust(16, b"\0"))
        return float(whole + part / parts)

    call = _CALLS.get(int(number))
    if call == "read":
        return Blocked("read", (arguments[0],))
    if call in ("select", "pselect") and arguments[0] and arguments[1]:
        count = min(arguments[0], _MOST_DESCRIPTORS)
        bits = int.from_bytes(read(f"{pid}/mem", arguments[1], (count + 7) // 8), "little")
        ready = tuple(fd for fd in range(count) if bits >> fd & 1)
        return Blocked("poll", ready, seconds(arguments[4], 1e6 if call == "select" else 1e9))
    if call in ("poll", "ppoll") and arguments[1]:
        size = 8 * min(arguments[1], _MOST_DESCRIPTORS)
        entries = struct.iter_unpack("ihh", read(f"{pid}/mem", arguments[0], size))
        ready = tuple(fd for fd, events, _ in entries if events & select.POLLIN and fd >= 0)
        return Blocked("poll", ready, (_from_ms if call == "poll" else seconds)(arguments[2]))
    if call in ("epoll", "epoll2"):
        rows = map(bytes.split, read(f"{pid}/fdinfo/{arguments[0]}", 0, 2**16).splitlines())
        watched = (row for row in rows if len(row) > 3 and row[0] == b"tfd:")
        ready = tuple(int(row[1]) for row in watched if int(row[3], 16) & select.POLLIN)
        return Blocked("poll", ready, (_from_ms if call == "epoll" else seconds)(arguments[3]))
    if call in ("sleep", "select", "pselect", "poll", "ppoll"):
        return Blocked("sleep")
    if call == "futex" and arguments[3]:
        return Blocked("other", timeout=0)
    return Blocked("other")


def _from_ms(argument: int) -> Optional[float]:
    milliseconds = (argument + 2**31) % 2**32 - 2**31  # It is a signed int.
    return None if milliseconds < 0 else milliseconds / 1000
