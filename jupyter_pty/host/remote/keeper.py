"""One far keeper, as the host sees it: a task that keeps its terminals' streams open."""

import asyncio
import shlex
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Protocol

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.far import program
from jupyter_pty.host.link.far.child import FarChild
from jupyter_pty.host.link.far.connection import Channel, Connection, Gone, Unreachable
from jupyter_pty.host.remote.login import Login, NeedsPerson, longer
from jupyter_pty.host.shared.changes import Changes, in_background
from jupyter_pty.keeper.portable.frames import Kind

RELEASE_TIMEOUT = 5.0
_ERRAND_TIME = 600.0
"""Seconds for which we log in for a keeper that no terminal of ours is waiting for."""
_STEADY = 10.0
"""A connection that is lost sooner, with no key sent through it, counts as a failed attempt."""


@dataclass(kw_only=True)
class Address:
    """It is stored, so that a host finds the keeper again after a reboot."""

    name: str
    sandbox: str
    """The sandbox's id."""
    machine: str = ""
    folder: str = ""
    process: list[int] | None = None
    """Its pid and start time there. None before it has been reached."""
    job: str | None = None
    """Slurm's id for it."""
    released: list[str] = field(default_factory=list)
    """The terminals that it has yet to be told to end and forget."""


class Owner(Protocol):
    has_all_children: asyncio.Event
    """Until a new host has resumed all its terminals, some would be taken for strays."""
    adopt: Callable[["RemoteKeeper", str, Any], Awaitable[None]]
    """For a terminal that it holds and that no child stands for."""

    def behind(self, login: Login) -> list["RemoteKeeper"]: ...
    def store(self) -> None: ...
    async def commit(self) -> None: ...
    def note_rest(self, keeper: "RemoteKeeper", *, is_done: bool) -> None: ...


