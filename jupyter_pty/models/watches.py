"""Watches, and what the inspector says."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from jupyter_pty.models.listing import Listing

Route = Literal["none", "notification", "viewer", "inspector"]


@dataclass(kw_only=True)
class Watch:
    """A pattern that is matched against lines as they appear."""

    id: str
    label: str
    pattern: str
    regex: bool
    ignore_case: bool
    terminal: str | None
    workspace: str | None
    """With neither this nor `terminal`, it watches all terminals."""
    capture: str | int
    """What is kept after a match: `none`, `command`, `quiet`, or a number of lines."""
    route: Route
    """Where JupyterLab shows a match."""
    enabled: bool
    matches: int
    """The lines that have matched, in the terminals that the caller may read."""
    dropped: int
    """Those of them that came too fast to get an event."""
    estimated: bool
    """A flood of matches was counted by sampling, so both counts are approximate."""
    last_match: float | None


@dataclass(kw_only=True)
class Watches(Listing[Watch]):
    """Watches: those of all terminals and of workspaces, then those of single terminals."""

    watches: list[Watch]

    def _items(self) -> Sequence[Watch]:
        return self.watches


@dataclass(kw_only=True)
class Alert:
    """A watch's matches in one terminal that the user has not read."""

    id: str
    terminal: str
    watch: str
    """The watch's id. It may have been removed since."""
    label: str
    route: Route
    text: str
    """Of the first match, as are `line` and `time`."""
    line: int
    time: float
    count: int
    """The matches so far, the first included."""
    estimated: bool
    """A flood of them was counted by sampling."""


@dataclass(kw_only=True)
class Alerts(Listing[Alert]):
    """Unread alerts, oldest first."""

    alerts: list[Alert]

    def _items(self) -> Sequence[Alert]:
        return self.alerts


@dataclass(kw_only=True)
class Answer:
    """What the inspector's model said."""

    answer: str
    model: str
    cut_off: bool
    """The model stopped before the end, as at its limit of tokens."""


@dataclass(kw_only=True)
class Message:
    """One turn of what the inspector sends."""

    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(kw_only=True)
class Question:
    """All that the inspector would send, and where."""

    endpoint: str | None
    """None while the inspector is off. It holds no key."""
    model: str
    text: str
    """The output that the question is about."""
    messages: list[Message]
