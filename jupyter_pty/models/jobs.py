"""Long commands, at a glance."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from jupyter_pty.models.listing import Listing
from jupyter_pty.models.metrics import Number

JobState = Literal[
    "starting",
    "queued",
    "running",
    "waiting_input",
    "stalled",
    "stopped",
    "disconnected",
    "finished",
    "failed",
    "ended",
    "lost",
]


def as_percent(progress: float) -> str:
    """Rounded down, so that 100% means done. In floats, 100 * 0.29 falls just short of 29."""
    return f"{int(100 * progress + 1e-9)}%"


@dataclass(kw_only=True)
class Job:
    """A command that runs or has lately ended. What cannot be seen of it is None."""

    command_id: int | None
    """None for a process that no command has started, as one from an rc file."""
    terminal: str
    command: str
    variables: dict[str, str] = field(default_factory=dict)
    """Its `--var` values, with secret-looking ones masked."""
    state: JobState
    """`stalled` is silent and idle. `ended` is a background job, whose exit code is not seen."""
    exit_code: int | None = None
    duration: float
    progress: float | None = None
    """From 0 to 1."""
    eta: float | None = None
    """Seconds left."""
    cpu_percent: float | None = None
    """Of one core."""
    memory: int | None = None
    """Bytes, of its process tree."""
    peak_memory: int | None = None
    gpu_memory: int | None = None
    gpu_percent: float | None = None
    """Of one GPU."""
    silent_for: float | None = None
    """Seconds since it last printed, while it runs."""
    last_line: str = ""
    metrics: dict[str, Number] = field(default_factory=dict)
    """The latest value of each."""
    watches: list[str] = field(default_factory=list)
    """The labels of those whose latest match in its terminal is in its output."""
    ended_by: str | None = None
    """A signal's name, `out of memory`, Slurm's cause, or `interrupted by` whom."""
    background: bool = False
    """It has left the prompt free, as with `&`."""
    pid: int | None = None
    """On the machine where it runs."""


@dataclass(kw_only=True)
class Jobs(Listing[Job]):
    """Jobs in the order in which they began."""

    jobs: list[Job]
    complete: bool
    """False if a terminal's processes cannot be seen, so that background jobs may be missing."""

    def _items(self) -> Sequence[Job]:
        return self.jobs


@dataclass(kw_only=True)
class JobSettings:
    """What a command was given, as a job."""

    terminal: str
    command_id: int
    variables: dict[str, str]
    stalled_after: float
