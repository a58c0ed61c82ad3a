"""What history keeps about terminals and commands, besides their output."""

import time
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

from jupyter_pty.models import AgentAccess, EventKind, Source, TerminalState


class Notice(TypedDict):
    text: str
    owed: list[list[str | None]]
    """The source and client of each caller that it is for."""


class Visit(TypedDict):
    """A caller takes itself to be in a nested shell."""

    caller: list[str | None] | None
    """Its source and client. None for whoever first uses one that was handed over."""
    shell: int
    """The command that opened it."""
    first_command: int | None


@dataclass(kw_only=True)
class Bookmark:
    """Where one agent stands in a terminal."""

    command: int | None = None
    """The one that it means when it names none: the last that it sent, typed into or waited for."""
    was_sent: bool = False
    """That came from its `run_command`, and so it does not type its commands at the prompt."""
    told: Literal["running", "ready", "asking", "ended"] | None = None
    """How that stood in its last reply. `ready` is a server that has printed what was awaited."""
    has_asked: bool = False
    line: int = 0
    """It has been given the output up to here."""
    unsearched: list[int] = field(default_factory=list)
    """The first and last of the lines before that in which a pattern still counts."""
    was_glance: bool = False
    """Its last call only launched a command or typed, so a pattern counts from there."""
    heard: int = 0
    """The latest command of someone else's of which it knows."""
    folder: int | None = None
    """A checksum of the one that it takes the shell to be in."""
    access: AgentAccess | None = None
    jobs: list[int] = field(default_factory=list)
    """Its commands that have left something running."""
    last_stray: int = 0
    screen: int | None = None
    """A checksum of the one that its last reply held."""

    # What it has yet to be told.
    missed: list[int] = field(default_factory=list)
    """An earlier command whose end it has not seen, and its `line` then."""
    others: int = 0
    last_other: int | None = None
    """Of that many commands of others."""
    typist: str | None = None
    has_moved: bool = False
    strays: list[list[int]] = field(default_factory=list)
    """Output of background jobs: the first and last line, and the length of the prompt before."""

    @property
    def believes_it_runs(self) -> bool:
        return self.told not in (None, "ended")


class JobNote(TypedDict, total=False):
    """What is known of a command that was a job, besides its record."""

    variables: dict[str, str]
    stalled_after: float
    peak_memory: int
    ended_by: str
    told: list[str | int]
    """The last change that listeners have heard of, and the recording's length then."""


class HeldImport(TypedDict):
    """What of an import waits for the user to accept it."""

    workspace: dict[str, Any] | None
    remarks: list[str]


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
    own: list[str] = field(default_factory=list)
    """Which of `cwd` and `shell` it was given itself. Those win over its workspace's."""
    default_shell: str | None = None
    path_first: str | None = None
    unset: list[str] = field(default_factory=list)
    """In a sandbox, the inherited variables that its shell is not to have."""
    arrival: dict[str, str] = field(default_factory=dict)
    """In a sandbox, PWD, PATH and HOME before the profile."""
    process_settings: dict[str, Any] | None = None
    """Its creator's `ProcessSettings`."""
    cause: str = ""
    """What ended it, where the exit code does not tell."""
    shortfall: str | None = None
    """Which of those it could not be given."""
    owner: list[float] | None = None
    """The id and start time of a process with which it ends."""
    by_tool: bool = False
    """No person asked for it by name, so it may be closed to make room."""
    own_size: list[int] | None = None
    """The size to go back to, while a viewer's is in force."""
    why_ended: str | None = None
    notice: Notice | None = None
    told: dict[str, dict[str, int | None]] = field(default_factory=dict)
    """By subject and caller: the command whose outcome told it that about this shell."""
    visits: list[Visit] = field(default_factory=list)
    bookmarks: dict[str, Bookmark] = field(default_factory=dict)
    """By the agent's name."""
    jobs: dict[str, JobNote] = field(default_factory=dict)
    """Its latest, by the command's id."""
    held_import: HeldImport | None = None
    watches: dict[str, Any] = field(default_factory=dict)
    """Its own watches, and how far all have got in it."""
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
    login: str | None = None
    """In a nested shell, its `user@machine`."""
    cwd: str
    started: float
    duration: float | None = None
    exit_code: int | None = None
    end_cwd: str | None = None
    """Set beforehand if the command has a `cwd` of its own, since the shell then comes back."""
    echo_line: int
    """Lines from this one up to `first_line` hold the prompt and the command's echo."""
    first_line: int
    last_line: int | None = None
    unterminated: bool = False
    """The output did not end in a newline."""
    first_byte: int
    """The output's offset in the recording."""
    end_byte: int | None = None

    @property
    def time_taken(self) -> float:
        """So far, if it has not ended."""
        return time.time() - self.started if self.duration is None else self.duration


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
