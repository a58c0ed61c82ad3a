"""Places where terminals run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from jupyter_pty.models.listing import Listing

SandboxKind = Literal["bubblewrap", "ssh", "command"]


@dataclass(kw_only=True)
class Sandbox:
    """A named place where terminals run. Only the fields of its kind are set."""

    id: str
    """It differs from that of a removed sandbox of the same name."""
    name: str
    kind: SandboxKind
    writable: list[str]
    readable: list[str]
    network: bool
    host: str | None
    options: list[str]
    argv: list[str]
    members: list[str]
    """The names of its terminals."""


@dataclass(kw_only=True)
class Sandboxes(Listing[Sandbox]):
    """Sandboxes, by name."""

    sandboxes: list[Sandbox]

    def _items(self) -> Sequence[Sandbox]:
        return self.sandboxes
