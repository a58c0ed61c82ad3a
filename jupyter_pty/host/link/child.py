"""A program that a keeper holds, here or on another machine."""

from collections.abc import Coroutine, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from jupyter_pty.host.link.stream import KeeperStream
from jupyter_pty.keeper.portable.sights import Modes, ShellProcess

SUBMITTED = "Submitted"
"""Stands for Slurm's reason while it has none, as just before a job starts."""


@dataclass(frozen=True)
class Reach:
    """What keeps the host from a program, if anything does."""

    cut_at: float | None = None
    reason: str = ""
    needs_login: bool = False
    """No more attempts are made until a person logs in."""
    queued: str | None = None
    """Slurm's reason, while its job is pending."""
    risk: str | None = None
    """What on the far machine would end its jobs with the connection."""

    @property
    def may_take_long(self) -> bool:
        return self.needs_login or not (self.queued or SUBMITTED).startswith(SUBMITTED)


class Sight(Protocol):
    """What a `Probe` shows with no wait. A far keeper reports it as it changes."""

    @property
    def modes(self) -> Modes: ...
    @property
    def foreground(self) -> int | None: ...
    @property
    def shell_pid(self) -> int | None: ...
    @property
    def has_jobs(self) -> bool: ...
    @property
    def hides_input(self) -> bool: ...
    @property
    def shell_process(self) -> ShellProcess | None: ...
    @property
    def folder(self) -> str | None: ...
    @property
    def first_variables(self) -> dict[str, str]: ...
    @property
    def job_variables(self) -> dict[str, str] | None: ...
    @property
    def newest_program(self) -> str | None: ...


class Child(Protocol):
    @property
    def pid(self) -> int | None:
        """That of a process on this machine: the program, or the way to it."""

    @property
    def stream(self) -> KeeperStream: ...
    @property
    def sight(self) -> Sight: ...
    @property
    def shortfalls(self) -> Sequence[str]:
        """The settings of its creator's that it could not be given."""

    @property
    def reach(self) -> Reach: ...

    async def ask(self, method: str, *arguments: object) -> Any:
        """Call a method of its `Probe`."""

    def resize(self, cols: int, rows: int) -> None: ...

    async def signal(self, name: str, since: float) -> bool:
        """Signal the foreground job, which began at that time. False if it is another user's."""

    async def end(self, signal: str) -> None:
        """End it and all that it started, by force where a signal is not enough."""

    async def explain_end(self) -> str:
        """After a signal that we did not send: who did, if that can be found out."""

    def close(self) -> None: ...

    def release(self) -> Coroutine[Any, Any, None]:
        """Let its keeper forget it."""
