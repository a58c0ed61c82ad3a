"""Typing through Jupyter's websocket: at rest, beside a flood or a search, and Ctrl-C."""

import functools
import json
import multiprocessing
import statistics
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from websockets.sync.client import ClientConnection, connect

from benchmarks import inputs
from benchmarks.figures import Figure, Setting, in_turns, p99, timed
from benchmarks.rigs import Host, Jupyter, own_hosts, own_jupyter, stopped_host

_BETWEEN_KEYS = 0.005
_KEYS = 100
_LOADS = {"text": inputs.text, "progress bars": inputs.progress_bars, "htop": inputs.full_screen}


class Keyboard:
    """Types at a bash prompt: a letter and its erasure, in turns."""

    def __init__(self, socket: ClientConnection, *, stock: bool) -> None:
        self._socket, self._stock = socket, stock
        self._erases = False
        self._received = 0

    def send(self, keys: str) -> None:
        self._socket.send(json.dumps(["stdin", keys]) if self._stock else keys.encode())

    def receive(self) -> bytes:
        message = self._socket.recv(timeout=60)
        if self._stock:
            kind, *content = json.loads(message)
            return content[0].encode() if kind == "stdout" else b""
        if isinstance(message, str):
            return b""
        self._received += len(message)
        if len(message) > 100:
            self._socket.send(json.dumps({"type": "ack", "bytes": self._received}))
        return message

    def expect(self, text: bytes) -> None:
        seen = b""
        while text not in seen:
            seen = seen[-len(text) :] + self.receive()

    def settle(self) -> None:
        self.send("PS1='ready'$((6 * 7))\r")
        self.expect(b"ready42")

    def echo_time(self) -> float:
        time.sleep(_BETWEEN_KEYS)
        key, echo = ("\x7f", b"\b") if self._erases else ("x", b"x")
        self._erases = not self._erases
        return timed(lambda: (self.send(key), self.expect(echo)))

    def interrupt_time(self) -> float:
        """From Ctrl-C, half a second into `yes`, until the prompt is back."""
        self.send("\x15yes\r")
        self.expect(b"y\r\ny\r\n")
        until = time.monotonic() + 0.5
        while time.monotonic() < until:
            self.receive()
        return timed(lambda: (self.send("\x03"), self.expect(b"ready42")))


def measure(setting: Setting) -> Iterator[Figure]:
    with own_hosts(setting) as hosts, ExitStack() as stack:
        ours = {engine: stack.enter_context(_ours(host)) for engine, host in hosts.items()}
        with _stock(setting) as stock:
            trials = {name: keys.echo_time for name, keys in (ours | {"stock": stock}).items()}
            times = in_turns(trials, setting.runs * _KEYS)
        peer = times.pop("stock")
        yield Figure("Keystroke echo: median", "ms", times, "stock Jupyter", peer, 1)

        def worst_beside(work: Callable[[Host], None]) -> dict[str, float]:
            worst = {}
            for engine, host in hosts.items():
                with _meanwhile(functools.partial(work, host)):
                    worst[engine] = p99(ours[engine].echo_time() for _ in range(3 * _KEYS))
                host.client.restart_terminal("flood")
            return worst

        for host in hosts.values():
            host.open("flood")
        for name, source in _LOADS.items():
            inputs.write(path := setting.folder / source.__name__, source, 5_000_000)
            flood = functools.partial(_flood, f"while cat {path}; do :; done")
            yield Figure(f"Keystroke echo: p99 beside {name}", "ms", worst_beside(flood), most=0.03)
        yield Figure("Keystroke echo: p99 beside a search", "ms", worst_beside(_scan), most=0.03)
        times = {
            engine: statistics.median(keys.interrupt_time() for _ in range(2 * setting.runs))
            for engine, keys in ours.items()
        }
        yield Figure("Ctrl-C stops yes: websocket", "ms", times, most=0.1)


def _flood(command: str, host: Host) -> None:
    host.client.run_command(command, "flood")


def _scan(host: Host) -> None:
    """With no literal, it has to read all that the floods have left."""
    while True:
        host.client.search_output(r"^\w\d\w\d\w\d\w\d$", regex=True)


@contextmanager
def _meanwhile(work: Callable[[], None]) -> Iterator[None]:
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    try:
        time.sleep(0.2)
        yield
    finally:
        process.terminate()
        process.join()


@contextmanager
def _ours(host: Host) -> Iterator[Keyboard]:
    host.open("keys")
    with own_jupyter(host) as server:
        route = "pty/api/terminals/keys/stream?ack=true&source=person"
        with _socket(server, route) as socket:
            keyboard = Keyboard(socket, stock=False)
            keyboard.settle()
            yield keyboard


@contextmanager
def _stock(setting: Setting) -> Iterator[Keyboard]:
    with stopped_host(setting, "") as home, own_jupyter(home, extended=False) as server:
        url = f"http://{server.address}/api/terminals?token={server.token}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, b"") as reply:
            name = json.load(reply)["name"]
        with _socket(server, f"terminals/websocket/{name}") as socket:
            keyboard = Keyboard(socket, stock=True)
            keyboard.settle()
            yield keyboard


def _socket(server: Jupyter, route: str) -> Any:
    headers = {"Authorization": f"token {server.token}"}
    url = f"ws://{server.address}/{route}"
    return connect(url, additional_headers=headers, proxy=None, max_size=None, compression=None)
