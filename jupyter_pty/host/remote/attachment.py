"""The way from a sandbox's login to one far keeper, which stays for as long as this is open."""

import shlex
from collections.abc import Callable
from typing import Any

from jupyter_pty.host.link.far import program
from jupyter_pty.host.link.far.connection import Channel, Connection, Gone, Unreachable
from jupyter_pty.host.remote.addresses import Address
from jupyter_pty.host.remote.slurm import SlurmJob


class Attachment:
    def __init__(self, address: Address, can_hop: bool, on_wrong_machine: Callable[[], None]):
        self._address, self._can_hop, self._on_wrong_machine = address, can_hop, on_wrong_machine
        self.connection: Connection
        """The one to the keeper's machine."""
        self.risk: str | None = None
        self._further: Connection | None = None
        """One that goes on from the login's machine."""
        self._channel: Channel | None = None

    @property
    def is_open(self) -> bool:
        return self._channel is not None and not self._channel.is_closing()

    @property
    def is_direct(self) -> bool:
        return self.is_open and self._further is None

    async def open(self, login: Connection, job: SlurmJob | None) -> dict[str, Any]:
        """Note in the address where the keeper is, and give the terminals that it holds."""
        address = self._address
        if job is not None:
            self._further = await job.enter(login)
        about = await self._greet(self._further or login)
        if about is None and job is not None:
            raise Unreachable("its Slurm job is ending")
        if about is None and login.machine != address.machine:
            self._further = await self._hop(login)
            about = await self._greet(self._further)
        if about is None:
            raise Gone("The far machine was restarted, or its keeper was killed.")
        address.machine, address.folder = self.connection.machine, str(about["folder"])
        address.process = [int(each) for each in about["process"]]
        self.risk = about["risk"] and str(about["risk"])
        return dict(about["terminals"])

    async def ask(self, **request: object) -> tuple[Channel, Any]:
        """The keeper's reply, and the channel on which any more follows."""
        try:
            return await self._ask(**request)
        except Gone:  # The next `open` finds out why.
            self.close()
            raise Unreachable("its keeper is ending") from None

    def close(self) -> None:
        for way in (self._channel, self._further):
            if way is not None:
                way.close()
        self._channel = self._further = None

    async def _ask(self, **request: object) -> tuple[Channel, Any]:
        channel = self.connection.open(keeper=vars(self._address), **request)
        return channel, await channel.read_reply()

    async def _greet(self, connection: Connection) -> Any:
        """None if the keeper is not on that machine."""
        self.connection = connection
        try:
            self._channel, about = await self._ask(do="attach")
        except Gone:
            if self._address.process is None:
                raise  # It cannot be started.
            return None
        return about

    async def _hop(self, login: Connection) -> Connection:
        """From the machine on which a login has landed to the one that has the keeper."""
        machine = self._address.machine
        if not self._can_hop:
            raise Gone(f"The sandbox no longer leads to {machine}, but to {login.machine}.")
        ssh = ["ssh", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10", "--", machine]
        try:
            return await login.go_on([*ssh, shlex.join(program.loader_argv(login.python))])
        except Unreachable as error:
            self._on_wrong_machine()
            landing = f"the login landed on {login.machine}, which cannot reach {machine}"
            raise Unreachable(f"{landing}: {error}") from None
