"""A live terminal as an ipywidget."""

from typing import Any

from traitlets import Bool, Enum, Int, Unicode, observe, validate

from jupyter_pty.models import Terminal
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.notebook.relay import Relay
from jupyter_pty.notebook.status_watch import watch_for
from jupyter_pty.notebook.widget import PtyWidget


class TerminalWidget(PtyWidget):
    """A terminal to watch and type in, which fits in a box or a tab like any other widget.

    The read-only traits follow the terminal. Their observers are called from another thread.

    Args:
        terminal: Name or id; created if need be. Default: this notebook's.
    """

    _view = Unicode("terminal").tag(sync=True)

    terminal = Unicode(help="Its id. Assign a name or an id to show another.").tag(sync=True)
    rows = Int(24, min=1, max=1000, help="The height.").tag(sync=True)
    read_only = Bool(False, help="Take no keys.").tag(sync=True)
    transport = Enum(["auto", "websocket", "comm"], "auto").tag(sync=True)

    name = Unicode(read_only=True).tag(sync=True)
    state = Unicode(read_only=True, help="running, exited, lost or deleted.").tag(sync=True)
    busy = Bool(read_only=True, help="A command is running.").tag(sync=True)
    exit_code = Int(None, allow_none=True, read_only=True, help="Of the shell.").tag(sync=True)
    last_exit_code = Int(None, allow_none=True, read_only=True).tag(sync=True)
    cwd = Unicode(read_only=True).tag(sync=True)
    connected = Bool(True, read_only=True, help="False while it is cut off.").tag(sync=True)
    condition = Unicode(None, allow_none=True, read_only=True, help="As in its status.").tag(
        sync=True
    )

    def __init__(self, terminal: str | None = None, **traits: Any) -> None:
        client = KernelClient()
        self._relay, self._watch = Relay(client, self.send), watch_for(client)
        super().__init__(client, terminal=client.prepare(terminal).id, **traits)

    def __repr__(self) -> str:
        return f"TerminalWidget({self.name!r})"

    def refresh(self) -> None:
        """Bring the traits up to date now, and not within the next moment."""
        self._on_status(self.terminal, self._client.find(self.terminal))

    def close(self) -> None:
        """Remove the widget. The terminal runs on."""
        self._watch.remove(self._on_status)
        self._relay.close_all()
        super().close()

    @validate("terminal")
    def _as_id(self, proposal: Any) -> str:
        return self._client.prepare(proposal.value).id

    @observe("terminal")
    def _follow(self, change: Any) -> None:
        self._watch.add(self._on_status, change.new)
        self.refresh()

    def _on_status(self, terminal_id: str, status: Terminal | None) -> None:
        if terminal_id != self.terminal:
            return
        if status is None:
            self._watch.remove(self._on_status)
            self._update(state="deleted", busy=False)
            return
        followed = (
            "name",
            "state",
            "busy",
            "exit_code",
            "last_exit_code",
            "cwd",
            "connected",
            "condition",
        )
        self._update(**{name: getattr(status, name) for name in followed})

    def _handle(self, message: dict[str, Any], buffers: list[bytes]) -> None:
        match message:
            case {"type": "open", "channel": channel}:
                query = dict(message.get("query") or {})
                if self.read_only:
                    query["read_only"] = True
                self._relay.open(channel, self.terminal, query)
            case {"type": "send", "channel": channel, "text": str(text)}:
                self._relay.forward(channel, text)
            case {"type": "send", "channel": channel} if buffers:
                self._relay.forward(channel, bytes(buffers[0]))
            case {"type": "close", "channel": channel}:
                self._relay.close(channel)
