"""Passing a person's keys and window size to a stream, until its output ends or they leave."""

import asyncio
import contextlib
import math
import re
from collections.abc import Callable, Coroutine
from typing import Any

from jupyter_pty.cli.interactive import tty
from jupyter_pty.client.conditions import ConditionNews, is_out_of_reach, keys_refused
from jupyter_pty.client.streams.opening import Options
from jupyter_pty.client.streams.reconnecting import Message, ReconnectingStream
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.spelling import as_subcommand
from jupyter_pty.system import console
from jupyter_pty.term.keys import encode_keys

_LAST_KEYS = 1
"""Seconds for which the keys typed just before the detach key may take to be sent."""


def detach_pattern(key: str) -> re.Pattern[bytes]:
    sent = encode_keys([key], application_cursor=False)
    if sent.decode().isprintable():
        raise PtyError("invalid", f"{key!r} is needed for typing. Detach with a key such as C-q.")
    forms = [re.escape(sent)]
    if len(sent) == 1 and sent[0] < 32:
        # Vim, for one, asks the terminal to spell out the keys that are pressed with Ctrl.
        code = ord(chr(sent[0] + 64).lower())
        forms.append(rb"\x1b\[(?:27;5;%d~|%d;5u)" % (code, code))
    return re.compile(b"|".join(forms))


class Relay:
    def __init__(
        self,
        stream: ReconnectingStream,
        display: tty.Display,
        detach: re.Pattern[bytes],
        *,
        read_only: bool = False,
    ) -> None:
        self.stream, self.display = stream, display
        self._detach, self._read_only = detach, read_only
        self._to_send: asyncio.Queue[bytes | None] = asyncio.Queue()
        """Keys, or None for a new size."""
        self._left = asyncio.Event()
        self.pressed_ctrl_c = False
        self._news, self._has_refused = ConditionNews(as_subcommand), False
        self.is_back = False
        """The last status ended a time in which the terminal was cut off or queued."""

    async def run(
        self,
        options: Options,
        show: Callable[["Relay"], Coroutine[Any, Any, None]],
        timeout: float | None = None,
    ) -> bool:
        """Whether `show` came to its end before the person left or the time ran out."""
        await self.stream.open(options)
        self._to_send.put_nowait(None)
        showing, left = asyncio.create_task(show(self)), asyncio.create_task(self._left.wait())
        sending = asyncio.create_task(self._send_all())
        try:
            with console.watching(self._take_keys, lambda: self._to_send.put_nowait(None)):
                await asyncio.wait([showing, left], timeout=timeout, return_when="FIRST_COMPLETED")
            if showing.done():
                showing.result()
                return True
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._to_send.join(), _LAST_KEYS)
            return False
        finally:
            for task in (showing, left, sending):
                task.cancel()
            await asyncio.wait([showing, left, sending])
            await self.stream.close()

    async def receive(self) -> Message | None:
        await asyncio.sleep(0)  # In a flood nothing else would wait, and keys would get no turn.
        match message := await self.stream.receive():
            case {"type": "status"}:
                self.tell_condition()
            case {"type": "error", "code": "unavailable"}:
                if not self._has_refused:
                    self.display.notice(keys_refused(self.stream.terminal))
                self._has_refused = True
                self.display.ring()
        return message

    def tell_condition(self, *, anew: bool = False) -> None:
        if anew:
            self._news = ConditionNews(as_subcommand)
        news = self._news.of(self.stream.terminal)
        self.is_back = bool(news) and not is_out_of_reach(self.stream.terminal)
        if news:
            self._has_refused = False
            self.display.notice(news)

    async def reopen(self, options: Options) -> None:
        """For as long as it takes, since the person can leave when they like."""
        await self.stream.reopen(options, patience=math.inf)
        self._to_send.put_nowait(None)

    def _take_keys(self, data: bytes) -> None:
        if self._left.is_set():
            return
        keys, *after_detach = self._detach.split(data, 1)
        self.pressed_ctrl_c |= b"\x03" in keys
        self._to_send.put_nowait(keys)
        if after_detach or not data or (self._read_only and self.pressed_ctrl_c):
            self._left.set()

    async def _send_all(self) -> None:
        while True:
            keys = await self._to_send.get()
            if not self._read_only:
                await (self._claim_size() if keys is None else self.stream.send(keys))
            self._to_send.task_done()

    async def _claim_size(self) -> None:
        cols, rows = tty.size()
        await self.stream.tell(type="resize", cols=cols, rows=rows, claim=True)
