"""A terminal's stream over a widget's comm, for a page that cannot reach the Jupyter server."""

import contextlib
import dataclasses
import json
import queue
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from jupyter_pty.client import Client
from jupyter_pty.errors import PtyError
from jupyter_pty.notebook.kernel import KernelClient

if TYPE_CHECKING:
    from websockets.sync.client import ClientConnection

Send = Callable[[dict[str, Any], list[bytes] | None], None]

_BROKEN = 1006
_MOST_CHANNELS = 16
"""A reloaded page does not close its channels, so a widget's oldest are dropped."""

_connected: set["_Channel"] = set()


def relayed_viewers(terminal_id: str) -> int:
    """Viewers whose keys pass through this kernel, and so cannot arrive while a cell runs."""
    return sum(channel.terminal_id == terminal_id for channel in list(_connected))


class Relay:
    """The channels of one widget: one for each view of it."""

    def __init__(self, client: KernelClient, send: Send) -> None:
        self._client, self._send = client, send
        self._channels: dict[object, _Channel] = {}

    def open(self, name: object, terminal_id: str, query: Mapping[str, Any]) -> None:
        self.close(name)
        self._channels = {key: each for key, each in self._channels.items() if each.is_open}
        if len(self._channels) >= _MOST_CHANNELS:
            self.close(next(iter(self._channels)))
        self._channels[name] = _Channel(self._client, name, terminal_id, query, self._send)

    def forward(self, name: object, frame: str | bytes) -> None:
        if name in self._channels:
            self._channels[name].outbox.put(frame)
        else:
            self._send({"type": "closed", "channel": name, "code": _BROKEN}, None)

    def close(self, name: object) -> None:
        if channel := self._channels.pop(name, None):
            channel.outbox.put(None)

    def close_all(self) -> None:
        for name in list(self._channels):
            self.close(name)


class _Channel:
    """A thread for each direction, so that neither the host nor the page can hold up the kernel."""

    def __init__(
        self,
        client: KernelClient,
        name: object,
        terminal_id: str,
        query: Mapping[str, Any],
        send: Send,
    ):
        self._name, self.terminal_id, self._query, self._send = name, terminal_id, query, send
        self._client = Client(
            caller=dataclasses.replace(client.caller, source="person", client=None)
        )
        self._client.host = client.host
        self.outbox: queue.SimpleQueue[str | bytes | None] = queue.SimpleQueue()
        """Frames for the host. None closes the channel."""
        self.is_open = True
        threading.Thread(target=self._relay, name="pty-relay", daemon=True).start()

    def _relay(self) -> None:
        from jupyter_pty.client.streams.opening import open_stream

        code = _BROKEN
        try:
            with open_stream(self._client, self.terminal_id, self._query) as stream:
                _connected.add(self)
                threading.Thread(target=self._write, args=[stream], daemon=True).start()
                self._read(stream)
            code = stream.close_code or _BROKEN
        except PtyError as error:
            self._tell("frame", text=json.dumps({"type": "error", **error.to_json()}))
        finally:
            _connected.discard(self)
            self.is_open = False
            self.outbox.put(None)
            self._tell("closed", code=code)

    def _read(self, stream: "ClientConnection") -> None:
        from websockets.exceptions import ConnectionClosed

        with contextlib.suppress(ConnectionClosed):
            for frame in stream:
                if isinstance(frame, str):
                    self._tell("frame", text=frame)
                else:
                    self._tell("frame", [frame])

    def _write(self, stream: "ClientConnection") -> None:
        from websockets.exceptions import ConnectionClosed

        with contextlib.suppress(ConnectionClosed):
            while (frame := self.outbox.get()) is not None:
                stream.send(frame)
        stream.close()

    def _tell(self, kind: str, buffers: list[bytes] | None = None, **fields: object) -> None:
        self._send({"type": kind, "channel": self._name, **fields}, buffers)
