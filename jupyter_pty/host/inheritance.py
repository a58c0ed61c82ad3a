"""The variables that a terminal has from its creator, beneath those of its profile."""

import dataclasses
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from jupyter_pty import secrets
from jupyter_pty.caller import Caller
from jupyter_pty.host import processes
from jupyter_pty.host.sandboxes import bubblewrap
from jupyter_pty.system.process_settings import ProcessSettings

if TYPE_CHECKING:
    from jupyter_pty.host.terminal import HostedTerminal

_SSH_AGENT = "SSH_AUTH_SOCK"


def inherit(terminal: "HostedTerminal", caller: Caller) -> None:
    record = terminal.record
    terminal.inherited = caller.env
    record.inherited_env = {
        name: None if secrets.is_secret(name, value) else value
        for name, value in caller.env.items()
    }
    record.resume |= {"path_first": caller.path_first, "unset": []}
    record.resume["process"] = caller.process and vars(caller.process)
    is_callers_own = caller.owner_pid is not None and record.name == caller.terminal
    record.resume["owner"] = processes.identity(caller.owner_pid) if is_callers_own else None


def disinherit(terminal: "HostedTerminal", variables: list[str]) -> None:
    record = terminal.record
    if record.sandbox is not None:
        # The program that sets it up keeps them: they say where it leads, and what to hide.
        record.resume["unset"] = sorted({*record.resume.get("unset", ()), *variables})
        return
    for name in variables:
        record.inherited_env.pop(name, None)
    if terminal.inherited is not None:
        terminal.inherited = {k: v for k, v in terminal.inherited.items() if k not in variables}


def beneath_profile(terminal: "HostedTerminal") -> dict[str, str]:
    """What a variable of a live shell goes back to once the profile no longer has it."""
    record = terminal.record
    if record.sandbox is None:
        return terminal.known_inheritance()
    known = {k: v for k, v in record.resume.get("arrival", {}).items() if k != "PWD"}
    sandbox = terminal.services.sandboxes.by_name.get(record.sandbox)
    if sandbox is not None and sandbox.kind == "bubblewrap":
        known |= bubblewrap.variables(terminal.inherited or _with_secrets(record.inherited_env, {}))
    return {k: v for k, v in known.items() if k not in record.resume.get("unset", ())}


def as_creator(terminal: "HostedTerminal", caller: Caller) -> Caller:
    """The caller of a restart, with the variables and settings of the terminal's creator."""
    record = terminal.record
    env = dict(terminal.inherited or _with_secrets(record.inherited_env, caller.env))
    # The creator's ssh agent may have gone with an earlier login.
    if _SSH_AGENT in caller.env and not os.path.exists(env.get(_SSH_AGENT, os.sep)):
        env[_SSH_AGENT] = caller.env[_SSH_AGENT]
    stored, path_first = record.resume.get("process"), record.resume.get("path_first")
    process = ProcessSettings(**stored) if stored else caller.process
    return dataclasses.replace(caller, env=env, path_first=path_first, process=process)


def _with_secrets(stored: Mapping[str, str | None], env: Mapping[str, str]) -> dict[str, str]:
    """Secrets did not outlive the last host, so they come from whoever restarts the terminal."""
    filled = {name: env.get(name) if value is None else value for name, value in stored.items()}
    return {name: value for name, value in filled.items() if value is not None}
