"""One far keeper, as the host sees it: a task that keeps its terminals' streams open."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from jupyter_pty.errors import PtyError
from jupyter_pty.host.link.child import SUBMITTED
from jupyter_pty.host.link.far.child import FarChild
from jupyter_pty.host.link.far.connection import Gone, Unreachable
from jupyter_pty.host.remote.addresses import Address, Addresses
from jupyter_pty.host.remote.attachment import Attachment
from jupyter_pty.host.remote.login import Login, longer
from jupyter_pty.host.remote.slurm import Queued, SlurmJob
from jupyter_pty.host.shared.changes import Changes, in_background
from jupyter_pty.keeper.portable.frames import Kind

_RELEASE_TIMEOUT = 5.0
_ERRAND_TIME = 600.0
"""Seconds for which we log in for a keeper that no terminal of ours is waiting for."""
_STEADY = 10.0
"""A connection that is lost sooner, with no key sent through it, counts as a failed attempt."""


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    login: Login
    addresses: Addresses
    has_all_children: asyncio.Event
    """Until a new host has resumed all its terminals, some would be taken for strangers."""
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
        sandbox, self._job = around.login.sandbox, None
        if sandbox.kind == "slurm":
            self._job = SlurmJob(sandbox, address, self._save, lambda: bool(self._waiting))
        self.attachment = Attachment(address, sandbox.kind == "ssh", around.on_wrong_machine)
        self._changes = Changes()
        self._task: asyncio.Task[None] | None = None
        self._errand_until = 0.0

    @property
    def pid(self) -> int | None:
        return self._login.pid

    @property
    def is_active(self) -> bool:
        return self._task is not None

    @property
    def takes_terminals(self) -> bool:
        is_at_hand = self.attachment.is_direct or not self.address.process
        return self._job is None and self.is_active and is_at_hand

    def wake(self) -> None:
        self._changes.notify()
        self._task = self._task or in_background(self._run())

    def visit(self) -> None:
        """Reach it even if that takes a login: it may have terminals to end, or to give us."""
        self._errand_until = time.monotonic() + _ERRAND_TIME
        self.wake()

    def abandon(self) -> None:
        if self._task is not None:
            self._task.cancel()

    def note_loss(self, child: FarChild) -> None:
        connection = self.attachment.connection
        closed = connection.closed
        why = closed.result() if closed.done() else "the connection was disturbed"
        child.cut_off(why, since=connection.heard_at)
        self.wake()

    async def release(self, child: FarChild) -> None:
        key, was_cut_off = child.state.key, child.reach.cut_at is not None
        self.children.pop(key, None)
        if self.address in self._around.addresses.all:
            self.address.released.append(key)
            self._around.addresses.save(self.address)
            self.visit()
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
        try:
            await self._around.has_all_children.wait()
            await self._keep()
        finally:
            self.attachment.close()
            self._task = None
            self._changes.notify()
            self._around.on_rest(self)

    async def _keep(self) -> None:
        after_failure = after_loss = 0.0
        while True:
            seen = self._changes.count
            try:
                await self._serve()
            except Unreachable as error:
                can_release = self.address.released and self._login.is_up
                if not (self.children or can_release or self._needs_login()):
                    return
                self._tell(error)
                after_failure = longer(after_failure)
                await self._login.changes.next(after_failure)
                continue
            if not (self.children or self.address.released):
                self._around.addresses.remove(self.address)
                return
            after_failure, served_at, keys = 0.0, time.monotonic(), self._keys_sent
            if seen == self._changes.count:
                await self._changes.next()
            if time.monotonic() > served_at + _STEADY or self._keys_sent != keys:
                after_loss = 0.0
            elif any(child.reach.cut_at for child in self._waiting):
                await self._login.changes.next(after_loss)
                after_loss = longer(after_loss)

    def _tell(self, error: Unreachable) -> None:
        for child in self._waiting:
            if isinstance(error, Queued):
                child.wait_in_queue(str(error))
            elif self._job and not child.state.has_started:
                child.wait_in_queue(f"{SUBMITTED}, but {error}")
            else:
                child.cut_off(str(error))

    async def _serve(self) -> None:
        """Open each stream that waits, and pass each release on."""
        try:
            if not self.attachment.is_open:
                await self._attach()
            # All are awaited, or the next attempt could open one a second time.
            for error in await asyncio.gather(
                *map(self._open, self._waiting), return_exceptions=True
            ):
                if error is not None:
                    raise error
            for key in list(self.address.released):
                await self.attachment.ask(do="release", terminal=key)
                self.address.released.remove(key)
                self._around.addresses.save(self.address)
                self._changes.notify()
        except Gone as gone:
            await self._bury(str(gone))
        except (ValueError, KeyError, TypeError, PtyError) as error:
            raise Unreachable("the far keeper's reply cannot be read") from error

    async def _attach(self) -> None:
        self.attachment.close()
        login = await self._login.connection(self._needs_login)
        terminals = await self.attachment.open(login, self._job)
        await self._save()
        for key, terminal in terminals.items():
            if key not in self.children and key not in self.address.released:
                await self._around.on_stranger(self, key, terminal)

    async def _open(self, child: FarChild) -> None:
        channel, opening = await self.attachment.ask(**child.request())
        if "error" in opening:
            child.stream.finish(None, f"The far keeper does not have it: {opening['error']}.")
        if child.stream.is_over:
            channel.close()
        else:
            child.go_on_over(channel, opening, self.attachment.risk)

    async def _bury(self, cause: str) -> None:
        """End its terminals. One that it never began is left for a keeper that takes its place."""
        self.attachment.close()
        address, heirs = self.address, {}
        if self._job is not None:
            await self._collect_remains(self._job, cause)
        for child in self._waiting:
            if address.process and not child.state.has_started:
                heirs[child.state.key] = child
            else:
                child.stream.finish(None, cause)
        self.children = heirs
        address.machine, address.folder, address.process, address.released = "", "", None, []
        self._changes.notify()

    async def _collect_remains(self, job: SlurmJob, cause: str) -> None:
        login = await self._login.connection(self._needs_login)
        for child in self._waiting:
            await job.read_remains(login, child)
            child.stream.finish(None, cause)
        for child in list(self.children.values()):
            await asyncio.wait([child.stream.exit], timeout=_RELEASE_TIMEOUT)
        await self._around.commit()
        await job.remove_files(login)

    async def _save(self) -> None:
        self._around.addresses.save(self.address)
        await self._around.commit()
