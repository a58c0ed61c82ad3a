"""A terminal's screen as output for a client whose emulator we can reach in no other way."""

import contextlib
import json
from typing import NamedTuple

from jupyter_pty.client import AsyncClient
from jupyter_pty.client.streams.opening import open_stream_async
from jupyter_pty.errors import PtyError

_RESET = "\x1bc"
_ALTERNATE_SCREEN = "\x1b[?1049h"


class Size(NamedTuple):
    cols: int
    rows: int


class Picture(NamedTuple):
    text: str
    size: Size
    offset: int
    """Where in the recording it was taken."""

    def painted_in(self, window: Size | None) -> str:
        """A tab that connects again still shows the old screen, so it is reset first."""
        if window is None or window.rows <= self.size.rows or _ALTERNATE_SCREEN in self.text:
            return _RESET + self.text
        # The picture puts the cursor on a row of its own screen, so it must scroll as that did.
        return f"{_RESET}\x1b[1;{self.size.rows}r{self.text}\x1b7\x1b[r\x1b8"


async def take_picture(client: AsyncClient, terminal: str) -> Picture | None:
    """None if the terminal has ended, and so has no screen."""
    stream = await open_stream_async(client, terminal, {"read_only": True})
    with contextlib.closing(stream.transport):
        while True:
            match json.loads(await stream.recv()):
                case {"type": "snapshot", "cols": cols, "rows": rows, "offset": offset}:
                    frame = await stream.recv()
                    text = frame.decode(errors="replace") if isinstance(frame, bytes) else ""
                    return Picture(text, Size(cols, rows), offset)
                case {"type": "status", "terminal": {"state": "exited" | "lost"}} | {"type": "end"}:
                    return None
                case {"type": "error", "code": code, "message": message}:
                    raise PtyError(code, message)
