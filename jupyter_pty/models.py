"""What operations return, at every door. Times are in seconds; instants count from 1970.

These are plain dataclasses so that a client starts without importing a validation library.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

Source = Literal["person", "agent", "notebook", "script"]
TerminalState = Literal["running", "exited", "lost"]
OutcomeState = Literal["finished", "running", "waiting_input", "idle", "lost"]
Until = Literal["finished", "waiting_input", "quiet", "exited", "output"]
Reason = Literal["matched", "timeout"] | Until
ScreenFormat = Literal["text", "ansi", "html"]
AgentAccess = Literal["full", "read", "none"]
EventKind = Literal["terminal", "command", "input", "watch", "tool", "agent"]
PaneKind = Literal["terminal", "files", "editor", "viewer"]
Direction = Literal["right", "left", "below", "above", "tab"]

Item = TypeVar("Item")


class Listing(Generic[Item]):
    """A result that is mainly a list, and can be used as one."""

    def _items(self) -> Sequence[Item]:
        raise NotImplementedError

    def __iter__(self) -> Iterator[Item]:
        return iter(self._items())

    def __len__(self) -> int:
        return len(self._items())

    def __getitem__(self, index: int) -> Item:
        return self._items()[index]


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


@dataclass(kw_only=True)
class Terminals(Listing[Terminal]):
    """Terminals, oldest first."""

    terminals: list[Terminal]

    def _items(self) -> Sequence[Terminal]:
        return self.terminals


@dataclass(kw_only=True)
class Outcome:
    """Where a command stands, and what it printed."""

    terminal: str
    command_id: int | None
    state: OutcomeState
    exit_code: int | None
    output: str
    omitted_lines: int
    """Lines that `output` leaves out or shows only in part."""
    omitted_since: int | None
    """The `since` at which `read_output` gives what was left out."""
    cursor: int
    """The `since` from which to go on reading."""
    cwd: str
    duration: float | None
    screen: str | None = None
    """The screen's text, while a full-screen program is up."""
    password: bool = False
    """The program waits for input that it will not echo."""
    shell_ended: bool = False
    """The next command gets a new shell, without this one's variables and functions."""
    reason: Reason | None = None
    """Why a wait ended."""
    match: str | None = None
    """The line that matched the pattern."""
    match_line: int | None = None


@dataclass(kw_only=True)
class Output:
    """A range of a terminal's transcript."""

    terminal: str
    text: str
    first_line: int
    cursor: int
    """The `since` from which to go on reading."""
    next_offset: int | None
    """When the page ends inside a line: the `offset` that continues it."""
    more: bool
    """The page ended before the range did."""
    omitted_lines: int
    omitted_since: int | None
    """The `since` at which the omitted lines begin."""
    total_lines: int


@dataclass(kw_only=True)
class Caret:
    """A cell of the screen, counted from 0."""

    row: int
    col: int
    visible: bool


@dataclass(kw_only=True)
class Screen:
    """What a terminal shows now."""

    terminal: str
    text: str
    caret: Caret
    cols: int
    rows: int
    alternate: bool
    """A full-screen program is up."""


@dataclass(kw_only=True)
class Match:
    """A line that a search found."""

    terminal: str
    line: int
    text: str
    """The line; of a very long one, the part around the hit."""
    spans: list[list[int]]
    """The start and end, in characters, of each hit in `text`."""
    before: list[str]
    after: list[str]
    command_id: int | None
    time: float


@dataclass(kw_only=True)
class Matches(Listing[Match]):
    """One page of a search, newest first."""

    matches: list[Match]
    next_page: str | None
    """The `page` that goes on, while there is history left to search."""

    def _items(self) -> Sequence[Match]:
        return self.matches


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


@dataclass(kw_only=True)
class Commands(Listing[Command]):
    """Commands, newest first."""

    commands: list[Command]

    def _items(self) -> Sequence[Command]:
        return self.commands


@dataclass(kw_only=True)
class Signalled:
    """A signal was sent to a terminal's foreground job."""

    terminal: str
    signal: str


@dataclass(kw_only=True)
class Deleted:
    """A terminal and its history were erased."""

    terminal: str


@dataclass(kw_only=True)
class Counts:
    """How much the host holds."""

    terminals: int
    running: int
    busy: int
    commands: int
    lines: int


@dataclass(kw_only=True)
class Health:
    """The state of the host."""

    version: str
    host_pid: int
    keeper_pid: int | None
    engine: str
    state_dir: str
    uptime: float
    counts: Counts
    history_bytes: int
    problems: list[str] = field(default_factory=list)
    """Each says what is wrong and how to mend it."""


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
    """A new terminal, opened from a checkpoint."""

    notice: str
    """What was not restored."""


@dataclass(kw_only=True)
class Event:
    """Something that happened in a terminal, or that an agent did."""

    id: int
    kind: EventKind
    action: str
    """Such as `created`, `started`, `finished`, `sent`, `password`, or a tool's name."""
    terminal: str | None
    source: Source
    client: str | None
    text: str
    """A command, a hook's message, or how much input was sent: never the input itself."""
    line: int | None
    """Where in the terminal's transcript it happened."""
    time: float
    command_id: int | None = None
    exit_code: int | None = None
    duration: float | None = None


@dataclass(kw_only=True)
class Events(Listing[Event]):
    """Events, oldest first."""

    events: list[Event]
    last_id: int
    """The `after_id` from which to go on."""

    def _items(self) -> Sequence[Event]:
        return self.events


@dataclass(kw_only=True)
class Pane:
    """One cell of the grid in JupyterLab."""

    id: str
    kind: PaneKind
    terminal: str | None
    terminal_id: str | None
    path: str | None
    """Absolute, on the host's machine."""
    line: int | None


@dataclass(kw_only=True)
class Panes(Listing[Pane]):
    """The grid."""

    panes: list[Pane]
    focused: str | None
    """A pane's id. A pane that has just been opened has the focus."""
    tree: dict[str, Any] | None
    """How the panes are arranged: see the JupyterLab page."""
    revision: int
    """Grows with every change."""

    def _items(self) -> Sequence[Pane]:
        return self.panes


@dataclass(kw_only=True)
class Layout:
    """A saved grid."""

    name: str
    panes: int
    saved: float


@dataclass(kw_only=True)
class Layouts(Listing[Layout]):
    """Saved grids, by name."""

    layouts: list[Layout]

    def _items(self) -> Sequence[Layout]:
        return self.layouts


@dataclass(kw_only=True)
class Link:
    """An address that opens JupyterLab. It holds no token."""

    url: str
