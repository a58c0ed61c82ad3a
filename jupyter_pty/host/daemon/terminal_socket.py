"""The websocket of one viewer: output goes out, keys and sizes come in."""

import asyncio
import contextlib
import json
from collections.abc import Awaitable
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.daemon.outgoing import send_now
from jupyter_pty.host.host import Host
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.terminal.access import check_access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.keyboard import MOST_UNSENT
from jupyter_pty.host.viewers.progress import send_progress
from jupyter_pty.host.viewers.questions import send_questions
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


class StreamHandler(WebSocketHandler):
    def initialize(self, host: Host) -> None:
        self._host = host
        self._terminal: HostedTerminal | None = None
        self._sending: asyncio.Task[None] | None = None
        self._caller = Caller(terminal="", cwd="/")

    async def open(self, *args: str, **kwargs: str) -> None:
        try:
            query = {name: self.get_argument(name, strip=False) for name in self.request.arguments}
            self._options = options = _Options.model_validate(query)
            self._caller = Caller(
                source=options.source, terminal="", cwd="/", reads_only=options.read_only
            )
            terminal, self._command = await self._host.terminals.find_with_command(
                options.terminal, options.command_id, self._caller
            )
            if options.offset is not None and options.offset > terminal.recorder.size:
                raise PtyError("invalid", f"The recording has only {terminal.recorder.size} bytes.")
            if (options.cols is None) != (options.rows is None):
                raise PtyError("invalid", "Give both cols and rows, or neither.")
            if options.cols is not None:
                self._check_writable(terminal)
        except (PtyError, ValidationError) as error:
            await self._refuse(error)
            self.close(1000)
            return
        if self.ws_connection is None:
            return
        self._terminal = terminal
        self._viewer = Viewer(
            terminal,
            self._caller,
            self._command,
            options.offset,
            self._send,
            acknowledges=options.ack,
            shows_images=options.images,
        )
        terminal.viewers.append(self)
        if options.cols is not None and options.rows is not None:
            self._resize(terminal, _Resize(cols=options.cols, rows=options.rows, claim=True))
        self._viewers_changed(terminal)
        self._sending = in_background(self._send_all())
        if options.progress:
            self._report(send_progress(terminal, self._caller, self._command, self._send))
            if self._command is not None:
                self._report(send_questions(terminal, self._command, self._send))

    def on_message(self, message: str | bytes) -> Awaitable[None] | None:
        terminal = self._terminal
        key = message if isinstance(message, bytes) and len(message) <= _LONGEST_KEY else b""
        live = terminal.live if terminal else None
        if key not in (b"", b"\x03") and terminal and live and live.takes_keys:
            # No input is queued, so send it at once. The slow path below reports a refusal.
            with contextlib.suppress(PtyError):
                self._check_writable(terminal)
                self._type_now(terminal, key)
                return None
        return self._take(message)

    async def _take(self, message: str | bytes) -> None:
        if self._terminal is None:
            return
        try:
            if isinstance(message, bytes):
                await self._type(self._terminal, message)
                return
            match json.loads(message):
                case {"type": "ack"} as fields:
                    self._viewer.acknowledge(_Acknowledgement.model_validate(fields).bytes)
                case {"type": "resize"} as fields:
                    self._resize(self._terminal, _Resize.model_validate(fields))
                case _:
                    raise PtyError("invalid", "A text message must be of type ack or resize.")
        except (PtyError, ValueError) as error:
            await self._refuse(error)

    def on_close(self) -> None:
        if self._sending is not None:
            self._sending.cancel()
        if self._terminal is not None:
            self._terminal.viewers.remove(self)
            # A notebook's next command should start at the width of its cells.
            self._terminal.sizing.leave(self, keep_size=not self._steers())
            self._viewers_changed(self._terminal)
            self._terminal = None

    async def _type(self, terminal: HostedTerminal, data: bytes) -> None:
        self._check_writable(terminal)
        sender = self._options.source, self._options.client
        if not self._steers() or not await terminal.ready_for(data, sender):
            return
        # Not reading the socket meanwhile holds the sender back, so nothing piles up here.
        while (
            terminal.require_live().link.stream.unsent > MOST_UNSENT
            and self.ws_connection is not None
        ):
            await asyncio.sleep(0.05)
        self._type_now(terminal, data)

    def _type_now(self, terminal: HostedTerminal, data: bytes) -> None:
        if not data or not self._steers():
            return
        sender = self._options.source, self._options.client
        terminal.sizing.claim(self)
        if data == b"\x03":
            self._viewer.interrupted()
        if sender[0] != "person":
            terminal.keyboard.note(data.decode(errors="replace"))
        terminal.keyboard.send(terminal.require_reached(), data, sender)

    def _resize(self, terminal: HostedTerminal, size: _Resize) -> None:
        self._check_writable(terminal)
        if self._steers():
            terminal.sizing.request(self, (size.cols, size.rows))
            if size.claim:
                terminal.sizing.claim(self)

    def _steers(self) -> bool:
        """A command's viewer has no say once that command has ended: the prompt is not its own."""
        return self._command is None or self._command.duration is None

    def _check_writable(self, terminal: HostedTerminal) -> None:
        if self._options.read_only:
            raise PtyError("forbidden", "This stream is read-only.")
        check_access(terminal, self._caller)

    def _viewers_changed(self, terminal: HostedTerminal) -> None:
        terminal.recorder.keep_recent(bool(terminal.viewers))
        terminal.recorder.changes.notify()
        terminal.services.journal.changes.notify()

    async def _send_all(self) -> None:
        try:
            with contextlib.suppress(WebSocketClosedError):
                await self._viewer.run()
        except PtyError as error:
            await self._refuse(error)
        finally:
            self.close(1000)

    def _report(self, reports: Awaitable[None]) -> None:
        """Send them beside the output, for as long as that goes on."""

        async def send() -> None:
            with contextlib.suppress(WebSocketClosedError, PtyError):
                await reports

        assert self._sending is not None
        reporting = in_background(send())
        self._sending.add_done_callback(lambda _: reporting.cancel())

    def _send(self, message: bytes | dict[str, Any]) -> Awaitable[None]:
        return send_now(self, self._host.services.secrets.shown_to(self._caller, message))

    async def _refuse(self, error: Exception) -> None:
        if isinstance(error, ValidationError):
            fault = error.errors()[0]
            error = PtyError(
                "invalid", f"Bad {'.'.join(map(str, fault['loc']))!r}: {fault['msg']}."
            )
        elif not isinstance(error, PtyError):
            error = PtyError("invalid", f"The message is not JSON: {error}.")
        with contextlib.suppress(WebSocketClosedError):
            await self._send({"type": "error", **error.to_json()})
