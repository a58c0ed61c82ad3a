"""One far keeper, as the host sees it: reaching it, and opening its terminals' streams."""

import asyncio
import contextlib
import shlex
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.child import SUBMITTED
from jupyter_pty.host.link.far import program
from jupyter_pty.host.link.far.child import FarChild
from jupyter_pty.host.link.far.connection import Channel, Connection, Gone, Unreachable
from jupyter_pty.host.remote.addresses import Address, Addresses
from jupyter_pty.host.remote.login import Login, longer
from jupyter_pty.host.remote.slurm import Queued, SlurmJob
from jupyter_pty.host.shared.changes import Changes, in_background

_RELEASE_TIMEOUT = 5.0


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    login: Login
    addresses: Addresses
    commit: Callable[[], Awaitable[object]]
    on_stranger: Callable[["RemoteKeeper", str, Any], Awaitable[None]]
    """For a terminal that it holds and that no child stands for."""
    on_rest: Callable[["RemoteKeeper"], None]
    """It is no longer being reached."""
    on_wrong_machine: Callable[[], None]


class RemoteKeeper:
    def __init__(self, address: Address, around: Surroundings) -> None:
        self.address, self._around, self._login = address, around, around.login
        self.children: dict[str, FarChild] = {}
        self._job = None
        if self._login.sandbox.kind == "slurm":
            self._job = SlurmJob(self._login.sandbox, address, self._save)
        self._attachment: Channel | None = None
        self._further: Connection | None = None
        """One that goes on from the login's machine to the keeper's."""
        self._connection: Connection
        self._risk: str | None = None
        self._changes = Changes()
        self._task: asyncio.Task[None] | None = None

    @property
    def pid(self) -> int | None:
        return self._login.pid

    @property
    def is_active(self) -> bool:
        return self._task is not None

    @property
    def is_attached(self) -> bool:
        return self._attachment is not None and not self._attachment.is_closing()

    @property
    def takes_terminals(self) -> bool:
        is_at_hand = (self.is_attached and not self._further) or not self.address.process
        return self._job is None and self.is_active and is_at_hand

    def wake(self) -> None:
        self._changes.notify()
        self._task = self._task or in_background(self._keep())

    def note_loss(self, child: FarChild) -> None:
        closed = self._connection.closed
        why = closed.result() if closed.done() else "the connection was disturbed"
        child.cut_off(why, since=self._connection.heard_at)
        self.wake()

    async def release(self, child: FarChild) -> None:
        key, was_cut_off = child.state.key, child.reach.cut_at is not None
        self.children.pop(key, None)
        if self.address in self._around.addresses.all:
            self.address.released.append(key)
            self._around.addresses.save(self.address)
            self.wake()
            self._login.changes.notify()
            await self._changes.until(
                lambda: was_cut_off or not self.is_active or key not in self.address.released,
                _RELEASE_TIMEOUT,
            )

    async def explain_end(self) -> str:
        if self._job is not None and self._login.is_up:
            with contextlib.suppress(Unreachable):
                return await self._job.explain_end(await self._login.connection(lambda: False))
        return ""

    async def _keep(self) -> None:
        delay = 0.0
        try:
            while True:
                seen = self._changes.count
                try:
                    await self._serve()
                except Unreachable as error:
                    if not (self.children or (self.address.released and self._login.is_up)):
                        return
                    self._tell(error)
                    delay = longer(delay)
                    await self._login.changes.next(delay)
                    continue
                if not (self.children or self.address.released):
                    break
                delay = 0.0
                if seen == self._changes.count:
                    await self._changes.next()
            self._around.addresses.remove(self.address)
        finally:
            self._detach()
            self._task = None
            self._changes.notify()
            self._around.on_rest(self)

    @property
    def _waiting(self) -> list[FarChild]:
        streams = ((child, child.stream) for child in self.children.values())
        return [child for child, stream in streams if not (stream.is_connected or stream.is_over)]

    def _tell(self, error: Unreachable) -> None:
        for child in self._waiting:
            if isinstance(error, Queued):
                child.wait_in_queue(str(error))
            elif self._job and not child.state.has_started:
                child.wait_in_queue(f"{SUBMITTED}, but {error}")
            else:
                child.cut_off(str(error))

    async def _serve(self) -> None:
        try:
            if not self.is_attached:
                self._detach()
                await self._attach(await self._login.connection(lambda: bool(self._waiting)))
            await asyncio.gather(*map(self._open, self._waiting))
            for key in list(self.address.released):
                await self._request(do="release", terminal=key).read_reply()
                self.address.released.remove(key)
                self._around.addresses.save(self.address)
                self._changes.notify()
        except Gone as gone:
            await self._bury(str(gone))
        except (ValueError, KeyError, TypeError, PtyError) as error:
            raise Unreachable("the far keeper's reply cannot be read") from error

    async def _attach(self, login: Connection) -> None:
        address = self.address
        if self._job is not None:
            self._further = await self._job.enter(login, bool(self._waiting))
        about = await self._greet(self._further or login)
        if about is None and self._job is not None:
            raise Unreachable("its Slurm job is ending")
        if about is None and login.machine != address.machine:
            self._further = await self._hop(login)
            about = await self._greet(self._further)
        if about is None:
            raise Gone("The far machine was restarted, or its keeper was killed.")
        address.machine, address.folder = self._connection.machine, str(about["folder"])
        address.process = [int(each) for each in about["process"]]
        self._risk = about["risk"] and str(about["risk"])
        await self._save()
        for key, terminal in about["terminals"].items():
            if key not in self.children and key not in address.released:
                await self._around.on_stranger(self, key, terminal)

    async def _greet(self, connection: Connection) -> Any:
        """None if the keeper is not on that machine."""
        self._connection = connection
        channel = self._request(do="attach")
        try:
            about = await channel.read_reply()
        except Gone:
            if self.address.process is None:
                raise  # It cannot be started.
            return None
        self._attachment = channel
        return about

    async def _hop(self, login: Connection) -> Connection:
        """From the machine on which a login has landed to the one that has the keeper."""
        machine = self.address.machine
        if self._login.sandbox.kind != "ssh":
            raise Gone(f"The sandbox no longer leads to {machine}, but to {login.machine}.")
        ssh = ["ssh", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10", "--", machine]
        try:
            return await login.go_on([*ssh, shlex.join(program.loader_argv(login.python))])
        except Unreachable as error:
            self._around.on_wrong_machine()
            landing = f"the login landed on {login.machine}, which cannot reach {machine}"
            raise Unreachable(f"{landing}: {error}") from None

    async def _open(self, child: FarChild) -> None:
        channel = self._request(**child.request())
        try:
            opening = await channel.read_reply()
        except Gone as gone:
            child.stream.finish(None, f"The far keeper does not have it: {gone}.")
            return
        if child.stream.is_over:
            channel.close()
        else:
            child.go_on_over(channel, opening, self._risk)

    async def _bury(self, cause: str) -> None:
        self._detach()
        login = self._job and await self._login.connection(lambda: bool(self._waiting))
        for child in self._waiting:
            if self._job and login:
                child.stream.is_over = True  # So the end of the file is no lost connection.
                try:
                    await self._job.read_remains(login, child)
                finally:
                    child.stream.is_over = False
            child.stream.finish(None, cause)
        if self._job and login:
            for child in list(self.children.values()):
                await asyncio.wait([child.stream.exit], timeout=_RELEASE_TIMEOUT)
            await self._around.commit()
            await self._job.remove_files(login)
        self._around.addresses.remove(self.address)
        self.address.released.clear()
        self.children.clear()

    def _request(self, **request: object) -> Channel:
        return self._connection.open(keeper=vars(self.address), **request)

    def _detach(self) -> None:
        for way in (self._attachment, self._further):
            if way is not None:
                way.close()
        self._attachment = self._further = None

    async def _save(self) -> None:
        self._around.addresses.save(self.address)
        await self._around.commit()
