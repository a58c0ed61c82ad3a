"""The person's tty."""

import contextlib
import os
import select
import signal
import sys
import termios
import tty
from collections.abc import Callable, Iterator

assert sys.platform != "win32"

is_tty = os.isatty


def prepare_streams() -> None:
    """They follow the locale, as they should."""


def has_keyboard() -> bool:
    """A background job that tried to read would be stopped."""
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return os.isatty(0)  # A tty that is not our controlling one has no background.


@contextlib.contextmanager
def raw() -> Iterator[None]:
    with _keeping_settings():
        tty.setraw(0, termios.TCSADRAIN)
        yield


@contextlib.contextmanager
def without_echo(hidden: bool) -> Iterator[None]:
    with _keeping_settings():
        if hidden:
            settings = termios.tcgetattr(0)
            settings[tty.LFLAG] = settings[tty.LFLAG] & ~termios.ECHO | termios.ECHONL
            termios.tcsetattr(0, termios.TCSADRAIN, settings)
        yield


def has_input(timeout: float | None) -> bool:
    return bool(select.select([0], [], [], timeout)[0])


def read(most: int) -> bytes:
    return os.read(0, most)


def write(data: bytes) -> None:
    while data:
        try:
            data = data[os.write(1, data) :]
        except BlockingIOError:  # Another program has left the tty non-blocking.
            select.select([], [1], [])


@contextlib.contextmanager
def watching(on_keys: Callable[[bytes], None], on_resize: Callable[[], None]) -> Iterator[None]:
    import asyncio

    def take_keys() -> None:
        try:
            keys = read(2**16)
        except BlockingIOError:
            return
        except OSError:
            keys = b""
        on_keys(keys)

    loop = asyncio.get_running_loop()
    loop.add_reader(0, take_keys)
    loop.add_signal_handler(signal.SIGWINCH, on_resize)
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(number, on_keys, b"")
    try:
        yield
    finally:
        loop.remove_reader(0)


@contextlib.contextmanager
def _keeping_settings() -> Iterator[None]:
    saved = termios.tcgetattr(0)
    try:
        yield
    finally:
        with contextlib.suppress(termios.error):  # The terminal may have hung up.
            termios.tcsetattr(0, termios.TCSADRAIN, saved)
