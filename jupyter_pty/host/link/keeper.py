"""The host's side of the keeper."""

import asyncio
import base64
import contextlib
import functools
import os
import socket
import sys
import time
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import psutil

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.child import Opened
from jupyter_pty.host.link.keeper_start import start_keeper
from jupyter_pty.host.link.launch import Launch
from jupyter_pty.host.link.local import LocalChild
from jupyter_pty.host.link.stream import KeeperStream, Pace
from jupyter_pty.keeper import messages
from jupyter_pty.keeper.messages import Message
from jupyter_pty.keeper.portable.frames import Frame, Kind
from jupyter_pty.state import paths
from jupyter_pty.state.paths import StateFolder

_TIMEOUT = 30.0
_Answer = tuple[socket.socket, messages.Received]
"""The connection is still open."""


class Kept(NamedTuple):
    """A program that the keeper held before this host came."""

    pid: int
    label: dict[str, Any] | None
    has_ended: bool
    offset: int
    """That of the first byte in its spool."""

    @property
    def has_children(self) -> bool:
        with contextlib.suppress(psutil.Error):
            return bool(psutil.Process(self.pid).children())
        return False


class KeeperConnection:
    def __init__(self, folder: StateFolder, on_revival: Callable[[], Awaitable[None]]) -> None:
        self._folder, self._on_revival, self.pace = folder, on_revival, Pace()
        self._reviving, self._wants_host = asyncio.Lock(), False
        self._connection: socket.socket | None = None
        self._gone = asyncio.Event()
        self.pid: int | None = None

    async def attach(self) -> tuple[dict[str, Kept], list[tuple[int, bytes]]]:
        """Become the keeper's host. It gives the programs that it holds, and the deposits."""
        connection, reply = await asyncio.to_thread(self._attach)
        self.pid, self._connection = reply["pid"], connection
        self._gone.clear()
        asyncio.get_running_loop().add_reader(connection, self._on_end, connection)
        kept = {terminal: Kept(**fields) for terminal, fields in reply["terminals"].items()}
        return kept, [(number, base64.b64decode(text)) for number, text in reply["deposits"]]

    async def revive(self) -> None:
        """Start another if the keeper has died."""
        async with self._reviving:
            if self.pid is None:
                await self.attach()
                self.want_host(self._wants_host)
                await self._on_revival()

    def want_host(self, is_wanted: bool) -> None:
        self._wants_host = is_wanted
        self._send(Frame(Kind.WANT_HOST, is_wanted))

    async def lend(self, child: LocalChild, terminal: str, name: str) -> LocalChild:
        """The keeper holds it under a new name, and stops reading a PTY that we can read."""
        await self.tell("lend", terminal=terminal, pid=child.pid, name=name)
        child.close()
        return await self.open(name, child.stream.offset, None)

    async def spawn(
        self,
        terminal: str,
        launch: Launch,
        size: tuple[int, int],
        label: dict[str, Any],
        shell_depth: int | None,
    ) -> LocalChild:
        what = {
            "argv": launch.argv,
            "env": launch.env,
            "cwd": launch.cwd,
            "cols": size[0],
            "rows": size[1],
            "leaves_tty": launch.entry is not None and not launch.entry.is_remote,
            "is_login": launch.is_login,
            "process": launch.process and vars(launch.process),
        }
        return await self._child(terminal, shell_depth, do="spawn", launch=what, label=label)

    async def open(self, terminal: str, offset: int, shell_depth: int | None) -> LocalChild:
        """Its stream begins at the offset, or at the first byte that is still in the spool."""
        return await self._child(terminal, shell_depth, do="open", offset=offset)

    async def release(self, terminal: str, pid: int) -> None:
        await self.tell("release", terminal=terminal, pid=pid)

    def deposit(self, number: int, data: bytes, *, replacing: bool = False) -> None:
        """It is in the keeper's socket when this returns, so it outlives this process."""
        self._send(Frame(Kind.REPLACE if replacing else Kind.DEPOSIT, number, data))

    async def tell(self, do: str, **details: Any) -> None:
        """Make a request that no longer matters if the keeper has died."""
        with contextlib.suppress(PtyError):
            (await self._ask(do=do, **details))[0].close()

    async def stop(self) -> None:
        if self.pid is not None:
            self._send(Frame(Kind.STOP))
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._gone.wait(), _TIMEOUT)

    async def _child(self, terminal: str, shell_depth: int | None, **request: Any) -> LocalChild:
        connection, (reply, descriptors, rest) = await self._ask(terminal=terminal, **request)
        with contextlib.ExitStack() as on_failure:
            on_failure.enter_context(connection)
            if "error" in reply and "launch" in request:
                program, why = request["launch"]["argv"][0], reply["error"].rstrip(".")
                raise PtyError("invalid", f"{program} cannot be started: {why}.")
            if "error" in reply:
                raise self._unreachable()
            stream = KeeperStream(reply["offset"], dict(reply["delivered"]), self.pace)
            opened = Opened(
                reply=reply,
                descriptors=descriptors,
                stream=stream,
                shell_depth=shell_depth,
                release=functools.partial(self.release, terminal, reply["pid"]),
                request=self._reply_to,
            )
            child = LocalChild(opened)
            await stream.go_on_from(connection, rest)
            on_failure.pop_all()
        return child

    def _send(self, frame: Frame) -> None:
        if self._connection is not None:
            with contextlib.suppress(OSError):
                self._connection.sendall(frame.encode())

    def _on_end(self, connection: socket.socket) -> None:
        """The keeper sends nothing here, so all there is to read is its end."""
        asyncio.get_running_loop().remove_reader(connection)
        connection.close()
        self.pid = self._connection = None
        self._gone.set()

    async def _ask(self, **request: Any) -> _Answer:
        give_up = time.monotonic() + _TIMEOUT
        while True:
            try:
                return await asyncio.to_thread(self._request, request)
            except (FileNotFoundError, ConnectionRefusedError) as error:
                if self.pid is None or time.monotonic() > give_up:
                    raise self._unreachable() from error
                self._send(Frame(Kind.MEND))
                await asyncio.sleep(0.02)
            except OSError as error:
                raise self._unreachable() from error

    def _request(self, request: Message, timeout: float | None = _TIMEOUT) -> _Answer:
        with contextlib.ExitStack() as on_failure:
            connection = on_failure.enter_context(paths.connect(self._folder.keeper_socket))
            connection.settimeout(timeout)
            messages.send(connection, request)
            answer = connection, messages.receive(connection)
            on_failure.pop_all()
        return answer

    def _reply_to(self, request: Message) -> Message:
        connection, received = self._request(request)
        connection.close()
        return received.message

    def _attach(self) -> tuple[socket.socket, Message]:
        """Wait for a keeper to listen. The last may have been exiting, so others are started."""
        argv = [sys.executable, "-m", "jupyter_pty.host", str(self._folder.root)]
        request = {"do": "attach", "respawn": {"argv": argv, "env": dict(os.environ)}}
        began, patience = time.monotonic(), 1
        while time.monotonic() < began + _TIMEOUT:
            with contextlib.suppress(OSError):
                connection, received = self._request(request, None)
                return connection, received.message
            if time.monotonic() > began + patience:
                patience *= 4
                start_keeper(self._folder)
            time.sleep(0.01)
        raise self._unreachable()

    def _unreachable(self) -> PtyError:
        return PtyError(
            "unavailable", f"The keeper does not answer. Try again; its log is {self._folder.log}."
        )
