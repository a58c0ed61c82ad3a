"""A program's pipes as one socket, since Windows can wait for several sockets but not for pipes.

A login has two pairs of pipes. Its console is where ssh asks its questions, but would redraw and
spoil the far side's bytes, so those pass through its stdin and stdout. The far side speaks only
after the last question, and so the first byte on stdout moves the socket from one to the other.
"""

import contextlib
import os
import socket
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

_CHUNK = 2**16
_SILENCE = 3.0


class Pipes(NamedTuple):
    """Descriptors."""

    input: int
    output: int


class Pumps:
    def __init__(
        self, pair: tuple[socket.socket, socket.socket], pipes: list[Pipes], wait: Callable[[], int]
    ) -> None:
        """`wait` blocks until it has the exit code, and sees to it that the outputs end."""
        self.socket, self._inner = pair
        """Its end of file comes after the last output, once `exit_code` is set."""
        self.exit_code: int | None = None
        self._pipes, self._current, self._sending = pipes, 0, threading.Lock()
        self._sent_at = 0.0
        _start(self._run, wait)

    def _run(self, wait: Callable[[], int]) -> None:
        writer = _start(self._pass_input)
        readers = [_start(self._pass_output, index) for index in range(len(self._pipes))]
        exit_code = wait()
        for reader in readers:
            self._await_last_output(reader)
        self.exit_code = exit_code
        with self._inner, contextlib.suppress(OSError):
            self._inner.shutdown(socket.SHUT_WR)
            writer.join()

    def _await_last_output(self, reader: threading.Thread) -> None:
        """A process that has inherited a pipe may hold it open for ever."""
        while reader.is_alive():
            began = time.monotonic()
            reader.join(_SILENCE)
            with self._sending:
                if self._sent_at < began:
                    return

    def _pass_output(self, index: int) -> None:
        """It reads on when no one listens, since a console does not close until it is drained."""
        output = self._pipes[index].output
        with contextlib.suppress(OSError):
            while data := os.read(output, _CHUNK):
                with self._sending, contextlib.suppress(OSError):
                    self._current = max(self._current, index)
                    if self._current == index:
                        self._inner.sendall(data)
                        self._sent_at = time.monotonic()
        os.close(output)

    def _pass_input(self) -> None:
        with contextlib.suppress(OSError):
            while data := self._inner.recv(_CHUNK):
                with contextlib.suppress(OSError):
                    while data:
                        data = data[os.write(self._pipes[self._current].input, data) :]
        for pipes in self._pipes:
            os.close(pipes.input)


def _start(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread
