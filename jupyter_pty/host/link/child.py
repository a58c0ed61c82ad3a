"""A program that a keeper holds, here or on another machine."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from jupyter_pty.host.link.stream import KeeperStream
from jupyter_pty.keeper.messages import Message
from jupyter_pty.keeper.portable.sights import Modes, ShellProcess
from jupyter_pty.steps import Step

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

    def in_words(self, sandbox: str | None) -> str | None:
        if self.cut_at is None:
            return self.queued and f"Pending in Slurm's queue: {self.queued}."
        since = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(self.cut_at))
        then = "A person has to log in again." if self.needs_login else "It reconnects by itself."
        return (
            f"Cut off from the sandbox {sandbox!r} since {since}: {self.reason.rstrip('.')}. "
            f"Its jobs run on there. {then}"
        )

    def steps(self, sandbox: str | None) -> list[Step]:
        again = Step("Log in again", "reconnect_sandbox", {"name": sandbox})
        return [again] if self.needs_login else []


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


class Child(ABC):
    stream: KeeperStream
    sight: Sight
    reach = Reach()
    shortfalls: Sequence[str] = ()
    """The settings of its creator's that it could not be given."""
    is_console = False
    """It has a console of Windows, and not a tty."""
    longest_line = 4095
    """The most bytes that its tty holds of a line."""

    def __init__(self) -> None:
        self.on_change: Callable[[Reach], None] = lambda _before: None

    @property
    @abstractmethod
    def pid(self) -> int | None:
        """That of a process on this machine: the program, or the way to it."""

    async def ask(self, method: str, *arguments: object) -> Any:
        """Call a method of its `Probe`."""
        return await asyncio.to_thread(getattr(self.sight, method), *arguments)

    def resize(self, cols: int, rows: int) -> None:
        self.stream.tell("resize", cols, rows)

    async def signal(self, name: str, since: float) -> bool:
        """Signal the foreground job, which began at that time. False if it is another user's."""
        return bool(await self.ask("signal", name, bool(since)))

    @abstractmethod
    async def end(self, signal: str) -> None:
        """End it and all that it started, by force where a signal is not enough."""

    async def explain_end(self) -> str:
        """After a signal that we did not send: who did, if that can be found out."""
        return ""

    def close(self) -> None:
        self.stream.close()

    @abstractmethod
    async def release(self) -> None:
        """Let its keeper forget it."""


@dataclass(frozen=True, kw_only=True)
class Opened:
    """What this machine's keeper gives of a program whose stream is opened."""

    reply: Message
    descriptors: list[int]
    stream: KeeperStream
    shell_depth: int | None
    release: Callable[[], Awaitable[None]]
    request: Callable[[Message], Message]
    """Asks the keeper, and blocks."""


class HeldChild(Child):
    def __init__(self, opened: Opened) -> None:
        super().__init__()
        self._opened, self.stream = opened, opened.stream
        self.shortfalls = opened.reply.get("shortfalls", ())

    @property
    def pid(self) -> int:
        return int(self._opened.reply["pid"])

    async def release(self) -> None:
        await self._opened.release()
