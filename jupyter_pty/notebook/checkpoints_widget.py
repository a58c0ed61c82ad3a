"""A terminal's checkpoints as a timeline."""

import contextlib
import dataclasses
from typing import Any

from IPython.core.getipython import get_ipython
from traitlets import Dict, List, Unicode, observe

from jupyter_pty.client.saved import as_html
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Checkpoint, Restored
from jupyter_pty.notebook.kernel import KernelClient
from jupyter_pty.notebook.widget import PtyWidget

_LISTED = ("id", "label", "note", "created", "cwd", "line")


class CheckpointsWidget(PtyWidget):
    """Pick a checkpoint to see its screen and what changed before it, or to restore it.

    The list is read again after each cell.

    Args:
        terminal: Name or id. Default: this notebook's.
    """

    _view = Unicode("checkpoints").tag(sync=True)

    selected = Unicode(None, allow_none=True, help="A checkpoint's id.").tag(sync=True)

    terminal = Unicode(read_only=True, help="Its name.").tag(sync=True)
    checkpoints: "List[dict[str, Any]]" = List(read_only=True).tag(sync=True)
    detail = Dict(default_value=None, allow_none=True, read_only=True).tag(sync=True)
    notice = Unicode(read_only=True, help="How the last restore went.").tag(sync=True)

    def __init__(self, terminal: str | None = None, **traits: Any) -> None:
        client = KernelClient().for_display()  # A notebook may save its widgets' state.
        found = client.prepare(None) if terminal is None else client.terminal_status(terminal)
        self._terminal_id = found.id
        self._known = client.list_checkpoints(found.id).checkpoints
        super().__init__(client, **traits)
        self.refresh()
        if shell := get_ipython():
            shell.events.register("post_run_cell", self._after_cell)

    def __repr__(self) -> str:
        labels = ", ".join(each.label for each in self._known) or "none"
        return f"Checkpoints of {self.terminal}: {labels}"

    def refresh(self) -> None:
        """Read the checkpoints again. If none of them is selected, the latest is."""
        name = self._client.terminal_status(self._terminal_id).name
        self._known = self._client.list_checkpoints(self._terminal_id).checkpoints
        listed = [{field: getattr(each, field) for field in _LISTED} for each in self._known]
        if (name, listed) == (self.terminal, self.checkpoints):
            return
        self._update(terminal=name, checkpoints=listed)
        if any(each.id == self.selected for each in self._known):
            self._show_selected()  # The one before it may have gone.
        else:
            self.selected = self._known[-1].id if self._known else None

    def restore(self, checkpoint: str | None = None) -> Restored:
        """Open a new terminal from a checkpoint, by label or id. Default: the selected one."""
        wanted = checkpoint or self.selected
        if wanted is None:
            raise PtyError("invalid", "No checkpoint is selected. Name one.")
        restored = self._client.restore_checkpoint(wanted, self._terminal_id)
        opened = f"Opened {restored.name} in {restored.cwd}: `%pty open {restored.name}` shows it."
        self._update(notice=f"{opened} {restored.notice}")
        return restored

    def close(self) -> None:
        if shell := get_ipython():
            with contextlib.suppress(ValueError):
                shell.events.unregister("post_run_cell", self._after_cell)
        super().close()

    def _after_cell(self, _result: object) -> None:
        if self._client.may_poll():
            self._handle({"type": "refresh"}, [])

    def _handle(self, message: dict[str, Any], buffers: list[bytes]) -> None:
        try:
            match message:
                case {"type": "restore", "checkpoint": str(checkpoint)}:
                    self.restore(checkpoint)
                case {"type": "refresh"}:
                    self.refresh()
        except PtyError as error:
            self._update(notice=error.message)

    @observe("selected")
    def _show_selected(self, _change: object = None) -> None:
        detail = None
        for previous, checkpoint in zip([None, *self._known], self._known, strict=False):
            if checkpoint.id == self.selected:
                try:
                    detail = self._describe(checkpoint, previous)
                except PtyError as error:
                    self._update(notice=error.message)
        self._update(detail=detail)

    def _describe(self, checkpoint: Checkpoint, previous: Checkpoint | None) -> dict[str, Any]:
        start = previous or checkpoint
        diff = self._client.diff_checkpoints(start.id, checkpoint.id, terminal=self._terminal_id)
        return {
            "checkpoint": checkpoint.id,
            "screen_html": as_html(checkpoint.screen.rstrip("\n")),
            "cwd": checkpoint.cwd,
            "since": previous and previous.label,
            "commands": [
                {"command": each.command, "exit_code": each.exit_code} for each in diff.commands
            ],
            "cwd_change": diff.cwd and dataclasses.asdict(diff.cwd),
            "env": {name: dataclasses.asdict(change) for name, change in diff.env.items()},
            "secrets": checkpoint.secrets,
        }
