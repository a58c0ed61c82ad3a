"""The logins of the sandboxes that are behind a connection, and the far keepers behind those."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Collection
from typing import Any

from jupyter_pty.history import History
from jupyter_pty.host.link.far.child import FarChild, FarState
from jupyter_pty.host.link.keeper import KeeperConnection
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.host.remote.keeper import Address, RemoteKeeper
from jupyter_pty.host.remote.login import Login, held_as
from jupyter_pty.host.remote.slurm import SlurmKeeper
from jupyter_pty.host.shared.named import Named

_DOCUMENT = "far_keepers"


class Remotes:
    adopt: Callable[[RemoteKeeper, str, Any], Awaitable[None]]

    def __init__(
        self,
        local: KeeperConnection,
        history: History,
        sandboxes: Named[SandboxRecord],
        commit: Callable[[], Awaitable[object]],
    ) -> None:
        self._local, self._history, self._sandboxes = local, history, sandboxes
        self._commit, self.has_all_children = commit, asyncio.Event()
        self._logins: dict[str, Login] = {}
        self.keepers: dict[str, RemoteKeeper] = {}
        names = {each.id: each.name for each in sandboxes.in_order()}
        for stored in history.load_document(_DOCUMENT) or ():
            if name := names.get(stored["sandbox"]):
                self._add(Address(**stored), self.login(name))

    def login(self, name: str | None) -> Login:
        sandbox = self._sandboxes.find(name or "")
        if sandbox.id not in self._logins:
            self._logins[sandbox.id] = Login(sandbox, self._local, self.behind)
        return self._logins[sandbox.id]

    def behind(self, login: Login) -> list[RemoteKeeper]:
        return [each for each in self.keepers.values() if each.login is login]

    def child(self, login: Login, state: FarState, offset: int, launch: dict[str, Any]) -> FarChild:
        """It connects by itself, once the caller has begun to follow it."""
        takers = (each for each in self.behind(login) if each.takes_terminals)
        keeper = self.keepers.get(state.keeper) or next(takers, None)
        if keeper is None:
            keeper = self._add(Address(name=os.urandom(8).hex(), sandbox=login.sandbox.id), login)
            self.store()
        child = FarChild(state, offset, launch, keeper, self._local.pace)
        state.keeper, keeper.children[state.key] = keeper.address.name, child
        keeper.wake()
        self._tell_local_keeper()
        return child

    async def go_on_with(self, held: Collection[str]) -> list[str]:
        """Take the connections among what the local keeper holds, and give their names."""
        taken = []
        for sandbox in self._sandboxes.in_order():
            if (name := held_as(sandbox.id)) in held:
                self.login(sandbox.name).go_on_with(await self._local.open(name, 0, None))
                taken.append(name)
        return taken

    def start(self, adopt: Callable[[RemoteKeeper, str, Any], Awaitable[None]]) -> None:
        """Once the host has resumed its terminals: reach every keeper, also those with none."""
        self.adopt = adopt
        self.has_all_children.set()
        for keeper in self.keepers.values():
            keeper.visit()
        for login in self._logins.values():
            login.close_when_unused()

    def forget(self, sandbox: SandboxRecord) -> None:
        if login := self._logins.pop(sandbox.id, None):
            for keeper in self.behind(login):
                self.keepers.pop(keeper.address.name).abandon()
            login.close()
            self.store()

    def note_rest(self, keeper: RemoteKeeper, *, is_done: bool) -> None:
        if is_done:
            del self.keepers[keeper.address.name]
            self.store()
        self._tell_local_keeper()
        keeper.login.close_when_unused()

    def store(self) -> None:
        addresses = [vars(each.address) for each in self.keepers.values()]
        self._history.save_document(_DOCUMENT, addresses)

    async def commit(self) -> None:
        self.store()
        await self._commit()

    def _add(self, address: Address, login: Login) -> RemoteKeeper:
        kind = SlurmKeeper if login.sandbox.kind == "slurm" else RemoteKeeper
        self.keepers[address.name] = keeper = kind(address, login, self)
        return keeper

    def _tell_local_keeper(self) -> None:
        """While far jobs run, it is to bring back a host that crashes."""
        self._local.want_host(any(each.children for each in self.keepers.values()))
