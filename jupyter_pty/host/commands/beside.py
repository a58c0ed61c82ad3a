"""New terminals that go on from another's present folder and exported variables."""

import dataclasses
import re
from typing import Any, NamedTuple

from jupyter_pty import secrets
from jupyter_pty.caller import Caller
from jupyter_pty.host.commands import variables
from jupyter_pty.host.places import launch
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.terminal import access, notices
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models.names import name_for_path

# In a sandbox, these came with one login or one Slurm job, and the next gets its own.
_OF_A_LOGIN = re.compile(r"(SSH|XDG_SESSION|SLURMD?|SRUN|PMIX?)_.*|HOSTNAME|KRB5CCNAME")
_OF_A_SLURM_JOB = re.compile(r".*_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK|TMPDIR")


class Standing(NamedTuple):
    creator: Caller
    """It has the variables, unless they are a sandbox's: those must never reach a program here."""
    cwd: str
    env: dict[str, str]
    """For the profile."""
    missing: list[str]
    """Secrets that cannot be passed on."""


async def standing_of(source: HostedTerminal, caller: Caller) -> Standing:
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
    return Standing(caller, cwd, record.env | changed, missing)


async def of_agent(terminals: Terminals, caller: Caller, sandbox: str | None) -> Standing | None:
    """An agent stands where its default terminal does, if that is in the same place."""
    own = terminals.get(caller.terminal) if caller.source == "agent" else None
    if own is None or own.live is None or own.record.private:
        return None
    if own.record.sandbox != (sandbox or caller.sandbox) or access.is_hidden(own.record, caller):
        return None
    return await standing_of(own, caller)


async def create(
    terminals: Terminals, caller: Caller, name: str | None, **options: Any
) -> HostedTerminal:
    """As `Terminals.create`, but an agent's new terminal starts beside its default one."""
    workspace, sandbox = options.get("workspace"), options.get("sandbox")
    # A workspace has a folder, variables and perhaps a sandbox of its own.
    creator, standing = caller, None if workspace else await of_agent(terminals, caller, sandbox)
    if standing is not None and (sandbox or caller.sandbox):
        options["cwd"] = options.get("cwd") or standing.cwd
        options["env"] = standing.env | options.get("env", {})
    elif standing is not None:
        cwd = caller.cwd if options.get("cwd") else standing.cwd  # That one is from the project.
        creator = dataclasses.replace(standing.creator, cwd=cwd)
    terminal = await terminals.create(creator, name, **options)
    if options.get("in_passing") and (notice := _notice(terminals, terminal, caller, standing)):
        notices.post(terminal.record, [notice, terminal.record.shortfall], [])
    return terminal


def _notice(
    terminals: Terminals, terminal: HostedTerminal, caller: Caller, standing: Standing | None
) -> str | None:
    if caller.source != "agent":
        return None
    if terminal.name == caller.terminal:
        is_usual = caller.sandbox is not None or terminal.name == name_for_path(caller.cwd)
        return None if is_usual else f"Your default terminal is new: {terminal.name}."
    if standing is None:
        return f"{terminal.name} is a new terminal."
    if (own := terminals.get(caller.terminal)) and (nested := own.commands.nested):
        return (
            f"{terminal.name} is a new terminal in {standing.cwd}, "
            f"outside your default one's nested shell of {nested.login}."
        )
    but = f", but for {', '.join(standing.missing)}" * bool(standing.missing)
    return f"{terminal.name} is a new terminal, with your default one's folder and variables{but}."