class RemoteKeeper:
    def __init__(self, address: Address, login: Login, owner: Owner) -> None:
        self.address, self.login, self._owner = address, login, owner
        self.children: dict[str, FarChild] = {}
        self._changes = Changes()
        self._task: asyncio.Task[None] | None = None
        self._errand_until = 0.0
        self._connection: Connection
        """The one to its machine."""
        self._further: Connection | None = None
        """One that goes on from the login's machine."""
        self._attachment: Channel | None = None
        """It stays for as long as this is open."""
        self._risk: str | None = None

    @property
    def pid(self) -> int | None:
        return self.login.pid

    @property
    def is_active(self) -> bool:
        return self._task is not None

    @property
    def takes_terminals(self) -> bool:
        is_direct = self._is_attached and self._further is None
        return self.is_active and (is_direct or not self.address.process)

    def wake(self) -> None:
        self._changes.notify()
        self._task = self._task or in_background(self._run())

    def visit(self) -> None:
        """Reach it even if that takes a login: it may have terminals to end, or to give us."""
        self._errand_until = time.monotonic() + _ERRAND_TIME
        self.wake()

    def abandon(self) -> None:
        self.children.clear()
        if self._task is not None:
            self._task.cancel()

    def note_loss(self, child: FarChild) -> None:
        closed = self._connection.closed
        why = closed.result() if closed.done() else "the connection was disturbed"
        child.cut_off(why, since=self._connection.heard_at)
        self.wake()

    def note_failed_login(self, error: Unreachable) -> None:
        for child in self.children.values():
            if not child.stream.is_over:
                child.cut_off(str(error), needs_login=isinstance(error, NeedsPerson))

    async def release(self, child: FarChild) -> None:
        key, was_cut_off = child.state.key, child.reach.cut_at is not None
        if self.children.pop(key, None):
            self.address.released.append(key)
            self._owner.store()
            self.visit()
            self.login.changes.notify()
            await self._changes.until(
                lambda: was_cut_off or not self.is_active or key not in self.address.released,
                RELEASE_TIMEOUT,
            )

    async def explain_end(self) -> str:
        return ""

    @property
    def _is_attached(self) -> bool:
        return self._attachment is not None and not self._attachment.is_closing()

    @property
    def _waiting(self) -> list[FarChild]:
        streams = ((child, child.stream) for child in self.children.values())
        return [child for child, stream in streams if not (stream.is_connected or stream.is_over)]

    @property
    def _keys_sent(self) -> int:
        return sum(child.stream.delivered[Kind.KEYS] for child in self.children.values())

    def _needs_login(self) -> bool:
        return bool(self._waiting) or time.monotonic() < self._errand_until

    async def _run(self) -> None:
        is_done = False
        try:
            await self._owner.has_all_children.wait()
            is_done = await self._keep()
        finally:
            self._detach()
            self._task = None
            self._changes.notify()
            self._owner.note_rest(self, is_done=is_done)

    async def _keep(self) -> bool:
        """True once it holds nothing. False if it cannot be reached, and nothing waits for that."""
        after_failure = after_loss = 0.0
        while True:
            seen = self._changes.count
            try:
                await self._serve()
            except Unreachable as error:
                can_release = self.address.released and self.login.is_up
                if not (self.children or can_release or self._needs_login()):
                    return False
                for child in self._waiting:
                    self._tell(child, error)
                after_failure = longer(after_failure)
                await self.login.changes.next(after_failure)
                continue
            if not (self.children or self.address.released):
                return True
            after_failure, served_at, keys = 0.0, time.monotonic(), self._keys_sent
            if seen == self._changes.count:
                await self._changes.next()
            if time.monotonic() > served_at + _STEADY or self._keys_sent != keys:
                after_loss = 0.0
            elif any(child.reach.cut_at for child in self._waiting):
                await self.login.changes.next(after_loss)
                after_loss = longer(after_loss)

    def _tell(self, child: FarChild, error: Unreachable) -> None:
        child.cut_off(str(error))

    async def _serve(self) -> None:
        """Open each stream that waits, and pass each release on."""
        try:
            if not self._is_attached:
                await self._attach()
            # All are awaited, or the next attempt could open one a second time.
            for error in await asyncio.gather(
                *map(self._open, self._waiting), return_exceptions=True
            ):
                if error is not None:
                    raise error
            for key in list(self.address.released):
                await self._ask(do="release", terminal=key)
                self.address.released.remove(key)
                self._owner.store()
                self._changes.notify()
        except Gone as gone:
            self._detach()
            await self._bury(str(gone))
        except (ValueError, KeyError, TypeError, PtyError) as error:
            raise Unreachable("the far keeper's reply cannot be read") from error

    async def _attach(self) -> None:
        self._detach()
        about = await self._find(await self.login.connection(self._needs_login))
        self.address.machine, self.address.folder = self._connection.machine, str(about["folder"])
        self.address.process = [int(each) for each in about["process"]]
        self._risk = about["risk"] and str(about["risk"])
        await self._owner.commit()
        for key, told in dict(about["terminals"]).items():
            if key not in self.children and key not in self.address.released:
                await self._owner.adopt(self, key, told)

    def _detach(self) -> None:
        for way in (self._attachment, self._further):
            if way is not None:
                way.close()
        self._attachment = self._further = None

    async def _find(self, login: Connection) -> Any:
        """What it says of itself."""
        about = await self._greet(login)
        if about is None and login.machine != self.address.machine:
            self._further = await self._hop(login)
            about = await self._greet(self._further)
        if about is None:
            raise Gone("The far machine was restarted, or its keeper was killed.")
        return about

    async def _greet(self, connection: Connection) -> Any:
        """None if it is not on that machine."""
        self._connection = connection
        channel = connection.open(keeper=vars(self.address), do="attach")
        try:
            about, self._attachment = await channel.read_reply(), channel
        except Gone:
            if self.address.process is None:
                raise  # It cannot be started.
            return None
        return about

    async def _hop(self, login: Connection) -> Connection:
        """From the machine on which a login has landed to the one that has the keeper."""
        machine = self.address.machine
        if self.login.sandbox.kind != "ssh":
            raise Gone(f"The sandbox no longer leads to {machine}, but to {login.machine}.")
        ssh = ["ssh", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10", "--", machine]
        try:
            return await login.go_on([*ssh, shlex.join(program.loader_argv(login.python))])
        except Unreachable as error:
            others = self._owner.behind(self.login)
            if not any(each._is_attached or not each.address.process for each in others):
                self.login.close()  # The next may land on the right one.
            landing = f"the login landed on {login.machine}, which cannot reach {machine}"
            raise Unreachable(f"{landing}: {error}") from None

    async def _ask(self, **request: object) -> tuple[Channel, Any]:
        """The channel on which any more follows, and the reply."""
        channel = self._connection.open(keeper=vars(self.address), **request)
        try:
            return channel, await channel.read_reply()
        except Gone:  # The next `_attach` finds out why.
            self._detach()
            raise Unreachable("its keeper is ending") from None

    async def _open(self, child: FarChild) -> None:
        channel, opening = await self._ask(**child.request())
        if "error" in opening:
            child.stream.finish(None, f"The far keeper does not have it: {opening['error']}.")
        if child.stream.is_over:
            channel.close()
        else:
            child.go_on_over(channel, opening, self._risk)

    async def _bury(self, cause: str) -> None:
        """End its terminals. One that it never began is left for a keeper that takes its place."""
        address, heirs = self.address, {}
        for child in self._waiting:
            if address.process and not child.state.has_started:
                heirs[child.state.key] = child
            else:
                child.stream.finish(None, cause)
        self.children = heirs
        address.machine, address.folder, address.process, address.released = "", "", None, []
        self._changes.notify()
