"""For each sandbox that is behind a connection: its login, and its far keepers."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Collection
from typing import Any

from jupyter_pty.history import History
from jupyter_pty.host.link.far.child import FarChild, FarState
from jupyter_pty.host.link.far.connection import Unreachable
from jupyter_pty.host.link.keeper import KeeperConnection
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.host.remote.addresses import Address, Addresses
from jupyter_pty.host.remote.keeper import RemoteKeeper, Surroundings
from jupyter_pty.host.remote.login import Login, NeedsPerson, held_as
from jupyter_pty.host.shared.named import Named

_LINGER = 10.0
"""Seconds for which a connection waits for another terminal, such as the next life of its last."""

OnStranger = Callable[["Remote", RemoteKeeper, str, Any], Awaitable[None]]


class Remote:
    def __init__(self, sandbox: SandboxRecord, all_of_them: "Remotes") -> None:
        self.sandbox, self._all = sandbox, all_of_them
        self.login = Login(sandbox, all_of_them.keeper, self._on_success, self._on_failure)
        self._around = Surroundings(
            login=self.login,
            addresses=all_of_them.addresses,
            has_all_children=all_of_them.has_all_children,
            commit=all_of_them.commit,
            on_stranger=lambda *stranger: all_of_them.on_stranger(self, *stranger),
            on_rest=self._on_rest,
            on_wrong_machine=self._on_wrong_machine,
        )
        own = (each for each in all_of_them.addresses.all if each.sandbox == sandbox.id)
        self.keepers = {each.name: RemoteKeeper(each, self._around) for each in own}
        self._lingering: asyncio.TimerHandle | None = None

    def child(self, state: FarState, offset: int, launch: dict[str, Any]) -> FarChild:
        """It connects by itself, once the caller has begun to follow it."""
        is_lost = state.has_started and state.keeper not in self.keepers
        keeper = self.keepers.get(state.keeper) or self._keeper_for_new(is_lost=is_lost)
        child = FarChild(state, offset, launch, keeper, self._all.keeper.pace)
        if is_lost:
            child.stream.finish(None, "Its far keeper has ended.")
        else:
            state.keeper, keeper.children[state.key] = keeper.address.name, child
            keeper.wake()
        self._all.tell_keeper()
        return child

    def close_when_unused(self) -> None:
        def close() -> None:
            if not any(each.is_active for each in self.keepers.values()):
                self.login.close()

        if self._lingering is not None:
            self._lingering.cancel()
        self._lingering = asyncio.get_running_loop().call_later(_LINGER, close)

    def _keeper_for_new(self, *, is_lost: bool) -> RemoteKeeper:
        keeper = next((each for each in self.keepers.values() if each.takes_terminals), None)
        if keeper is None:
            address = Address(name=os.urandom(8).hex(), sandbox=self.sandbox.id)
            keeper = RemoteKeeper(address, self._around)
            if not is_lost:
                self.keepers[address.name] = keeper
                self._all.addresses.save(address)
        return keeper

    def _on_success(self) -> None:
        for keeper in self.keepers.values():
            keeper.wake()
        self.close_when_unused()

    def _on_failure(self, error: Unreachable) -> None:
        for keeper in self.keepers.values():
            for child in keeper.children.values():
                if not child.stream.is_over:
                    child.cut_off(str(error), needs_login=isinstance(error, NeedsPerson))

    def _on_rest(self, keeper: RemoteKeeper) -> None:
        if keeper.address not in self._all.addresses.all:
            self.keepers.pop(keeper.address.name, None)
        self._all.tell_keeper()
        self.close_when_unused()

    def _on_wrong_machine(self) -> None:
        """The next login may land on the right one."""
        keepers = self.keepers.values()
        if not any(each.attachment.is_open or not each.address.process for each in keepers):
            self.login.close()


class Remotes:
    def __init__(
        self,
        keeper: KeeperConnection,
        history: History,
        sandboxes: Named[SandboxRecord],
        commit: Callable[[], Awaitable[object]],
    ) -> None:
        self.keeper, self.commit, self._sandboxes = keeper, commit, sandboxes
        self.addresses = Addresses(history)
        self.on_stranger: OnStranger
        self.has_all_children = asyncio.Event()
        self._remotes: dict[str, Remote] = {}

    def of(self, name: str | None) -> Remote:
        sandbox = self._sandboxes.find(name or "")
        if sandbox.id not in self._remotes:
            self._remotes[sandbox.id] = Remote(sandbox, self)
        return self._remotes[sandbox.id]

    async def go_on_with(self, held: Collection[str]) -> list[str]:
        """Take the connections among what the local keeper holds, and give their names."""
        taken = []
        for sandbox in self._sandboxes.in_order():
            if (name := held_as(sandbox.id)) in held:
                self.of(sandbox.name).login.go_on_with(await self.keeper.open(name, 0, None))
                taken.append(name)
        return taken

    def start(self, on_stranger: OnStranger) -> None:
        """Once the host has resumed its terminals: reach every keeper, also those with none."""
        self.on_stranger = on_stranger
        self.has_all_children.set()
        for sandbox in self._sandboxes.in_order():
            remote = self.of(sandbox.name)
            for keeper in remote.keepers.values():
                keeper.visit()
            remote.close_when_unused()

    def forget(self, sandbox: SandboxRecord) -> None:
        if remote := self._remotes.pop(sandbox.id, None):
            for keeper in remote.keepers.values():
                keeper.abandon()
            remote.login.close()
        for address in [each for each in self.addresses.all if each.sandbox == sandbox.id]:
            self.addresses.remove(address)

    def tell_keeper(self) -> None:
        """While far jobs run, it is to bring back a host that crashes."""
        keepers = (each for remote in self._remotes.values() for each in remote.keepers.values())
        self.keeper.want_host(any(each.children for each in keepers))
