"""Workspaces: groups of terminals that share a profile."""

import asyncio
import dataclasses
from collections.abc import Callable, Iterable

from jupyter_pty import models, secrets
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.link import local
from jupyter_pty.host.places import launch
from jupyter_pty.host.places.profiles import WorkspaceRecord
from jupyter_pty.host.terminal import access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import Listed
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals


class Workspaces:
    def __init__(self, services: Services, terminals: Terminals) -> None:
        self._services, self._terminals = services, terminals
        self._store = services.workspaces
        self.find = services.workspaces.find
        self.on_remove: list[Callable[[str], None]] = []
        """Called with the workspace's name."""

    def listing(self, caller: Caller) -> models.Workspaces:
        return models.Workspaces(
            workspaces=[self.describe(each, caller) for each in self._store.in_order()]
        )

    def describe(self, record: WorkspaceRecord, caller: Caller) -> models.Workspace:
        return models.Workspace(
            **vars(dataclasses.replace(record, env=secrets.masked(record.env))),
            members=[each.name for each in self._seen(record.name, caller)],
        )

    def status(self, name: str, caller: Caller) -> models.WorkspaceStatus:
        return models.WorkspaceStatus(
            **vars(self.describe(self.find(name), caller)),
            terminals=[self._terminals.describe(each) for each in self._seen(name, caller)],
        )

    def create(self, caller: Caller, name: str, **values: object) -> WorkspaceRecord:
        self._store.check_free(name)
        record = self._with(WorkspaceRecord(name=name), caller, values)
        self._store.save(record)
        return record

    async def configure(
        self,
        caller: Caller,
        name: str,
        set_env: dict[str, str],
        unset_env: list[str],
        **values: object,
    ) -> WorkspaceRecord:
        old, members = self.find(name), self._changeable(name, caller)
        env = launch.changed_variables(old.env, set_env, unset_env)
        record = self._with(old, caller, values | {"env": env})
        for terminal in members:
            access.check_place(terminal.record, record)
        self._store.save(record)
        await _sync(members, {*set_env, *(old.env.keys() - env.keys())})
        return record

    async def apply(self, name: str, caller: Caller) -> None:
        record, members = self.find(name), self._changeable(name, caller)
        if record.cwd is not None and record.sandbox is None:
            launch.check_folder(record.cwd, caller.cwd)  # The unseen `cd` would fail in silence.
        for terminal in members:
            if terminal.live is not None and terminal.live.shell is not None:
                sender = caller.sender
                terminal.live.shell.add_startup(record.startup_commands, sender)
        await _sync(members, record.env, with_folder=True)

    async def remove(self, name: str, caller: Caller) -> None:
        record, members = self.find(name), self._changeable(name, caller)
        for terminal in members:
            terminal.record.workspace = None
            terminal.save()
        self._store.remove(name)
        for listener in self.on_remove:
            listener(name)
        await _sync(members, record.env)

    def _seen(self, name: str, caller: Caller) -> list[Listed]:
        return self._terminals.seen_by(caller, ("workspace", name))

    def _changeable(self, name: str, caller: Caller) -> list[HostedTerminal]:
        """A variable can run code, so to change a workspace is to change each of its terminals."""
        members = self._terminals.having(("workspace", name))
        if not all(access.may_change(each, caller) for each in members):
            raise PtyError(
                "forbidden",
                f"The workspace {name!r} has a terminal that agents may not change. Ask the user.",
            )
        return list(self._terminals.get_each(members))

    def _with(
        self, old: WorkspaceRecord, caller: Caller, values: dict[str, object]
    ) -> WorkspaceRecord:
        """A checked copy. None leaves a value as it is, and an empty text clears it."""
        given = {k: None if v == "" else v for k, v in values.items() if v is not None}
        record = dataclasses.replace(old, **given)  # type: ignore[arg-type]
        launch.check_variables(record.env)
        for command in record.startup_commands:
            launch.check_command(command)
        if record.sandbox is not None:
            # Its folder and shell are the sandbox's, and are checked when a terminal starts there.
            self._services.sandboxes.find(record.sandbox)
            return record
        if record.cwd is not None and given.keys() & {"cwd", "sandbox"}:
            record.cwd = launch.check_folder(record.cwd, caller.cwd)
        if record.shell is not None and given.keys() & {"shell", "sandbox"}:
            argv = local.programs.words_of(record.shell, "shell")
            launch.locate(argv, "shell", caller.env | record.env, record.cwd or caller.cwd)
        return record


async def _sync(
    members: list[HostedTerminal], variables: Iterable[str], *, with_folder: bool = False
) -> None:
    await asyncio.gather(
        *(
            each.sync_profile(set(variables) - each.record.env.keys(), with_folder=with_folder)
            for each in members
        )
    )
