"""The host's side of the keeper."""

import asyncio
import base64
import contextlib
import json
import os
import socket
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from jupyter_pty.errors import PtyError
from jupyter_pty.host.keeper_start import start_keeper
from jupyter_pty.host.launch import Launch
from jupyter_pty.keeper import messages
from jupyter_pty.keeper.messages import Message
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder

_PATIENCE = 30.0


@dataclass
class Child:
    """A program that the keeper holds."""

    pid: int
    descriptor: int
    exit: "asyncio.Future[int | None]"
    """Its exit code, or None if the keeper died first."""
    notes: dict[str, Any]
    """What the last host left with the keeper about it."""
    unsent: bytes = b""
    """Input that the last host had taken, and the program had yet to make room for."""
    shortfalls: Sequence[str] = ()
    """The settings of its creator's that it could not be given."""

    def close(self) -> None:
        os.close(self.descriptor)


class KeeperLink:
    def __init__(self, folder: StateFolder) -> None:
        self._folder = folder
        self._exits: dict[int, asyncio.Future[int | None]] = {}
        self._listening: asyncio.Task[None] | None = None
        self._writer: asyncio.StreamWriter | None = None
        self._bequest: str | None = None
        self._version = 1
        """A keeper outlives upgrades, for as long as it holds a terminal."""
        self.pid: int | None = None

    async def attach(self) -> dict[str, Child]:
        """Become the keeper's host, and borrow the programs that it already holds, by terminal."""
        reader, writer = await asyncio.open_unix_connection(
            sock=await asyncio.to_thread(self._connect), limit=2**32
        )
        argv = [sys.executable, "-m", "jupyter_pty.host", str(self._folder.root)]
        request = {"do": "attach", "respawn": {"argv": argv, "env": dict(os.environ)}}
        writer.write(json.dumps(request).encode() + b"\n")
        line = b""
        with contextlib.suppress(ConnectionError):
            line = await reader.readline()
        if not line:
            writer.close()
            raise self._unreachable()
        reply = json.loads(line)
        self.pid, self._writer, self._version = reply["pid"], writer, reply.get("version", 1)
        # An older keeper holds no bequest.
        self._bequest, *inputs = (reply.get("bequest") or "").split(" ")
        unsent = dict(each.split(":") for each in inputs)
        self._exits.clear()
        self._listening = asyncio.create_task(self._listen(reader, writer))
        children = {}
        for terminal, child in reply["children"].items():
            if child["exit_code"] is not None:
                self._exit_of(child["pid"]).set_result(child["exit_code"])
            _, descriptor = await self._ask(do="lend", terminal=terminal)
            children[terminal] = self._child(child["pid"], descriptor)
            children[terminal].notes = {k: json.loads(text) for k, text in child["notes"].items()}
            children[terminal].unsent = base64.b64decode(unsent.get(terminal, ""))
        return children

    async def spawn(self, terminal: str, launch: Launch, cols: int, rows: int) -> Child:
        if self.pid is None:
            await self.attach()
        what: Message = {"argv": launch.argv, "env": launch.env, "cwd": launch.cwd}
        if launch.process is not None and self._version > 1:
            what["process"] = vars(launch.process)
        leaves_tty = launch.inside is not None and not launch.inside.is_far
        reply, descriptor = await self._ask(
            do="spawn",
            terminal=terminal,
            launch=what | {"cols": cols, "rows": rows, "leaves_tty": leaves_tty},
        )
        if "error" in reply:
            raise PtyError("invalid", f"{launch.argv[0]} cannot be started: {reply['error']}.")
        child = self._child(reply["pid"], descriptor)
        child.shortfalls = reply.get("shortfalls", ())
        return child

    async def release(self, terminal: str, pid: int) -> None:
        """Let go of a PTY that has been read to its end."""
        self._exits.pop(pid, None)
        await self.tell("release", terminal=terminal)

    def leave_note(self, terminal: str, key: str, value: Any) -> None:
        """It is in the keeper's socket when this returns, so it outlives this process."""
        self._write(f"{terminal} {key} {json.dumps(value)}\n")

    def bequeath(self, data: bytes, unsent: Mapping[str, bytes] | None = None) -> None:
        """Leave it, and terminals' input, in the keeper's memory for the next host. This blocks."""
        parts = [base64.b64encode(data).decode()]
        for terminal, keys in (unsent or {}).items():
            parts.append(f"{terminal}:{base64.b64encode(keys).decode()}")
        with contextlib.suppress(OSError):
            self._request({"do": "bequeath", "text": " ".join(parts)})

    def take_bequest(self) -> bytes | None:
        """What the last host left, once this one is attached."""
        text, self._bequest = self._bequest, None
        return base64.b64decode(text) if text else None

    def _write(self, line: str) -> None:
        if self._writer is not None and not self._writer.is_closing():
            self._writer.write(line.encode())

    async def tell(self, do: str, **details: Any) -> None:
        """Make a request that no longer matters if the keeper has died."""
        with contextlib.suppress(PtyError):
            await self._ask(do=do, **details)

    async def reach(self) -> None:
        """Have it make its socket again, should that be gone. It refuses the request itself."""
        await self.tell("nothing")

    async def stop(self) -> None:
        await self.tell("stop")
        if self._listening is not None:
            await asyncio.wait([self._listening], timeout=_PATIENCE)

    def peek(self, path: str, offset: int, size: int) -> bytes:
        """Part of a file below /proc, read with an ancestor's rights. This blocks."""
        reply, _ = self._request({"do": "peek", "path": path, "offset": offset, "size": size})
        if "error" in reply:
            raise PermissionError(reply["error"])
        return bytes.fromhex(reply["hex"])

    def _child(self, pid: int, descriptor: int | None) -> Child:
        if descriptor is None:
            raise PtyError("limit", "The host has too many open files. End some terminals.")
        return Child(pid, descriptor, self._exit_of(pid), {})

    def _exit_of(self, pid: int) -> "asyncio.Future[int | None]":
        # A quick program's end can be reported before its start is.
        return self._exits.setdefault(pid, asyncio.get_running_loop().create_future())

    async def _listen(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(ConnectionError), contextlib.closing(writer):
            async for line in reader:
                event = json.loads(line)
                self._exit_of(event["pid"]).set_result(event["exit_code"])
        self.pid = None
        for future in self._exits.values():
            if not future.done():
                future.set_result(None)

    async def _ask(self, **request: Any) -> tuple[Message, int | None]:
        give_up = time.monotonic() + _PATIENCE
        while True:
            try:
                return await asyncio.to_thread(self._request, request)
            except (FileNotFoundError, ConnectionRefusedError) as error:
                if self.pid is None or time.monotonic() > give_up:
                    raise self._unreachable() from error
                self._write("\n")  # An empty line makes it look at its socket, and mend it.
                await asyncio.sleep(0.02)
            except OSError as error:
                raise self._unreachable() from error

    def _request(self, request: Message) -> tuple[Message, int | None]:
        with paths.connect(self._folder.keeper_socket) as connection:
            connection.settimeout(_PATIENCE)
            messages.send(connection, request)
            return messages.receive(connection)

    def _connect(self) -> socket.socket:
        """Wait for a keeper to listen, starting one each second: the last may have been exiting."""
        began = started = time.monotonic()
        while time.monotonic() < began + _PATIENCE:
            with contextlib.suppress(OSError):
                return paths.connect(self._folder.keeper_socket)
            if time.monotonic() > started + 1:
                started = time.monotonic()
                start_keeper(self._folder)
            time.sleep(0.01)
        raise self._unreachable()

    def _unreachable(self) -> PtyError:
        return PtyError(
            "unavailable", f"The keeper does not answer. Try again; its log is {self._folder.log}."
        )
