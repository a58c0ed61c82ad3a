"""What terminals printed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from time import localtime, strftime
from typing import Literal

from jupyter_pty.models.listing import Listing
from jupyter_pty.steps import Step

OutcomeState = Literal["finished", "running", "starting", "waiting_input", "idle", "lost"]
Until = Literal["finished", "waiting_input", "quiet", "exited", "output"]
Reason = Literal["matched", "timeout"] | Until
ScreenFormat = Literal["text", "ansi", "html"]


def clock(instant: float | None) -> str:
    """The local date and time, or as many blanks."""
    return " " * 19 if instant is None else strftime("%Y-%m-%d %H:%M:%S", localtime(instant))


@dataclass(kw_only=True)
class Caret:
    """A cell of the screen, counted from 0."""

    row: int
    col: int
    visible: bool


@dataclass(kw_only=True)
class Outcome:
    """Where a command stands, and what it printed."""

    terminal: str
    command_id: int | None
    state: OutcomeState
    """`starting` is before the command has begun, while its shell reads slow rc files."""
    exit_code: int | None
    output: str
    """For an agent, repeated lines are folded, and errors among the omitted lines are shown."""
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
    caret: Caret | None = None
    """On that screen."""
    same_screen: bool = False
    """For an agent: its last reply held this very screen."""
    password: bool = False
    """The program waits for input that it will not echo."""
    listening: bool = False
    """The program takes keys, but may go on without them. `waiting_input` is then a guess."""
    shell_ended: bool = False
    """The next command gets a new shell, without this one's variables and functions."""
    notice: str | None = None
    """That the shell is new, or a nested one was entered or left. For an agent, other news too."""
    login: str | None = None
    """The `user@machine` of the nested shell that runs the command."""
    at_shell_prompt: bool = False
    """The command seems to have opened a shell, in which your next `run_command` would run."""
    condition: str | None = None
    """That the terminal is cut off or in Slurm's queue, or what has ended it."""
    steps: list[Step] = field(default_factory=list)
    """What to do about the notice or the condition."""
    progress: float | None = None
    """From 0 to 1, while it runs and prints how far it is."""
    eta: float | None = None
    """Seconds left."""
    reason: Reason | None = None
    """Why a wait ended."""
    match: str | None = None
    """The line that matched the pattern."""
    match_line: int | None = None
    alerts: str | None = None
    """For an agent: one line on the watches that fired here since its last reply."""

    @property
    def is_under_way(self) -> bool:
        return self.state in ("starting", "running", "waiting_input")


@dataclass(kw_only=True)
class Signalled(Outcome):
    """A signal was sent to a terminal's foreground job, and this is how things then stood."""

    signal: str
    relay: str | None = None
    """A program such as ssh that could not pass the signal on, and so got it itself."""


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
    pruned_lines: int = 0
    """Lines at the start of the range that are no longer kept. The text says so too."""
    times: list[float | None] | None = None
    """If asked for: when each line was printed, or last changed."""
    condition: str | None = None
    """As in an `Outcome`."""
    steps: list[Step] = field(default_factory=list)
    alerts: str | None = None
    """For an agent: the watches that fired, and what else happened, since its last reply."""

    def text_with_times(self) -> str:
        """Each line after its local time, if `times` was asked for."""
        if self.times is None:
            return self.text
        lines = zip(self.times, self.text.split("\n"), strict=False)
        return "\n".join(f"{clock(at)} {line}" for at, line in lines) + "\n" * self.text.endswith(
            "\n"
        )


@dataclass(kw_only=True)
class Redacted:
    """What a redaction found."""

    terminal: str
    """`*` for all."""
    count: int
    """How often the text was in the output; if never, how often it was anywhere else."""
    found_in: list[str] = field(default_factory=list)
    """The terminals that held it."""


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
    same_screen: bool = False
    """As in an `Outcome`."""
    condition: str | None = None
    """As in an `Outcome`."""
    steps: list[Step] = field(default_factory=list)
    alerts: str | None = None
    """For an agent: the watches that fired, and what else happened, since its last reply."""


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
    command: str | None = None
    """That command's text; of a long one, its start."""
    time: float


@dataclass(kw_only=True)
class Matches(Listing[Match]):
    """One page of a search, newest first."""

    matches: list[Match]
    next_page: str | None
    """The `page` that goes on, while there is history left to search."""
    this_project: bool = False
    """For an agent: these are its own project's, and those of other terminals come later."""

    def _items(self) -> Sequence[Match]:
        return self.matches
