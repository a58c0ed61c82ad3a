"""Checkpoints, and what lies between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from jupyter_pty.models.listing import Listing
from jupyter_pty.models.terminals import Command, Terminal


@dataclass(kw_only=True)
class Checkpoint:
    """A named moment in a terminal's life."""

    id: str
    terminal: str
    label: str
    note: str
    line: int
    """The last line printed before it: a `since` for reading."""
    created: float
    cwd: str
    screen: str
    """The screen's rows, with colours as ANSI sequences."""
    env: dict[str, str]
    """The exported variables."""
    secrets: list[str]
    """The names of the secret-looking variables that `env` leaves out."""


@dataclass(kw_only=True)
class Checkpoints(Listing[Checkpoint]):
    """Checkpoints, oldest first."""

    checkpoints: list[Checkpoint]

    def _items(self) -> Sequence[Checkpoint]:
        return self.checkpoints


@dataclass(kw_only=True)
class Change:
    """A value at two moments; None where it was not set."""

    before: str | None
    after: str | None


@dataclass(kw_only=True)
class Diff:
    """What happened in a terminal between two moments."""

    terminal: str
    start: str
    end: str | None
    """A checkpoint's label, or None for now."""
    commands: list[Command]
    """Oldest first."""
    cwd: Change | None
    """None if the folder stayed the same."""
    env: dict[str, Change]
    first_line: int
    last_line: int


@dataclass(kw_only=True)
class Restored(Terminal):
    """A new terminal, opened from a checkpoint or copied from another."""

    notice: str
    """What was not restored."""
