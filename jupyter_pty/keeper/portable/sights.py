"""What is seen of a tty and its processes. Any host may be told these by a far keeper."""

from typing import List, NamedTuple, Optional


class Modes(NamedTuple):
    lines: bool
    """The tty gathers input into lines."""
    echo: bool
    raw_output: bool
    signals: bool = True
    """Ctrl-C becomes a signal. If not, the program reads it as a key."""
    read_timeout: Optional[float] = None
    """The seconds after which a read gives up."""

    @property
    def password(self) -> bool:
        """Hardly anything but a password prompt reads whole lines without echoing them."""
        return self.lines and not self.echo


UNKNOWN_MODES = Modes(lines=False, echo=False, raw_output=False)


class ShellProcess(NamedTuple):
    """The terminal's own process, which may have exec'd another shell since it started."""

    fingerprint: str
    """Changes when it execs another program, or the same one with other variables."""
    argv: List[str]
    nonce: Optional[str]
    """What it started with in the variable that loads our hooks. None if that cannot be seen."""


class Listener(NamedTuple):
    pid: int
    otherwise: str
    """One of `listeners.OTHERWISE`. Where the system does not show who listens it is "unseen",
    or "woken" if the job stirs whenever the tty's readers are woken."""
    timer: Optional[float] = None
    """The seconds for which it waits, where a timer is all that could move it on."""
    wakeups: Optional[int] = None
    """Grows as it wakes, if something that cannot be seen from outside may wake it, as an alarm."""


class Spending(NamedTuple):
    name: str
    parent: int
    group: int
    is_stopped: bool
    age: float
    cpu: float
    """Seconds, with those of the children that it has waited for."""
    memory: int
    peak_memory: int
