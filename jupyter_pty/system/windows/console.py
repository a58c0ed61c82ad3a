"""The person's console, made to send and to take what a terminal does."""

import codecs
import contextlib
import io
import math
import msvcrt
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

import win32console
import win32event

from jupyter_pty.system.windows.errors import as_os_errors

assert sys.platform == "win32"

_CTRL_C, _LINES, _ECHO, _MOUSE, _KEYS_AS_SEQUENCES = 0x1, 0x2, 0x4, 0x10, 0x200
"""The modes of input."""
_CONTROLS, _SEQUENCES, _LF_KEEPS_COLUMN = 0x1, 0x4, 0x8
"""The modes of output."""
_KEYS_OF_NUL = (ord(" "), ord("2"))
_LOOK_AGAIN = 0.1

_unread = bytearray()
_from_keys = codecs.getincrementaldecoder("utf-16-le")("replace")
_from_output = codecs.getincrementaldecoder("utf-8")("replace")


def prepare_streams() -> None:
    """A pipe or a file would get a code page that lacks most characters, and CR before each LF."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")
    with contextlib.suppress(OSError), as_os_errors():
        _console(1).SetConsoleMode(_console(1).GetConsoleMode() | _CONTROLS | _SEQUENCES)


def is_tty(descriptor: int, /) -> bool:
    """To `os.isatty`, NUL is one too."""
    with contextlib.suppress(OSError), as_os_errors():
        _console(descriptor).GetConsoleMode()
        return True
    return False


def has_keyboard() -> bool:
    return is_tty(0)


@contextlib.contextmanager
def raw() -> Iterator[None]:
    with (
        _in_mode(0, on=_KEYS_AS_SEQUENCES, off=_CTRL_C | _LINES | _ECHO | _MOUSE),
        _in_mode(1, on=_CONTROLS | _SEQUENCES | _LF_KEEPS_COLUMN),
    ):
        yield


@contextlib.contextmanager
def without_echo(hidden: bool) -> Iterator[None]:
    with _in_mode(0, off=_ECHO if hidden else 0):
        yield


def has_input(timeout: float | None) -> bool:
    """Outside `raw`, whether a line has been begun."""
    give_up = time.monotonic() + (math.inf if timeout is None else timeout)
    with as_os_errors():
        console = _console(0)
        while not _unread:
            # A long wait would keep Ctrl-C waiting too.
            wait = max(0, min(give_up - time.monotonic(), _LOOK_AGAIN))
            if win32event.WaitForSingleObject(msvcrt.get_osfhandle(0), int(wait * 1000)) == 0:
                events = console.PeekConsoleInput(256)
                if any(map(_typed, events)):
                    break
                if events:
                    console.ReadConsoleInput(len(events))
            elif time.monotonic() >= give_up:
                return False
    return True


def read(most: int) -> bytes:
    with as_os_errors():
        console = _console(0)
        if (mode := console.GetConsoleMode()) & _LINES:
            with open(0, "rb", buffering=0, closefd=False) as lines:
                line = lines.read(most)
            if not mode & _ECHO:
                print(file=sys.stderr, flush=True)
            return line.replace(b"\r\n", b"\n")
        while not _unread and has_input(None):
            typed = "".join(map(_typed, console.ReadConsoleInput(4096)))
            # A character may come as two halves.
            _unread.extend(_from_keys.decode(typed.encode("utf-16-le", "surrogatepass")).encode())
    keys = bytes(_unread[:most])
    del _unread[:most]
    return keys


def write(data: bytes) -> None:
    text = _from_output.decode(data).encode()
    # Python's own file for a console converts whole characters, and no line ends.
    with open(1, "wb", closefd=False) as console:
        console.write(text)


@contextlib.contextmanager
def watching(on_keys: Callable[[bytes], None], on_resize: Callable[[], None]) -> Iterator[None]:
    import asyncio

    def watch(size: os.terminal_size) -> None:
        try:
            while not is_over.is_set():
                if has_input(_LOOK_AGAIN):
                    loop.call_soon_threadsafe(on_keys, read(2**16))
                if size != (size := os.get_terminal_size(1)):
                    loop.call_soon_threadsafe(on_resize)
        except OSError:
            loop.call_soon_threadsafe(on_keys, b"")

    loop, is_over = asyncio.get_running_loop(), threading.Event()
    watcher = threading.Thread(target=watch, args=[os.get_terminal_size(1)], daemon=True)
    watcher.start()
    # Some consoles make a signal of Ctrl-C in any mode, and all do of Ctrl-Break, which leaves.
    keys: dict[int, bytes] = {signal.SIGINT: b"\x03", signal.SIGBREAK: b""}
    earlier = {
        number: signal.signal(number, lambda got, _: loop.call_soon_threadsafe(on_keys, keys[got]))
        for number in keys
    }
    try:
        yield
    finally:
        is_over.set()
        watcher.join(1)
        for number, handler in earlier.items():
            signal.signal(number, handler)


def _console(descriptor: int) -> Any:
    return win32console.PyConsoleScreenBufferType(msvcrt.get_osfhandle(descriptor))


@contextlib.contextmanager
def _in_mode(descriptor: int, *, on: int = 0, off: int = 0) -> Iterator[None]:
    with as_os_errors():
        console = _console(descriptor)
        saved = console.GetConsoleMode()
        console.SetConsoleMode(saved & ~off | on)
    try:
        yield
    finally:
        with contextlib.suppress(OSError), as_os_errors():  # The window may have been closed.
            console.SetConsoleMode(saved)


def _typed(event: Any) -> str:
    """Nothing for a release, a key such as Shift, or a change of focus."""
    if event.EventType != win32console.KEY_EVENT or not event.KeyDown:
        return ""
    if event.Char in ("", "\0"):
        return "\0" if event.VirtualKeyCode in _KEYS_OF_NUL else ""
    return str(event.Char * max(1, event.RepeatCount))
