"""What the widgets share: the loader, and the code that it asks for where Lab has none."""

from pathlib import Path
from typing import Any

from anywidget import AnyWidget

from jupyter_pty.notebook.kernel import KernelClient

_STATIC = Path(__file__).parent / "static"


class PtyWidget(AnyWidget):
    # anywidget sends and saves this once for each widget, so it is only a loader.
    _esm = _STATIC / "loader.js"

    def __init__(self, client: KernelClient, **traits: Any) -> None:
        self._client = client
        super().__init__(**traits)
        self.on_msg(self._on_message)

    def _on_message(self, _widget: object, message: dict[str, Any], buffers: list[bytes]) -> None:
        if message.get("type") == "bundle":
            self.send({"type": "bundle"}, [(_STATIC / "widgets.js").read_bytes()])
        else:
            self._handle(message, buffers)

    def _handle(self, message: dict[str, Any], buffers: list[bytes]) -> None:
        raise NotImplementedError

    def _update(self, **values: object) -> None:
        """Set read-only traits. An observer of one sees the others already changed."""
        with self.hold_trait_notifications():
            for name, value in values.items():
                self.set_trait(name, value)
