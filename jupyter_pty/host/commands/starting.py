"""New shells that go on from somewhere: from where a caller stands, or from another terminal."""

import asyncio
import dataclasses
import itertools
from typing import Any

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.commands import beside
from jupyter_pty.host.commands.retries import retried
from jupyter_pty.host.commands.runner import Runner
from jupyter_pty.host.places import launch
from jupyter_pty.host.shared.changes import uninterrupted
from jupyter_pty.host.terminal import description
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models.names import is_id

_TIME_TO_START = 5.0
_FIRST_OUTPUT = 2000


class Starter:
    def __init__(self, terminals: Terminals, runner: Runner) -> None:
        self._terminals, self._runner = terminals, runner
        self._naming = asyncio.Lock()

    @uninterrupted
    async def start(
        self,
        caller: Caller,
        name: str | None,
        command: str,
        request_id: str | None,
        **place: Any,
    ) -> models.Outcome:
        """`place` is the workspace and the sandbox."""
        launch.check_command(command)
        caller = dataclasses.replace(caller, keeps_env=True)
        if name is not None and (is_id(name) or name in self._terminals):
            terminal = self._terminals.find(name, caller)
            _check_place(terminal, place)
            standing = await beside.of_agent(self._terminals, caller, terminal.record.sandbox)
            await self._renew(
                terminal, standing.creator if standing else caller, command, request_id
            )
        else:
            async with self._naming:
                numbered = (f"job-{number}" for number in itertools.count(1))
                free = next(each for each in numbered if each not in self._terminals)
                terminal = await beside.create(
                    self._terminals,
                    caller,
                    free if name is None else name,
                    in_passing=True,
                    **place,
                )
        return await self._runner.run(
            caller,
            terminal.record.id,
            command,
            timeout=0,
            max_chars=_FIRST_OUTPUT,
            request_id=request_id,
        )

    async def _renew(
        self, terminal: HostedTerminal, caller: Caller, command: str, request_id: str | None
    ) -> None:
        """A new shell, so that nothing is left of the last job's folder and variables."""
        async with terminal.lock:
            if await retried(terminal, caller, request_id, command):
                return
            if live := terminal.live:  # What its rc files run for a moment is no job.
                await terminal.recorder.changes.until(lambda: not live.is_starting, _TIME_TO_START)
            job = await terminal.live.link.first_job() if terminal.live else None
            current, nested = terminal.commands.current, terminal.commands.nested
            running = current.command if current else job
            if running or nested:
                what = f"`{running[:200]}`" if running else "a nested shell"
                raise PtyError(
                    "busy",
                    f"{terminal.name!r} is running {what}, which a new job's shell would end. "
                    "Name another terminal, or none.",
                )
            await self._terminals.start_again(terminal, caller, program=None, fresh=True)

    async def create(self, caller: Caller, name: str | None, **options: Any) -> models.Terminal:
        return description.describe(await beside.create(self._terminals, caller, name, **options))

    async def copy(
        self, source: HostedTerminal, name: str | None, caller: Caller
    ) -> models.Restored:
        record = source.record
        caller, cwd, env, missing = await beside.standing_of(source, caller)
        copy = await self._terminals.create(
            caller,
            name,
            shell=record.shell if record.program is None else None,
            cwd=cwd,
            env=env,
            workspace=record.workspace,
            sandbox=record.sandbox,
            private=record.private,
        )
        if record.agent_access != "full":
            copy.record.agent_access = record.agent_access
            copy.save()
        notice = f"These secrets were not copied, so set them again: {', '.join(missing)}."
        return models.Restored(**vars(description.describe(copy)), notice=notice * bool(missing))


def _check_place(terminal: HostedTerminal, place: dict[str, str | None]) -> None:
    for kind, wanted in place.items():
        if wanted is not None and getattr(terminal.record, kind) != wanted:
            raise PtyError(
                "conflict",
                f"The terminal {terminal.name!r} exists, and is not in the {kind} "
                f"{wanted[:80]!r}. Name a new one.",
            )
