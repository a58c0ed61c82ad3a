"""New shells that go on from somewhere: from where a caller stands, or from another terminal."""

import dataclasses
import re
from functools import partial
from typing import Any, NamedTuple

from jupyter_pty import models, secrets
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.commands import variables
from jupyter_pty.host.commands.retries import retried
from jupyter_pty.host.commands.turns import quoted
from jupyter_pty.host.places import launch
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.terminal import access, description, notices
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models.names import is_id, name_for_path

_TIME_TO_START = 5.0
# In a sandbox, these came with one login or one Slurm job, and the next gets its own.
_OF_A_LOGIN = re.compile(r"(SSH|XDG_SESSION|SLURMD?|SRUN|PMIX?)_.*|HOSTNAME|KRB5CCNAME")
_OF_A_SLURM_JOB = re.compile(r".*_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK|TMPDIR")


class _Standing(NamedTuple):
    creator: Caller
    """It has the variables, unless they are a sandbox's: those must never reach a program here."""
    cwd: str
    env: dict[str, str]
    """For the profile."""
    missing: list[str]
    """Secrets that cannot be passed on."""


class Starter:
    def __init__(self, terminals: Terminals) -> None:
        self._terminals = terminals

    async def create(self, caller: Caller, name: str | None, **options: Any) -> HostedTerminal:
        """As `Terminals.create`, but an agent's new terminal starts beside its default one."""
        workspace, sandbox = options.get("workspace"), options.get("sandbox")
        # A workspace has a folder, variables and perhaps a sandbox of its own.
        standing = None if workspace else await self._where_agent_stands(caller, sandbox)
        creator = caller
        if standing is not None and (sandbox or caller.sandbox):
            options["cwd"] = options.get("cwd") or standing.cwd
            options["env"] = standing.env | options.get("env", {})
        elif standing is not None:
            # A folder that is given is relative to the project.
            cwd = caller.cwd if options.get("cwd") else standing.cwd
            creator = dataclasses.replace(standing.creator, cwd=cwd)
        terminal = await self._terminals.create(creator, name, **options)
        if options.get("in_passing") and (notice := self._notice(terminal, caller, standing)):
            notices.post(terminal.record, [notice, terminal.record.shortfall], [])
        return terminal

    async def for_command(self, caller: Caller, name: str | None) -> HostedTerminal:
        """The terminal of that name, which is created if need be."""
        name = caller.terminal if name is None else name
        if is_id(name):
            return self._terminals.find(name, caller)
        return self._terminals.get(name) or await self.create(
            caller, name, unless_it_exists=True, in_passing=True
        )

    async def for_job(
        self,
        caller: Caller,
        name: str | None,
        command: str,
        request_id: str | None,
        place: dict[str, str | None],
    ) -> HostedTerminal:
        """One with a new shell. `place` is the workspace and the sandbox."""
        if name is None or not (is_id(name) or name in self._terminals):
            free_name = partial(self._terminals.numbered, "job")
            return await self.create(caller, name, free_name=free_name, in_passing=True, **place)
        terminal = self._terminals.find(name, caller)
        _check_place(terminal, place)
        standing = await self._where_agent_stands(caller, terminal.record.sandbox)
        await self._renew(terminal, standing.creator if standing else caller, command, request_id)
        return terminal

    async def copy(
        self, source: HostedTerminal, name: str | None, caller: Caller
    ) -> models.Restored:
        record = source.record
        caller, cwd, env, missing = await _standing_of(source, caller)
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
                what = quoted(terminal, caller, running) if running else "a nested shell"
                raise PtyError(
                    "busy",
                    f"{terminal.name!r} is running {what}, which a new job's shell would end. "
                    "Name another terminal, or none.",
                )
            await self._terminals.start_again(terminal, caller, program=None, fresh=True)

    async def _where_agent_stands(self, caller: Caller, sandbox: str | None) -> _Standing | None:
        """An agent stands where its default terminal does, if that is in the same place."""
        own = self._terminals.get(caller.terminal) if caller.source == "agent" else None
        if own is None or own.live is None or own.record.private:
            return None
        if own.record.sandbox != (sandbox or caller.sandbox):
            return None
        return None if access.is_hidden(own.record, caller) else await _standing_of(own, caller)

    def _notice(
        self, terminal: HostedTerminal, caller: Caller, standing: _Standing | None
    ) -> str | None:
        if caller.source != "agent":
            return None
        if terminal.name == caller.terminal:
            is_usual = caller.sandbox is not None or terminal.name == name_for_path(caller.cwd)
            return None if is_usual else f"Your default terminal is new: {terminal.name}."
        if standing is None:
            return f"{terminal.name} is a new terminal."
        if (own := self._terminals.get(caller.terminal)) and (nested := own.commands.nested):
            return (
                f"{terminal.name} is a new terminal in {standing.cwd}, "
                f"outside your default one's nested shell of {nested.login}."
            )
        but = f", but for {', '.join(standing.missing)}" * bool(standing.missing)
        return (
            f"{terminal.name} is a new terminal, with your default one's folder and variables{but}."
        )


async def _standing_of(source: HostedTerminal, caller: Caller) -> _Standing:
    access.check_accepted(source)
    record, now = source.record, await variables.exported(source)
    profile, missing = profile_of(record, source.services.workspaces).env, []
    cwd = source.cwd() if record.sandbox else launch.nearest_folder(source.cwd())
    if record.sandbox is None:
        if source.last_variables is None:  # Secrets that did not outlive a host are empty.
            now = {key: value or caller.env.get(key, "") for key, value in now.items()}
        caller = dataclasses.replace(caller, cwd=cwd, env=now, path_first=None, keeps_env=True)
        beneath = now | profile
    else:
        beneath = source.inheritance.beneath_profile() | profile
        now = {
            key: value
            for key, value in now.items()
            if not _OF_A_LOGIN.fullmatch(key)
            if not ("SLURM_JOB_ID" in now and _OF_A_SLURM_JOB.fullmatch(key))
        }
    changed = {key: value for key, value in now.items() if beneath.get(key) != value}
    # A profile is stored, so it gets no secret that it did not have.
    for key in sorted(changed.keys() - profile.keys()):
        if secrets.is_secret(key, changed[key]):
            missing.append(key)
            del changed[key]
    return _Standing(caller, cwd, record.env | changed, missing)


def _check_place(terminal: HostedTerminal, place: dict[str, str | None]) -> None:
    for kind, wanted in place.items():
        if wanted is not None and getattr(terminal.record, kind) != wanted:
            raise PtyError(
                "conflict",
                f"The terminal {terminal.name!r} exists, and is not in the {kind} "
                f"{wanted[:80]!r}. Name a new one.",
            )
