"""The state of the host."""

from dataclasses import dataclass, field

from jupyter_pty.steps import Step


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
    steps: list[Step] = field(default_factory=list)
