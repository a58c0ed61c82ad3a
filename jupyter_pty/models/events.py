"""The activity feed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from jupyter_pty.models.listing import Listing
from jupyter_pty.models.terminals import Source
from jupyter_pty.models.watches import Route

EventKind = Literal["terminal", "command", "input", "watch", "tool", "agent"]


@dataclass(kw_only=True)
class Event:
    """Something that happened in a terminal, or that an agent did."""

    id: int
    kind: EventKind
    action: str
    """Such as `created`, `started`, `finished`, `sent`, `password`, `matched`, or a tool's name."""
    terminal: str | None
    source: Source
    client: str | None
    text: str
    """A command, a line that matched, a hook's message, or how much input was sent."""
    line: int | None
    """Where in the terminal's transcript it happened."""
    time: float
    command_id: int | None = None
    exit_code: int | None = None
    duration: float | None = None
    watch: str | None = None
    """The id of the watch that `matched`, `captured` or `dropped`."""
    label: str | None = None
    """That watch's label."""
    route: Route | None = None
    """Where JupyterLab shows this event."""
    dropped: int = 0
    """Matches since that watch's last event that came too fast to get one."""
    last_line: int | None = None
    """Where a capture ends."""
    capture: str | None = None
    """The captured lines, from the match on; of very many, the first and last."""


@dataclass(kw_only=True)
class Events(Listing[Event]):
    """Events, oldest first."""

    events: list[Event]
    last_id: int
    """The `after_id` from which to go on."""

    def _items(self) -> Sequence[Event]:
        return self.events
