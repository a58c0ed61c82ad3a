"""The parts of a terminal on its way to or from a file. Every importer gives these.

The bounds are checked on the way in, so that no file can store what a later read would trip over.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any

from annotated_types import Ge, Le
from pydantic import AfterValidator

from jupyter_pty.models import Source

LATEST_TIME = 10**11
MOST_CHECKPOINTS = 10_000


def _passable(text: str) -> str:
    """A process can be given stray bytes, but neither a NUL nor half of a surrogate pair."""
    if b"\0" in text.encode(errors="surrogateescape"):
        raise ValueError("it holds a NUL character")
    return text


def _variable_name(name: str) -> str:
    if not name or "=" in name:
        raise ValueError("it cannot be a variable's name")
    return name


Time = Annotated[float, Ge(0), Le(LATEST_TIME)]
Position = Annotated[int, Ge(0), Le(2**50)]
Line = Annotated[int, Ge(1), Le(2**50)]
ExitCode = Annotated[int, Ge(-(2**31)), Le(2**32)]
Cols = Annotated[int, Ge(1), Le(1000)]
Rows = Annotated[int, Ge(1), Le(1000)]
Argument = Annotated[str, AfterValidator(_passable)]
Text = Annotated[str, AfterValidator(lambda text: text.encode(errors="replace").decode())]
Variables = dict[Annotated[Argument, AfterValidator(_variable_name)], Argument]


@dataclass(kw_only=True)
class Profile:
    name: Text = ""
    cwd: Argument | None = None
    shell: Argument | None = None
    env: Variables = field(default_factory=dict)
    secrets: list[Text] = field(default_factory=list)
    """The names of the variables that were left out."""
    startup_commands: list[Argument] = field(default_factory=list)
    sandbox: Text | None = None
    """Only its name, to tell the user: an import is never bound to one."""


@dataclass(kw_only=True)
class Header:
    terminal: Profile
    workspace: Profile | None = None
    watches: list[dict[str, Any]] = field(default_factory=list)
    """The terminal's and its workspace's, each as the arguments of `add_watch`."""
    program: Argument | None = None
    created: Time


@dataclass(kw_only=True)
class Output:
    offset: Position
    time: Time
    line: Position
    """The transcript line on which it began."""
    data: bytes


@dataclass(kw_only=True)
class Resize:
    time: Time
    cols: Cols
    rows: Rows


@dataclass(kw_only=True)
class Lines:
    """Of the transcript. Only the very last may lack its newline."""

    line: Line
    time: Time
    text: Text


@dataclass(kw_only=True)
class Command:
    command: Text
    source: Source = "script"
    client: Text | None = None
    login: Text | None = None
    cwd: Argument
    end_cwd: Argument | None = None
    started: Time
    duration: Time
    exit_code: ExitCode | None = None
    echo_line: Line
    first_line: Line
    last_line: Position
    unterminated: bool = False
    first_byte: Position
    end_byte: Position


@dataclass(kw_only=True)
class Checkpoint:
    label: Text
    note: Text = ""
    line: Position
    commands: Position = 0
    """How many commands came before it."""
    created: Time
    cwd: Argument | None = None
    screen: Text = ""
    env: Variables | None = None
    """None where the format keeps no variables."""
    secrets: list[Text] = field(default_factory=list)


@dataclass(kw_only=True)
class End:
    """How the terminal stood in the end. It counts the lines and bytes of any gaps too."""

    lines: Position
    bytes: Position
    cols: Cols
    rows: Rows
    last_activity: Time
    exit_code: ExitCode | None = None


@dataclass(frozen=True)
class Remark:
    """Something that the user should know about the import. No file holds one."""

    text: str


Record = Header | Output | Resize | Lines | Command | Checkpoint | End
