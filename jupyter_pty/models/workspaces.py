"""Groups of terminals that share a profile."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from jupyter_pty.models.listing import Listing
from jupyter_pty.models.output import Outcome
from jupyter_pty.models.terminals import Terminal
from jupyter_pty.steps import Step


@dataclass(kw_only=True)
class Workspace:
    """A named group of terminals, and the profile that they share."""

    name: str
    env: dict[str, str]
    """With secret-looking values masked."""
    cwd: str | None
    shell: str | None
    startup_commands: list[str]
    sandbox: str | None
    members: list[str]
    """The names of its terminals."""


@dataclass(kw_only=True)
class Workspaces(Listing[Workspace]):
    """Workspaces, by name."""

    workspaces: list[Workspace]

    def _items(self) -> Sequence[Workspace]:
        return self.workspaces


@dataclass(kw_only=True)
class Variables:
    """What the text of a `.env` file comes to."""

    env: dict[str, str]
    shown: dict[str, str]
    """The same, with secrets masked."""
    notice: str
    """Whose values were used, and which variables are not set."""


@dataclass(kw_only=True)
class WorkspaceStatus(Workspace):
    """A workspace, with how each of its terminals stands."""

    terminals: list[Terminal]


@dataclass(kw_only=True)
class Refusal:
    """The error that a call would have raised."""

    code: str
    message: str
    steps: list[Step] = field(default_factory=list)


@dataclass(kw_only=True)
class BroadcastResult:
    """One terminal's part in a broadcast. It has an outcome or an error."""

    terminal: str
    outcome: Outcome | None = None
    error: Refusal | None = None


@dataclass(kw_only=True)
class Broadcast(Listing[BroadcastResult]):
    """What one command did in many terminals, in the order in which they were named."""

    results: list[BroadcastResult]

    def _items(self) -> Sequence[BroadcastResult]:
        return self.results


@dataclass(kw_only=True)
class Waited(Broadcast):
    """How several jobs stand after a wait, in the order in which they were named."""

    pending: list[int]
    """The commands that have neither ended nor asked for input: the `command_ids` to wait on."""
    timed_out: bool
