"""The relay of a terminal whose PTY is the socket of its pumps."""

import json
import selectors
from typing import Protocol

from jupyter_pty.keeper.portable.frames import Frame, Kind
from jupyter_pty.keeper.portable.relay import Relay
from jupyter_pty.keeper.windows.pumps import Pumps


class Controls(Protocol):
    """What the host cannot do by itself, since only a console's creator can."""

    def resize(self, cols: int, rows: int) -> None: ...

    def hang_up(self) -> None: ...


class PumpedRelay(Relay):
    def __init__(self, pumps: Pumps, controls: Controls, selector: selectors.BaseSelector) -> None:
        self._pumps, self._controls, self._is_drained = pumps, controls, False
        pumps.socket.setblocking(False)
        super().__init__(pumps.socket.fileno(), selector)

    def close(self) -> None:
        super().close()
        self._pumps.socket.close()

    def step(self) -> None:
        if self._is_drained and not self.has_ended and self._pumps.exit_code is not None:
            self.end(self._pumps.exit_code)
        super().step()

    def _read(self, size: int) -> bytes:
        data = self._pumps.socket.recv(size)
        self._is_drained = not data
        return data

    def _write(self, data: bytearray) -> int:
        return self._pumps.socket.send(data)

    def _obey(self, frame: Frame) -> None:
        if frame.kind != Kind.ASK:
            super()._obey(frame)
            return
        match json.loads(frame.data):
            case ["resize", cols, rows]:
                self._controls.resize(cols, rows)
            case ["hang_up"]:
                self._controls.hang_up()
