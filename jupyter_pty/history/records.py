"""What history keeps about terminals and commands, besides their output."""

from dataclasses import dataclass, field
from typing import Any

from jupyter_pty.models import AgentAccess, EventKind, Source, TerminalState


@dataclass(kw_only=True)
class TerminalRecord:
    id: str
    name: str
    state: TerminalState
    created: float
    last_activity: float
    cwd: str
    cols: int
    rows: int
    exit_code: int | None = None
    shell: str
    program: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    startup_commands: list[str] = field(default_factory=list)
    agent_access: AgentAccess = "full"
    source: Source = "script"
    client: str | None = None
    stock: str | None = None
    workspace: str | None = None
    sandbox: str | None = None
    private: bool = False
    """Nothing of it may reach the disk."""
    pinned: bool = False
    accepted: bool = True
    inherited_env: dict[str, str | None] = field(default_factory=dict)
    """The creator's variables, with None in place of each secret."""
    secret_digests: list[list[Any]] = field(default_factory=list)
    """Each is a `secrets.values.Digest`, of a secret that its shell has had."""
    resume: dict[str, Any] = field(default_factory=dict)
    """What else the host knows of it. JSON, and opaque to history."""
    process: dict[str, Any] | None = None
    """While it runs: the offset that history has reached in its output, and the state there."""


@dataclass(kw_only=True)
class CommandRecord:
    id: int
    terminal_id: str
    command: str
    source: Source
    client: str | None = None
    request_id: str | None = None
    cwd: str
    started: float
    duration: float | None = None
    exit_code: int | None = None
    end_cwd: str | None = None
    echo_line: int
    """Lines from this one up to `first_line` hold the prompt and the command's echo."""
    first_line: int
    last_line: int | None = None
    unterminated: bool = False
    """The output did not end in a newline."""
    first_byte: int
    """The output's offset in the recording."""
    end_byte: int | None = None


@dataclass(kw_only=True)
class CheckpointRecord:
    id: str
    terminal_id: str
    label: str
    note: str
    line: int
    last_command_id: int
    """Commands with higher ids came after it."""
    created: float
    cwd: str
    screen: str
    env: dict[str, str]
    secrets: list[str]


@dataclass(kw_only=True)
class EventRecord:
    id: int
    terminal_id: str | None
    kind: EventKind
    action: str
    source: Source
    client: str | None
    text: str
    line: int | None
    time: float
    command_id: int | None = None
    exit_code: int | None = None
    duration: float | None = None
