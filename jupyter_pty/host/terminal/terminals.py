"""All of a host's terminals: finding them, and starting and ending their processes."""

import asyncio
import dataclasses
import difflib
import itertools
from collections.abc import Awaitable, Callable
from typing import Any

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history import Extent
from jupyter_pty.history.records import CommandRecord, TerminalRecord
from jupyter_pty.host.places import launch
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.shared.changes import uninterrupted
from jupyter_pty.host.terminal import access, adoption, description, notices, planner, transitions
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import CLOSED, Index, Key, Listed
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.models import names
from jupyter_pty.steps import Step

_LIST = Step("List the terminals", "list_terminals")


class Terminals(Index):
    def __init__(self, services: Services) -> None:
        super().__init__(services)
        self.on_delete: list[Callable[[HostedTerminal], None]] = []
        self.on_full: list[Callable[[], Awaitable[None]]] = []
        """Called when no more may run, and may end one."""
        self._naming = asyncio.Lock()
        """Held from a name's check until its terminal is listed."""

    async def load(self) -> list[str]:
        """What the health report should say of the last host's end."""
        return await adoption.take_over(self._services, self)

    def describe(self, terminal: HostedTerminal | Listed) -> models.Terminal:
        return description.describe(
            terminal if isinstance(terminal, HostedTerminal) else self.peek(terminal)
        )

    def seen_by(self, caller: Caller, key: Key | None = None) -> list[Listed]:
        """With no key, all of them."""
        among = self.everything() if key is None else self.having(key)
        return [each for each in among if not access.is_hidden(each, caller)]

    def hidden_from(self, caller: Caller) -> list[str]:
        if caller.sandbox is None and caller.source != "agent":
            return []
        among = self.having(CLOSED) if caller.sandbox is None else self.everything()
        return [each.id for each in among if access.is_hidden(each, caller)]

    def find(self, name: str | None, caller: Caller) -> HostedTerminal:
        if terminal := self.get(caller.terminal if name is None else name):
            access.check_access(terminal, caller)
            return terminal
        if name is None or name == caller.terminal:
            start = Step("Start one with a command", "run_command", needs="command")
            raise PtyError("not_found", "This project has no terminal yet.", start, _LIST)
        close = difflib.get_close_matches(name[:100], [t.name for t in self.seen_by(caller)], n=1)
        guess = f" Did you mean {close[0]!r}?" if close else ""
        raise PtyError("not_found", f"There is no terminal {name[:100]!r}.{guess}", _LIST)

    async def find_with_command(
        self, name: str | None, command_id: int | None, caller: Caller
    ) -> tuple[HostedTerminal, CommandRecord | None]:
        """A command's id is enough to tell its terminal."""
        if command_id is None:
            return self.find(name, caller), None
        latest = (each.commands.latest for each in self.loaded)
        command = next((each for each in latest if each and each.id == command_id), None)
        command = command or await self._services.history.get_command(command_id)
        if command is not None and name in (None, caller.terminal):
            name = command.terminal_id
        terminal = self.find(name, caller) if command or name else None
        if command is None or terminal is None or command.terminal_id != terminal.record.id:
            where = f" in {terminal.name!r}" if terminal else ""
            raise PtyError(
                "not_found",
                f"There is no command {command_id}{where}.",
                Step("List the commands", "list_commands"),
            )
        return terminal, command

    @uninterrupted
    async def create(
        self,
        caller: Caller,
        name: str | None = None,
        *,
        free_name: Callable[[], str] | None = None,
        unless_it_exists: bool = False,
        in_passing: bool = False,
        only_logs_in: bool = False,
        **options: Any,
    ) -> HostedTerminal:
        """`options` are a `TerminalOptions`. `in_passing`: only a command was asked for."""
        async with self._naming:
            if unless_it_exists and name is not None and (existing := self.get(name)):
                return existing
            name = (free_name or self.numbered)() if name is None else name
            self._check_free(name)
            record = planner.new_record(
                name, planner.TerminalOptions(**options), caller, self._services
            )
            plan = planner.plan(record, caller, self._services, is_new=True)
            if plan.entry is not None:
                plan.entry.only_logs_in = only_logs_in
            record.by_tool = in_passing or caller.source in ("agent", "notebook")
            await transitions.await_first_login(self.loaded, record.sandbox)
            await self._make_room()
            self._services.history.prepare(record)
            terminal = self._new(record, None)
            terminal.inheritance.take_from(caller)
            await terminal.start(plan, caller.sender)
            self._keep(terminal)
        try:
            await transitions.enter(terminal)
        except PtyError:
            await self.delete(terminal, caller)
            raise
        return terminal

    async def add_ended(
        self, record: TerminalRecord, extent: Extent, caller: Caller
    ) -> HostedTerminal:
        """List a terminal whose history is stored already. A name that is taken gets a number."""
        async with self._naming:
            record.name = names.free_name(record.name, self)
            terminal = self.add(record, extent)
        terminal.inheritance.take_from(caller)
        terminal.save()
        return terminal

    async def configure(
        self,
        terminal: HostedTerminal,
        caller: Caller,
        *,
        name: str | None = None,
        set_env: dict[str, str] | None = None,
        unset_env: list[str] | None = None,
        startup_commands: list[str] | None = None,
        workspace: str | None = None,
        agent_access: models.AgentAccess | None = None,
        pinned: bool | None = None,
    ) -> None:
        """None leaves a value as it is. Everything is checked before anything changes."""
        record, services, sender = terminal.record, self._services, caller.sender
        set_env, unset_env = set_env or {}, unset_env or []
        if agent_access is not None and caller.source == "agent":
            raise PtyError("forbidden", "Only the user can change what agents may do. Ask them.")
        env = launch.changed_variables(record.env, set_env, unset_env)
        launch.check_startup(startup_commands or [], record.program)
        if workspace is not None:
            access.check_unconfined(caller, "use a workspace")
        if workspace:
            access.check_place(record, services.workspaces.find(workspace))
        if name is not None and name != record.name:
            self._check_free(name)
            terminal.note("renamed", sender, f"from {record.name} to {name}")
            self._set_name(record, name)
        if agent_access is not None and agent_access != record.agent_access:
            terminal.note("agent_access", sender, agent_access)
            record.agent_access = agent_access
        if pinned is not None:
            record.pinned = pinned
        if startup_commands is not None:
            record.startup_commands = startup_commands
        before, record.env = profile_of(record, services.workspaces).env, env
        if workspace is not None:
            record.workspace = workspace or None
            services.journal.touch("workspaces")
        terminal.inheritance.drop(unset_env)
        terminal.save()
        changed = before.items() ^ profile_of(record, services.workspaces).env.items()
        if variables := {*set_env, *unset_env, *(name for name, _ in changed)}:
            await terminal.sync_profile(variables)

    @uninterrupted
    async def kill(
        self,
        terminal: HostedTerminal,
        signal: str = "HUP",
        only_if: Callable[[HostedTerminal], bool] = lambda _: True,
    ) -> None:
        async with terminal.lock:
            if only_if(terminal):
                await transitions.end(terminal, signal)

    @uninterrupted
    async def restart(self, terminal: HostedTerminal, caller: Caller, *, fresh: bool) -> None:
        async with terminal.lock:
            await self.start_again(terminal, caller, program=terminal.record.program, fresh=fresh)

    async def start_again(
        self,
        terminal: HostedTerminal,
        caller: Caller,
        *,
        program: str | None,
        fresh: bool = False,
        with_startup: bool = True,
    ) -> None:
        """The caller holds the terminal's lock."""
        record = terminal.record
        if terminal.deleted:
            raise PtyError("not_found", f"The terminal {record.name!r} has just been deleted.")
        access.check_accepted(terminal)
        if terminal.live is None:
            await self._make_room()
        cwd = planner.folder_for_restart(terminal, caller, fresh=fresh)
        # Planned before anything is ended, so that a shell which has gone missing changes nothing.
        planned = dataclasses.replace(record, cwd=cwd, program=program)
        creator = caller if fresh else terminal.inheritance.as_creator(caller)
        plan = planner.plan(planned, creator, self._services, is_new=False)
        notice = notices.new_shell(record, is_restart=terminal.live is not None)
        await transitions.end(terminal, "HUP")
        record.cwd, record.program = cwd, program
        if fresh:
            terminal.inheritance.take_from(caller)
        sender, notice = caller.sender, notice if plan.dialect else ""
        await terminal.start(plan, sender, with_startup=with_startup, notice=notice)
        if fresh and not record.shortfall:
            terminal.take_notice(caller)  # It asked for a blank shell, as a new kernel does.
        await transitions.enter(terminal)

    @uninterrupted
    async def delete(self, terminal: HostedTerminal, caller: Caller) -> None:
        async with terminal.lock:
            await transitions.end(terminal, "HUP")
            terminal.deleted = True
            self._remove(terminal)
            self._services.secrets.forget(terminal.record)
            terminal.recorder.changes.notify()
            for listener in self.on_delete:
                listener(terminal)
            # Its own events go with it, and this one names nothing of it.
            self._services.journal.add(None, "terminal", "deleted", caller.sender)
            await self._services.history.delete_terminal(terminal.record.id)

    @property
    def is_full(self) -> bool:
        return (
            sum(each.live is not None for each in self.loaded)
            >= self._services.settings.max_terminals
        )

    async def _make_room(self) -> None:
        for listener in self.on_full if self.is_full else ():
            await listener()
        if self.is_full:
            most = self._services.settings.max_terminals
            raise PtyError(
                "limit",
                f"{most:,} terminals are running, the most that the setting max_terminals allows. "
                "End some.",
                _LIST,
                Step("End one", "kill_terminal", needs="terminal"),
            )

    def _check_free(self, name: str) -> None:
        names.check_name(name)
        if name in self:
            raise PtyError(
                "conflict",
                f"There is already a terminal {name!r}. Use it, delete it, or choose another name.",
            )

    def numbered(self, stem: str = "term") -> str:
        return next(name for n in itertools.count(1) if (name := f"{stem}-{n}") not in self)
