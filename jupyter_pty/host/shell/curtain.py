"""A shell's output on its way to the recorder, with the echo of our own lines kept out."""

from jupyter_pty.host.pty import Pty
from jupyter_pty.host.recorder import Recorder
from jupyter_pty.host.shell.prompt import Prompt
from jupyter_pty.term.echo import replace_echo

_MOST_HELD = 2**18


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
        if self._held is not None:
            self._held += data
            if len(self._held) > _MOST_HELD:
                self.lift(b"")
                self._held = bytearray()
        elif reply := self._recorder.write(data):
            self._prompt.stray_reply = True
            self._pty.reply(reply)
