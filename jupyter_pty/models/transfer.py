"""Exports, imports and recordings."""

from dataclasses import dataclass
from typing import Literal

from jupyter_pty.models.terminals import Terminal

ExportFormat = Literal["bundle", "cast", "text", "html", "ipynb"]


@dataclass(kw_only=True)
class Exported:
    """A terminal was written to a file."""

    terminal: str
    path: str
    format: ExportFormat
    bytes: int
    hidden: int = 0
    """How many different secrets were hidden."""
    notice: str
    """What to check before sharing the file, and which secrets were left out."""


@dataclass(kw_only=True)
class Imported(Terminal):
    """An ended terminal, made from a file."""

    notice: str
    """What was left out, and what waits for `accept_import`."""


@dataclass(kw_only=True)
class ImportedProfile:
    """How a part of an import would start a shell."""

    kind: Literal["terminal", "workspace", "checkpoint"]
    name: str
    cwd: str | None
    shell: str | None
    program: str | None
    env: dict[str, str]
    """Of a checkpoint: those that neither the caller nor an earlier checkpoint has alike."""
    startup_commands: list[str]


@dataclass(kw_only=True)
class ImportReview:
    """All that an imported terminal could start, once it is accepted."""

    terminal: str
    profiles: list[ImportedProfile]
    notice: str


@dataclass(kw_only=True)
class Frame:
    """Output that arrived at one time, or a resize."""

    time: float
    text: str
    """With its escape sequences, less those that would make a terminal answer."""
    size: list[int] | None = None
    """Columns and rows, for a resize."""


@dataclass(kw_only=True)
class Marker:
    """A checkpoint's place in a recording."""

    time: float
    label: str


@dataclass(kw_only=True)
class Recording:
    """One page of a terminal's or a command's output, with its timing."""

    terminal: str
    command: str | None
    cols: int
    rows: int
    """The size to assume until a frame gives another."""
    frames: list[Frame]
    markers: list[Marker]
    """Those of the whole range, on every page."""
    start: int
    end: int
    """The offsets between which the whole range lies. `end` grows while output does."""
    next_offset: int | None
    """The `offset` that goes on, if this page ends before the range."""
