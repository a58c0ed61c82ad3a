"""A shell's output on its way to the recorder, with the echo of our own lines kept out."""

import re

from jupyter_pty.host.pty import Pty
from jupyter_pty.host.recorder import Recorder
from jupyter_pty.host.shell.prompt import Prompt
from jupyter_pty.term.echo import replace_echo

_MOST_HELD = 2**18
# A line editor that starts as we type waits for the answer to these before it reads our line.
_AWAITED_QUERY = re.compile(rb"\x1b\[(?:0?c|6n)")


class Curtain:
    def __init__(self, recorder: Recorder, pty: Pty, prompt: Prompt) -> None:
        self._recorder, self._pty, self._prompt = recorder, pty, prompt
        self._held: bytearray | None = None
        self._typed = ""

    @property
    def is_drawn(self) -> bool:
        return self._held is not None

    def draw(self, line: str) -> None:
        """Hold output back from now on, since the echo of this line is coming."""
        self._held, self._typed = self._held or bytearray(), line

    def lift(self, shown: bytes) -> None:
        """Record what was held, with `shown` in place of the echo."""
        if self._held is not None:
            held, self._held = bytes(self._held), None
            self._recorder.write(replace_echo(held, self._typed, shown))

    def write(self, data: bytes) -> None:
        if self._held is None:
            self._show(data)
            return
        start = max(0, len(self._held) - 3)
        self._held += data
        while query := _AWAITED_QUERY.search(self._held, start):
            self._show(bytes(query[0]))
            del self._held[query.start() : query.end()]
        if len(self._held) > _MOST_HELD:
            self.lift(b"")
            self._held = bytearray()

    def _show(self, data: bytes) -> None:
        if reply := self._recorder.write(data):
            self._prompt.stray_reply = True
            self._pty.reply(reply)
