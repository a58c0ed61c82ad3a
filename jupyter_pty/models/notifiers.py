"""Where a person is told that a job needs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from jupyter_pty.models.listing import Listing

NotificationKind = Literal["failed", "finished", "waiting", "stalled", "watch", "disconnected"]


@dataclass(kw_only=True)
class Notifier:
    """A place to which notifications go. Its address is never shown."""

    name: str
    service: str
    """Such as `Slack`, `ntfy`, or `JSON` for a plain webhook."""
    on: list[NotificationKind]
    min_duration: float
    unsent: int = 0
    """Jobs whose message is being held, or will be tried again."""
    last_sent: float | None = None
    """Since the host started."""
    problem: str | None = None
    """Why the last try failed."""


@dataclass(kw_only=True)
class Notifiers(Listing[Notifier]):
    """Notifiers, oldest first."""

    notifiers: list[Notifier]

    def _items(self) -> Sequence[Notifier]:
        return self.notifiers
