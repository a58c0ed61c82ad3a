"""Importing this has Linux answer our package as macOS is known to. Other code sees no change.

It stands in for what can be asked of the system. The kernel's ttys and sockets are still Linux's.
"""

import builtins
import contextlib
import errno
import fcntl
import functools
import io
import os
import resource
import socket
import struct
import sys
import termios
import time
import types
import zlib
from pathlib import Path

_LINUX_FILES = ("/proc", "/sys/", "/etc/machine-id", "/var/lib/dbus", "/.dockerenv", "/run/.cont")
_APPLES_OWN = ("/bin/", "/usr/bin/")
_LINUX_CALLS = ("sched_getaffinity", "sched_setaffinity", "getxattr", "pidfd_open", "splice")
_TIOCPTYGNAME, _TIOCGPTN = 0x40807453, 0x80045430
_BOOTED = time.time() - time.clock_gettime(time.CLOCK_BOOTTIME)
_real_import, _real_getsockopt = builtins.__import__, socket.socket.getsockopt


class _StandIn(types.ModuleType):
    def __init__(self, real, lacks=(), **changed):
        super().__init__(real.__name__)
        vars(self).update(changed, _real=real, _lacks=lacks)

    def __getattr__(self, name):
        if name in self._lacks:
            raise AttributeError(f"macOS has no {self.__name__}.{name}")
        return getattr(self._real, name)


def _is_ours(frame):
    """Whether our package has called, directly or through the standard library."""
    while frame:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in sys.stdlib_module_names:
            return package == "jupyter_pty"
        frame = frame.f_back
    return False


def _without_linuxs_files(function):
    def call(*arguments, **options):
        path = arguments[0] if arguments else None
        is_path = isinstance(path, str | bytes | os.PathLike)
        if is_path and os.fsdecode(path).startswith(_LINUX_FILES) and _is_ours(sys._getframe(1)):
            raise FileNotFoundError(errno.ENOENT, "macOS has no such file", path)
        return function(*arguments, **options)

    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
        able.update([call] if function in able else [])
    return call


def _getsockopt(self, level, option, *size):
    if (self.family, level) != (socket.AF_UNIX, 0):
        return _real_getsockopt(self, level, option, *size)
    peer = _real_getsockopt(self, socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    pid, uid, _ = struct.unpack("iII", peer)
    return {1: struct.pack("II68x", 0, uid), 2: struct.pack("i", pid)}[option][: size[0]]


def _setrlimit(which, limits):
    if which == resource.RLIMIT_STACK:  # As in Python 3.14 there, whatever the values.
        raise ValueError("current limit exceeds maximum limit")
    resource.setrlimit(which, limits)


def _ioctl(descriptor, request, *argument):
    if request != _TIOCPTYGNAME:
        return fcntl.ioctl(descriptor, request, *argument)
    (number,) = struct.unpack("I", fcntl.ioctl(descriptor, _TIOCGPTN, bytes(4)))
    return (b"/dev/pts/%d" % number).ljust(128, b"\0")


def _open(path, *rest, **options):
    """Opening a slave wakes its readers there. Here, setting its modes does."""
    descriptor = os.open(path, *rest, **options)
    if os.fsdecode(path).startswith("/dev/pts/"):
        termios.tcsetattr(descriptor, termios.TCSANOW, termios.tcgetattr(descriptor))
    return descriptor


class _LibSystem:
    def gethostuuid(self, uuid, wait):
        uuid.raw = b"a made-up Mac id"
        return 0

    def proc_pidinfo(self, pid, flavor, argument, told, size):
        assert (flavor, size) == (17, 56)
        try:
            with open(f"/proc/{pid}/auxv", "rb") as addresses:  # Each exec draws new ones.
                struct.pack_into("I", told, 32, zlib.crc32(addresses.read()))
        except OSError:
            return 0
        return size


def _ctypes(real):
    return _StandIn(real, CDLL=lambda name: real.CDLL(f"{name}.dylib") if name else _LibSystem())


def _psutil(real):
    real._psplatform.boot_time = lambda: _BOOTED  # Linux's is in whole seconds.

    class Process(real.Process):
        def environ(self):
            return {} if self.exe().startswith(_APPLES_OWN) else super().environ()

        @functools.wraps(real.Process.cpu_times)
        def cpu_times(self):
            """To the nanosecond, and without those of its children."""
            times = super().cpu_times()
            with contextlib.suppress(OSError):
                threads = Path(f"/proc/{self.pid}/task").glob("*/schedstat")
                exact = sum(int(each.read_text().split()[0]) for each in threads) / 1e9
                times = times._replace(user=exact, system=0.0)
            return times._replace(children_user=0.0, children_system=0.0)

    def net_connections(kind):
        raise real.AccessDenied

    return _StandIn(real, Process=Process, net_connections=net_connections)


_STAND_INS = {
    "sys": lambda real: _StandIn(real, platform="darwin"),
    "os": lambda real: _StandIn(real, _LINUX_CALLS, open=_open),
    "fcntl": lambda real: _StandIn(real, ioctl=_ioctl),
    "socket": lambda real: _StandIn(real, ["SO_PEERCRED"]),
    "select": lambda real: _StandIn(real, ["epoll"]),
    "resource": lambda real: _StandIn(real, **vars(real) | {"setrlimit": _setrlimit}),
    "ctypes": _ctypes,
    "psutil": _psutil,
}


def _import(name, globals=None, *rest, **options):
    module = _real_import(name, globals, *rest, **options)
    spec = name in _STAND_INS and (globals or {}).get("__spec__")
    return _STAND_INS[name](module) if spec and spec.name.startswith("jupyter_pty") else module


builtins.__import__ = _import
builtins.open = io.open = _without_linuxs_files(io.open)
for _name in ("stat", "listdir", "readlink", "open"):
    setattr(os, _name, _without_linuxs_files(getattr(os, _name)))
socket.socket.getsockopt = _getsockopt
