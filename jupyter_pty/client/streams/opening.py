"""Opening a terminal's websocket, at the local host or through a Jupyter server.

`docs/reference/streams.md` has the options and the messages.
"""

import asyncio
import contextlib
import functools
import json
import logging
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from websockets.asyncio import client as asyncio_client
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.frames import DATA_OPCODES, Frame
from websockets.protocol import Event
from websockets.sync import client as sync_client

from jupyter_pty.caller import Caller
from jupyter_pty.client.connection import Connection
from jupyter_pty.client.local import launcher
from jupyter_pty.client.local.host import LocalHost
from jupyter_pty.errors import PtyError

if TYPE_CHECKING:
    from jupyter_pty.client.remote.host import RemoteHost

Options = Mapping[str, str | int | bool | None]
PassOn = Callable[[bytes], "asyncio.Future[None] | None"]
"""It takes a whole frame, as a server sends it. No more is read until its result is done."""

_QUIET = logging.getLogger(__name__)
_QUIET.addHandler(logging.NullHandler())
_QUIET.setLevel(logging.INFO)  # Its debug lines have the headers, with the token.
# A reader may stall for as long as it likes, and would then answer no ping of ours in time.
_SETTINGS: dict[str, Any] = {
    "max_size": None,
    "compression": None,
    "ping_interval": None,
    "close_timeout": 1,
    "logger": _QUIET,
}
_FAILURES = OSError, ImportError, WebSocketException


class _PassingOn(asyncio_client.ClientConnection):
    """For a relay. `recv` would give a frame only in a later round of the event loop."""

    def __init__(self, *arguments: Any, pass_on: PassOn, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self._pass_on, self._unpassed = pass_on, 0

    def process_event(self, event: Event) -> None:
        if not (isinstance(event, Frame) and event.opcode in DATA_OPCODES):
            super().process_event(event)
        elif passing := self._pass_on(event.serialize(mask=False)):
            self.transport.pause_reading()
            self._unpassed += 1
            passing.add_done_callback(self._note_passed)

    def _note_passed(self, _: object) -> None:
        self._unpassed -= 1
        if not self._unpassed:  # One read brings many frames.
            self.transport.resume_reading()


def open_stream(
    client: Connection, terminal: str | None, options: Options
) -> sync_client.ClientConnection:
    return _connect_now(client, *_address(client, client.caller, terminal, options))


def open_answer(client: Connection) -> sync_client.ClientConnection:
    """The inspector's stream, which waits to be sent a question."""
    return _connect_now(client, *_answer_address(client, client.caller))


def _connect_now(
    client: Connection, url: str, settings: dict[str, Any]
) -> sync_client.ClientConnection:
    try:
        if isinstance(client.host, LocalHost):
            # Or it would set an option of TCP.
            settings |= {"sock": launcher.connect(client.host.folder), "unix": True}
        connection: sync_client.ClientConnection = sync_client.connect(url, **settings)
        return connection
    except _FAILURES as error:
        raise _refusal(client, error) from None


async def open_stream_async(
    client: Connection,
    terminal: str | None,
    options: Options,
    caller: Caller | None = None,
    pass_on: PassOn | None = None,
) -> asyncio_client.ClientConnection:
    address = _address(client, caller or client.caller, terminal, options)
    return await _connect(client, *address, pass_on)


async def open_answer_async(
    client: Connection, caller: Caller, pass_on: PassOn
) -> asyncio_client.ClientConnection:
    return await _connect(client, *_answer_address(client, caller), pass_on)


async def open_feed(
    client: Connection, caller: Caller, pass_on: PassOn | None = None, *, passive: bool = False
) -> asyncio_client.ClientConnection:
    """The local host's event feed. A passive one does not keep an idle host from exiting."""
    _check_unconfined(caller)
    url = f"ws://pty/events?{urlencode({'source': caller.source, 'passive': passive})}"
    return await _connect(client, url, {**_SETTINGS, "proxy": None}, pass_on)


async def _connect(
    client: Connection, url: str, settings: dict[str, Any], pass_on: PassOn | None
) -> asyncio_client.ClientConnection:
    if pass_on is not None:
        settings["create_connection"] = functools.partial(_PassingOn, pass_on=pass_on)
    try:
        if isinstance(client.host, LocalHost):
            settings["sock"] = await client.host.connect_async()
        return await asyncio_client.connect(url, **settings)
    except _FAILURES as error:
        raise _refusal(client, error) from None


def _address(
    client: Connection, caller: Caller, terminal: str | None, options: Options
) -> tuple[str, dict[str, Any]]:
    _check_unconfined(caller)
    terminal = caller.terminal if terminal is None else terminal
    query = {name: value for name, value in options.items() if value is not None}
    if isinstance(client.host, LocalHost):
        query |= {"terminal": terminal, "source": caller.source}
        if caller.client:
            query["client"] = caller.client
        return f"ws://pty/stream?{urlencode(query)}", {**_SETTINGS, "proxy": None}
    url = f"ws{client.host.terminal_url(terminal).removeprefix('http')}/stream?{urlencode(query)}"
    return url, _through_server(client.host, caller)


def _answer_address(client: Connection, caller: Caller) -> tuple[str, dict[str, Any]]:
    _check_unconfined(caller)
    if isinstance(client.host, LocalHost):
        query = urlencode({"source": caller.source, "terminal": caller.terminal})
        return f"ws://pty/inspector?{query}", {**_SETTINGS, "proxy": None}
    url = f"ws{client.host.api.removeprefix('http')}/inspector/stream"
    return url, _through_server(client.host, caller)


def _through_server(host: "RemoteHost", caller: Caller) -> dict[str, Any]:
    return {
        **_SETTINGS,
        "additional_headers": host.headers(caller),
        "open_timeout": host.longest_silence,
        "proxy": host.proxy,
        "ssl": host.tls,
    }


def _check_unconfined(caller: Caller) -> None:
    """A stream tells the host nothing of a sandbox."""
    if caller.sandbox is not None:
        raise PtyError(
            "forbidden", "A confined agent has no streams. It can read the output instead."
        )


def _refusal(client: Connection, error: Exception) -> PtyError:
    if isinstance(client.host, LocalHost):
        return PtyError("unavailable", f"The stream cannot be opened: {error}.")
    if not isinstance(error, InvalidStatus):
        return client.host.failure(error)
    from jupyter_pty.client.remote.failures import strange_answer

    response = error.response
    if "X-Pty-Version" in response.headers:
        with contextlib.suppress(ValueError, TypeError, KeyError):
            return PtyError.from_json(json.loads(response.body))
    return strange_answer(client.host.server, response.status_code, None)
