"""A recording as an ipywidget that plays it back."""

import dataclasses
from typing import Any

from traitlets import Bool, Float, Unicode

from jupyter_pty.errors import PtyError
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.notebook.widget import PtyWidget


class ReplayWidget(PtyWidget):
    """Plays a terminal or one command back. The notebook keeps none of the recording.

    Args:
        terminal: Name or id. Default: the command's, or this notebook's.
        command_id: Only this command's output.
    """

    _view = Unicode("replay").tag(sync=True)

    speed = Float(1, min=0.001, max=10_000).tag(sync=True)
    skip_idle = Bool(True, help="Cut each pause to a second.").tag(sync=True)
    autoplay = Bool(False, help="Play at once, and not rest on the last frame.").tag(sync=True)

    def __init__(
        self, terminal: str | None = None, command_id: int | None = None, **traits: Any
    ) -> None:
        client = KernelClient()
        first = client.for_display().read_recording(terminal, command_id=command_id, max_bytes=1)
        self._terminal_id = client.terminal_status(first.terminal).id
        self._command_id, self._title = command_id, first.command or first.terminal
        super().__init__(client, **traits)

    def __repr__(self) -> str:
        return f"Replay of {self._title}"

    def _handle(self, message: dict[str, Any], buffers: list[bytes]) -> None:
        match message:
            case {"type": "read", "request": request, "offset": offset, "max_bytes": most}:
                try:
                    page = self._client.read_recording(
                        self._terminal_id,
                        command_id=self._command_id,
                        offset=offset,
                        max_bytes=most,
                    )
                except PtyError as error:
                    self.send({"type": "refused", "request": request, "message": error.message})
                else:
                    self.send(
                        {"type": "page", "request": request, "page": dataclasses.asdict(page)}
                    )
