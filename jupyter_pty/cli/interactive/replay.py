"""`replay` on the person's own terminal."""

import math
import time
from collections.abc import Iterator

from jupyter_pty.cli.interactive import tty
from jupyter_pty.client import Client
from jupyter_pty.models import Frame, Recording
from jupyter_pty.system import console

_LONGEST_PAUSE = 1.0
_QUIT, _PAUSE, _NEXT = (b"q", b"\x03", b""), b" ", b"]"
_SPEEDS = {b"+": 2, b"=": 2, b"-": 0.5}


def play(
    client: Client,
    terminal: str | None = None,
    command_id: int | None = None,
    speed: float = 1,
    skip_idle: bool = True,
) -> None:
    first = client.read_recording(terminal, command_id=command_id)
    pace = _Pace(speed, [marker.time for marker in first.markers])
    with tty.raw() as display:
        last = None
        for frame in _frames(client, first, command_id):
            pause = 0 if last is None else max(0, frame.time - last)
            if not pace.wait(min(pause, _LONGEST_PAUSE) if skip_idle else pause, frame.time):
                break
            last = frame.time
            display.show(frame.text.encode())
        display.restore()
        display.fresh_line()


def _frames(client: Client, page: Recording, command_id: int | None) -> Iterator[Frame]:
    """Up to where it ended at the start, or a terminal that replayed itself would never stop."""
    end = page.end
    yield from page.frames
    while page.next_offset is not None and page.next_offset < end:
        page = client.read_recording(page.terminal, command_id=command_id, offset=page.next_offset)
        yield from page.frames


class _Pace:
    def __init__(self, speed: float, checkpoints: list[float]) -> None:
        self._speed, self._checkpoints = speed, checkpoints
        self._is_paused = False
        self._skips_until = -math.inf

    def wait(self, seconds: float, until: float) -> bool:
        """Let this much of the recording pass, up to its time `until`. False to quit."""
        while until > self._skips_until:
            began = time.monotonic()
            timeout = None if self._is_paused else max(0, seconds / self._speed)
            if not console.has_input(timeout):
                break
            seconds -= 0 if self._is_paused else (time.monotonic() - began) * self._speed
            key = console.read(1)
            if key in _QUIT:
                return False
            self._is_paused ^= key == _PAUSE
            self._speed = min(max(self._speed * _SPEEDS.get(key, 1), 2**-10), 2**20)
            if key == _NEXT:
                ahead = (each for each in self._checkpoints if each >= until)
                self._skips_until = min(ahead, default=math.inf)
        return True
