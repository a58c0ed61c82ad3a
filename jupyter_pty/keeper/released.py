"""The migration from the keeper of version 0.1, which held PTYs and did not read them.

Only a parent learns an exit code, so that keeper runs on until its last program has ended. To it,
the new keeper is a host.
"""

import base64
import contextlib
import json
import socket
import sys
from pathlib import Path
from typing import NamedTuple

from jupyter_pty.keeper import messages
from jupyter_pty.keeper.messages import Message
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder


def _socket_of(folder: StateFolder) -> Path:
    return folder.root / "keeper-0.1.sock"


def make_way(folder: StateFolder, connection: socket.socket) -> bool:
    """If the keeper at the other end is such a one, give its names to the next."""
    connection.settimeout(5)
    try:
        messages.send(connection, {"do": "version"})
        if "version" in messages.receive(connection).message:
            return False
    except OSError:
        return False
    folder.keeper_socket.rename(_socket_of(folder))
    folder.keeper_lock.unlink(missing_ok=True)
    return True


class Lent(NamedTuple):
    terminal: str
    pid: int
    pty: int
    exit_code: int | None
    label: object
    unsent: bytes


class ReleasedKeeper:
    def __init__(self, folder: StateFolder, env: dict[str, str]) -> None:
        """Raises OSError if there is none."""
        self._address = _socket_of(folder)
        self.connection = paths.connect(self._address)
        argv = [sys.executable, "-m", "jupyter_pty.host", str(folder.root)]
        messages.send(self.connection, {"do": "attach", "respawn": {"argv": argv, "env": env}})
        reply = json.loads(self._read_line())
        image, *inputs = (reply["bequest"] or "").split(" ")
        unsent = dict(each.split(":") for each in inputs)
        self.private_history = base64.b64decode(image)
        self.lent = {
            terminal: Lent(
                terminal,
                child["pid"],
                self._request({"do": "lend", "terminal": terminal}).descriptors[0],
                child["exit_code"],
                json.loads(child["notes"].get("terminal", "{}")).get("record"),
                base64.b64decode(unsent.get(terminal, "")),
            )
            for terminal, child in reply["children"].items()
        }

    def next_exit(self) -> tuple[int, int] | None:
        """A process and its exit code. None once that keeper has ended."""
        with contextlib.suppress(OSError, ValueError):
            event = json.loads(self._read_line())
            return event["pid"], event["exit_code"]
        return None

    def peek(self, request: Message) -> Message:
        return self._request(request).message

    def release(self, terminal: str) -> None:
        del self.lent[terminal]
        with contextlib.suppress(OSError):
            self._request({"do": "release", "terminal": terminal})
        self.stop_if_empty()

    def stop_if_empty(self) -> None:
        if not self.lent:
            with contextlib.suppress(OSError):
                self._request({"do": "stop"})
                self._address.unlink()

    def _read_line(self) -> bytearray:
        """What follows it stays in the socket, where the selector sees it."""
        line, receive = bytearray(), self.connection.recv
        while not line.endswith(b"\n") and (ahead := receive(2**16, socket.MSG_PEEK)):
            line += receive(ahead.find(b"\n") + 1 or len(ahead))
        return line

    def _request(self, request: Message) -> messages.Received:
        with paths.connect(self._address) as connection:
            connection.settimeout(5)
            messages.send(connection, request)
            return messages.receive(connection)
