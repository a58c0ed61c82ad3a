"""Terminals and their commands."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from jupyter_pty.models.listing import Listing
from jupyter_pty.steps import Step

Source = Literal["person", "agent", "notebook", "script"]
TerminalState = Literal["running", "exited", "lost"]
AgentAccess = Literal["full", "read", "none"]


@dataclass(kw_only=True)
class NestedShell:
    """A shell that was opened from a terminal's own, as by ssh or sudo, and takes commands."""

    shell: str
    login: str
    """Its `user@machine`."""
    command_id: int
    """The command that opened it."""
    handed_over: bool
    """Everyone may run commands in it, and not only whoever opened it."""


@dataclass(kw_only=True)
class Terminal:
    """A terminal, live or ended."""

    id: str
    name: str
    state: TerminalState
    busy: bool
    command: str | None
    """What is running now."""
    command_id: int | None
    """The running command, or else the last one."""
    last_exit_code: int | None
    """Of the last command that ended."""
    pid: int | None
    cwd: str
    cols: int
    rows: int
    exit_code: int | None
    """Of the shell or program, once it has ended; minus the signal if it was killed."""
    lines: int
    bytes: int
    estimated_tokens: int
    viewers: int
    created: float
    last_activity: float
    shell: str
    program: str | None
    env: dict[str, str]
    """The profile's variables, with secret-looking values masked."""
    startup_commands: list[str]
    agent_access: AgentAccess
    """What agents may do with it: everything, only read, or not even see it."""
    source: Source
    """Who last created it, ran a command in it or typed into it."""
    client: str | None
    """That agent's client or notebook."""
    stock: str | None
    """Set if a Jupyter server made it as one of its own terminals: that server's key for it."""
    workspace: str | None = None
    sandbox: str | None = None
    pending: bool = False
    """A change of its profile waits for the next free prompt."""
    record: bool = True
    """False for a private terminal, of which nothing reaches the disk."""
    pinned: bool = False
    """Its history is never pruned."""
    accepted: bool = True
    """False for an import until `accept_import`: it and its checkpoints can start nothing."""
    durable: bool = True
    """Its jobs outlive a lost connection."""
    connected: bool = True
    """False while it is cut off from its sandbox. Its jobs run on, and it takes no input."""
    disconnected_since: float | None = None
    needs_login: bool = False
    """It reconnects only once a person has logged in, by `reconnect_sandbox`."""
    queued: str | None = None
    """Slurm's reason, while its job is pending."""
    condition: str | None = None
    """In words: that it is cut off, pending or not durable, or what has ended it."""
    steps: list[Step] = field(default_factory=list)
    """What to do about that, or about an import."""
    shortfall: str | None = None
    """The niceness, limits or CPUs of its creator's that it could not be given, and the remedy."""
    nested: NestedShell | None = None
    """The nested shell that it is in."""
    background: list[str] = field(default_factory=list)
    """In a listing or a status: the commands that have left something running, as with `&`."""


@dataclass(kw_only=True)
class Terminals(Listing[Terminal]):
    """Terminals, oldest first."""

    terminals: list[Terminal]

    def _items(self) -> Sequence[Terminal]:
        return self.terminals


@dataclass(kw_only=True)
class Command:
    """A command that was typed or sent."""

    id: int
    terminal: str
    command: str
    source: Source
    client: str | None
    """The name of the agent's client or of the notebook."""
    cwd: str
    started: float
    duration: float | None
    """None while it runs."""
    exit_code: int | None
    first_line: int
    last_line: int | None
    """None while it runs; less than `first_line` if it printed nothing."""
    login: str | None = None
    """The `user@machine` of the nested shell that ran it. None for the terminal's own."""


@dataclass(kw_only=True)
class Commands(Listing[Command]):
    """Commands, newest first."""

    commands: list[Command]

    def _items(self) -> Sequence[Command]:
        return self.commands


@dataclass(kw_only=True)
class Deleted:
    """A terminal and its history were erased."""

    terminal: str
