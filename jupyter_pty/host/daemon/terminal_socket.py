"""The websocket of one viewer: output goes out, keys and sizes come in."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Iterator
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.daemon.websocket import WebSocket
from jupyter_pty.host.host import Host
from jupyter_pty.host.terminal.access import check_access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.key_timing import ready_for, takes_keys
from jupyter_pty.host.terminal.keyboard import MOST_UNSENT
from jupyter_pty.host.viewers.reports import progress, questions
from jupyter_pty.host.viewers.viewer import Viewer
from jupyter_pty.models import Source
from jupyter_pty.ops.types import Cols, Count, Rows

_LONGEST_KEY = 16


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)
    terminal: str
    offset: Count | None = None
    command_id: Count | None = None
    read_only: bool = False
    ack: bool = False
    progress: bool = False
    images: bool = False
    cols: Cols | None = None
    rows: Rows | None = None
    source: Source = "script"
    client: str | None = None


class _Resize(BaseModel, defer_build=True):
    cols: Cols
    rows: Rows
    claim: bool = False


class _Acknowledgement(BaseModel, defer_build=True):
    bytes: Count


async def serve_terminal(host: Host, socket: WebSocket) -> None:
    caller = Caller(terminal="", cwd="/")
    try:
        options = _Options.model_validate(socket.query)
        caller = Caller(source=options.source, terminal="", cwd="/", reads_only=options.read_only)
        found = await host.terminals.find_with_command(options.terminal, options.command_id, caller)
        await _Stream(socket, options, caller, *found).serve()
    except (PtyError, ValidationError) as error:
        socket.send(host.services.secrets.shown_to(caller, _refusal(error)))


class _Stream:
    def __init__(
        self,
        socket: WebSocket,
        options: _Options,
        caller: Caller,
        terminal: HostedTerminal,
        command: CommandRecord | None,
    ) -> None:
        self._socket, self._options, self._caller = socket, options, caller
        self._terminal, self._command = terminal, command
        self._sender = options.source, options.client
        self._refused: dict[str, Any] = {}
        if options.offset is not None and options.offset > terminal.recorder.size:
            raise PtyError("invalid", f"The recording has only {terminal.recorder.size} bytes.")
        if (options.cols is None) != (options.rows is None):
            raise PtyError("invalid", "Give both cols and rows, or neither.")
        self._viewer = Viewer(
            terminal,
            caller,
            command,
            options.offset,
            self._send,
            socket.room,
            acknowledges=options.ack,
            shows_images=options.images,
        )

    async def serve(self) -> None:
        socket, terminal, options = self._socket, self._terminal, self._options
        if options.cols is not None and options.rows is not None:
            self._resize(_Resize(cols=options.cols, rows=options.rows, claim=True))
        terminal.viewers.append(self)
        self._viewers_changed()
        socket.send_from(self._view(), then_close=True)
        if options.progress:
            socket.send_from(self._report(progress(terminal, self._caller, self._command)))
            if self._command is not None:
                socket.send_from(self._report(questions(terminal, self._command)))
        try:
            async for message in socket.messages(self._takes_key):
                with self._refusing():
                    if isinstance(message, bytes):
                        await self._type(message)
                    else:
                        self._obey(message)
        finally:
            terminal.viewers.remove(self)
            # A notebook's next command should start at the width of its cells.
            terminal.sizing.leave(self, keep_size=not self._steers())
            self._viewers_changed()

    def _takes_key(self, key: bytes | str) -> bool:
        """A key that need wait for nothing. `_type` has the rest, and reports a refusal."""
        live = self._terminal.live
        if isinstance(key, str) or len(key) > _LONGEST_KEY or key == b"\x03":
            return False
        if live and takes_keys(live, self._sender):
            with contextlib.suppress(PtyError):
                self._check_writable()
                self._type_now(key)
                return True
        return False

    async def _type(self, data: bytes) -> None:
        self._check_writable()
        terminal = self._terminal
        if not self._steers() or not await ready_for(terminal, data, self._sender):
            return
        while terminal.require_live().link.stream.unsent > MOST_UNSENT and self._socket.is_open:
            await asyncio.sleep(0.05)
        self._type_now(data)

    def _type_now(self, data: bytes) -> None:
        if not data or not self._steers():
            return
        terminal, sender = self._terminal, self._sender
        terminal.sizing.claim(self)
        if data == b"\x03":
            self._viewer.interrupted()
        if sender[0] != "person":
            terminal.keyboard.note(data.decode(errors="replace"))
        terminal.keyboard.send(terminal.require_reached(), data, sender)

    def _obey(self, message: str) -> None:
        try:
            request = json.loads(message)
        except (ValueError, RecursionError) as error:
            raise PtyError("invalid", f"The message is not JSON: {error}.") from None
        match request:
            case {"type": "ack"} as fields:
                self._viewer.acknowledge(_Acknowledgement.model_validate(fields).bytes)
            case {"type": "resize"} as fields:
                self._resize(_Resize.model_validate(fields))
            case _:
                raise PtyError("invalid", "A text message must be of type ack or resize.")

    def _resize(self, size: _Resize) -> None:
        self._check_writable()
        if self._steers():
            self._terminal.sizing.request(self, (size.cols, size.rows))
            if size.claim:
                self._terminal.sizing.claim(self)

    def _steers(self) -> bool:
        """A command's viewer has no say once that command has ended: the prompt is not its own."""
        return self._command is None or self._command.duration is None

    def _check_writable(self) -> None:
        if self._options.read_only:
            raise PtyError("forbidden", "This stream is read-only.")
        check_access(self._terminal, self._caller)

    def _viewers_changed(self) -> None:
        terminal = self._terminal
        terminal.recorder.keep_recent(bool(terminal.viewers))
        terminal.recorder.changes.notify()
        terminal.services.journal.changes.notify()

    def _send(self, message: bytes | dict[str, Any]) -> None:
        self._socket.send(self._terminal.services.secrets.shown_to(self._caller, message))

    async def _view(self) -> None:
        with self._refusing():
            await self._viewer.run()

    async def _report(self, reports: AsyncIterator[dict[str, Any]]) -> None:
        with contextlib.suppress(PtyError):  # The viewer meets it too, and says so.
            async for report in reports:
                self._send(report)
                await self._socket.room.wait()

    @contextlib.contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except (PtyError, ValidationError) as error:
            # Repeats would pile up for a sender that does not read.
            if (refusal := _refusal(error)) != self._refused or self._socket.room.is_set():
                self._send(refusal)
            self._refused = refusal


def _refusal(error: PtyError | ValidationError) -> dict[str, Any]:
    if isinstance(error, ValidationError):
        fault = error.errors()[0]
        error = PtyError("invalid", f"Bad {'.'.join(map(str, fault['loc']))!r}: {fault['msg']}.")
    return {"type": "error", **error.to_json()}
