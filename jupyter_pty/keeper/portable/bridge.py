"""The far end of one connection. It joins each channel to a keeper's socket, or to a command."""

import contextlib
import json
import os
import selectors
import signal
import socket
import subprocess
import sys
import time
import tty
from typing import Any, Dict, Optional

assert sys.platform != "win32"

from jupyter_pty.keeper.portable import far_keeper, room
from jupyter_pty.keeper.portable.packets import (
    LARGEST,
    WINDOW,
    Compressor,
    Kind,
    Packet,
    as_json,
    from_line,
)
from jupyter_pty.keeper.portable.processes import Processes

_HOST_TIMEOUT = 900
"""The host speaks every few seconds. This much silence is a connection that no one has closed."""


class _Channel:
    def __init__(self, end: socket.socket, process: "Optional[subprocess.Popen[bytes]]") -> None:
        self.end, self.process = end, process
        self.credit, self.unwritten, self.events = WINDOW, bytearray(), 0
        self.compressor = Compressor()
        end.setblocking(False)


class Bridge:
    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()
        self._channels: Dict[int, _Channel] = {}
        self._unread = bytearray()

    def run(self, marker: bytes) -> None:
        if os.isatty(0):
            tty.setraw(0)
        os.set_blocking(1, True)
        self._selector.register(0, selectors.EVENT_READ)
        self._obey(Packet(Kind.HELLO, 0, marker))
        with contextlib.suppress(EOFError, OSError):
            while True:
                for key, events in self._selector.select():
                    if key.data is None:
                        self._hear_host()
                    elif key.data in self._channels:
                        self._move(key.data, events)

    def _hear_host(self) -> None:
        data = os.read(0, LARGEST)
        if not data:
            raise EOFError
        signal.alarm(_HOST_TIMEOUT)
        self._unread += data
        if b"\n" in data:
            *lines, self._unread = self._unread.split(b"\n")
            for packet in map(from_line, map(bytes, filter(None, lines))):
                if packet is None:  # No one knows whose it was, so the host opens all again.
                    self._close_all()
                else:
                    self._obey(packet)

    def _obey(self, packet: Packet) -> None:
        kind, number, data = packet
        if kind == Kind.HELLO:
            self._close_all()
            about = socket.gethostname(), sys.executable, time.time()
            _send(data + Packet(Kind.HELLO, 0, as_json(about)).encode())
        elif kind == Kind.PING:
            _send(packet.encode())
        elif kind == Kind.OPEN:
            try:
                self._open(number, json.loads(data))
            except (OSError, room.NoRoom) as error:
                why = {"error": str(error), "is_gone": isinstance(error, room.NoRoom)}
                _send(Packet(Kind.CLOSE, number, as_json(why)).encode())
        elif number in self._channels:
            if kind == Kind.CLOSE:
                self._close(number)
                return
            if kind == Kind.DATA:
                self._channels[number].unwritten += data
            elif kind == Kind.CREDIT:
                self._channels[number].credit += int(data)
            self._move(number, 0)

    def _open(self, number: int, request: Dict[str, Any]) -> None:
        if "argv" in request:
            end, theirs = socket.socketpair()
            with theirs:
                stdio: Any = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
                process = subprocess.Popen(request["argv"], start_new_session=True, **stdio)
            channel = _Channel(end, process)
        else:
            found = _reach_keeper(request.pop("keeper"))
            if found is None:
                _send(Packet(Kind.CLOSE, number, as_json({"is_gone": True})).encode())
                return
            channel = _Channel(found, None)
            channel.unwritten += as_json(request)
        self._channels[number] = channel
        self._move(number, 0)

    def _move(self, number: int, events: int) -> None:
        channel = self._channels[number]
        if channel.unwritten:
            try:
                del channel.unwritten[: channel.end.send(channel.unwritten)]
            except BlockingIOError:
                pass
            except OSError:
                channel.unwritten.clear()
        if events & selectors.EVENT_READ and channel.credit > 0:
            try:
                data = channel.end.recv(LARGEST)
            except OSError:
                data = b""
            if not data:
                self._close(number, has_ended=True)
                return
            channel.credit -= len(data)
            _send(channel.compressor.packet(number, data).encode())
        reads = selectors.EVENT_READ * (channel.credit > 0)
        self._watch(number, reads | selectors.EVENT_WRITE * bool(channel.unwritten))

    def _watch(self, number: int, events: int) -> None:
        channel = self._channels[number]
        if events != channel.events:
            if channel.events:
                self._selector.unregister(channel.end)
            if events:
                self._selector.register(channel.end, events, number)
            channel.events = events

    def _close(self, number: int, *, has_ended: bool = False) -> None:
        self._watch(number, 0)
        channel, exit_code = self._channels.pop(number), None
        channel.end.close()
        if channel.process is not None:
            if not has_ended:
                channel.process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                exit_code = channel.process.wait(1 if has_ended else 0)
        _send(Packet(Kind.CLOSE, number, as_json({"exit_code": exit_code})).encode())

    def _close_all(self) -> None:
        for number in list(self._channels):
            self._close(number)


def _reach_keeper(address: Dict[str, Any]) -> Optional[socket.socket]:
    """None if it is not on this machine. One with no process yet is started."""
    folders = [address["folder"]] if address["folder"] else room.candidates(address["name"])
    for folder in folders:
        connection = room.connect(folder)
        if connection is not None:
            _lend_agent(folder)
            return connection
    if address["process"]:
        pid, started = address["process"]
        status = Processes().status(pid)
        if status and (status.started, socket.gethostname()) == (started, address["machine"]):
            raise OSError(f"the keeper's socket in {address['folder']} has been removed")
        return None
    if address["job"]:
        raise OSError("the job has yet to start its keeper")
    new = room.Room(address["name"])
    connection = room.connect(new.folder)  # First, so that the keeper finds that it is needed.
    _lend_agent(new.folder)
    far_keeper.start_detached(new)
    return connection


def _lend_agent(folder: str) -> None:
    link = os.path.join(folder, "agent")
    with contextlib.suppress(OSError, KeyError):
        os.symlink(os.environ[far_keeper.AGENT], link + ".new")
        os.replace(link + ".new", link)


def _send(data: bytes) -> None:
    while data:
        data = data[os.write(1, data) :]
