"""Which process of this machine is at the other end of a TCP connection."""

import contextlib
import socket
from collections.abc import Iterator

import psutil

_RELAYS = ("ssh", "socat", "nc", "ncat", "docker-proxy", "nginx", "httpd", "apache2", "haproxy")
"""These speak for others, and may have a process for each connection."""


def pid_of(connection: socket.socket | None) -> int | None:
    """None if it is far away, cannot be seen or is a relay. This takes some milliseconds."""
    if connection is None or connection.family not in (socket.AF_INET, socket.AF_INET6):
        return None
    with contextlib.suppress(OSError, psutil.Error):
        theirs, ours = connection.getpeername(), connection.getsockname()
        for pid, ports in _connections() if theirs[0] == ours[0] else ():
            if pid is not None and ports == (theirs[1], ours[1]):
                name = psutil.Process(pid).name()
                return None if name in _RELAYS or name.startswith("sshd") else pid
    return None


def _connections() -> Iterator[tuple[int | None, tuple[int, int]]]:
    """Each with its own port and the far one."""
    try:
        found = [(each.pid, each.laddr, each.raddr) for each in psutil.net_connections("tcp")]
    except psutil.AccessDenied:  # macOS shows them only process by process.
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                found += [(process.pid, c.laddr, c.raddr) for c in process.net_connections("tcp")]
    return ((pid, (near[1], far[1])) for pid, near, far in found if near and far)
