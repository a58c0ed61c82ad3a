"""The variables that a terminal has from its creator, beneath those of its profile."""

import dataclasses
import os
from collections.abc import Mapping

from jupyter_pty import secrets
from jupyter_pty.caller import Caller
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.places import bubblewrap
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.host.shared.named import Named
from jupyter_pty.system import lifetimes
from jupyter_pty.system.process_settings import ProcessSettings

_SSH_AGENT = "SSH_AUTH_SOCK"


class Inheritance:
    def __init__(self, record: TerminalRecord, sandboxes: Named[SandboxRecord]) -> None:
        self._record, self._sandboxes = record, sandboxes
        self.env: dict[str, str] | None = None
        """The creator's whole environment. History has it only without its secrets."""

    def take_from(self, caller: Caller) -> None:
        record, self.env = self._record, dict(caller.env)
        record.inherited_env = {
            name: None if secrets.is_secret(name, value) else value
            for name, value in caller.env.items()
        }
        record.path_first, record.unset = caller.path_first, []
        record.process_settings = vars(caller.process) if caller.process else None
        is_callers_own = caller.owner_pid is not None and record.name == caller.terminal
        record.owner = lifetimes.identity(caller.owner_pid) if is_callers_own else None

    def drop(self, variables: list[str]) -> None:
        record = self._record
        if record.sandbox is not None:
            # The program that sets it up keeps them: they say where it leads, and what to hide.
            record.unset = sorted({*record.unset, *variables})
            return
        for name in variables:
            record.inherited_env.pop(name, None)
        if self.env is not None:
            self.env = {name: value for name, value in self.env.items() if name not in variables}

    def known(self) -> dict[str, str]:
        """None count in a sandbox, which has its own rules for them."""
        return self._variables({}) if self._record.sandbox is None else {}

    def beneath_profile(self) -> dict[str, str]:
        """What a variable of a live shell goes back to once the profile no longer has it."""
        record = self._record
        if record.sandbox is None:
            return self.known()
        known = {name: value for name, value in record.arrival.items() if name != "PWD"}
        sandbox = self._sandboxes.by_name.get(record.sandbox)
        if sandbox is not None and sandbox.kind == "bubblewrap":
            known |= bubblewrap.variables(record.inherited_env)
        return {name: value for name, value in known.items() if name not in record.unset}

    def as_creator(self, caller: Caller) -> Caller:
        """The caller of a restart, with the variables and settings of the terminal's creator."""
        record, env = self._record, self._variables(caller.env)
        # The creator's ssh agent may have gone with an earlier login.
        if _SSH_AGENT in caller.env and not os.path.exists(env.get(_SSH_AGENT, os.sep)):
            env[_SSH_AGENT] = caller.env[_SSH_AGENT]
        stored = record.process_settings
        process = ProcessSettings(**stored) if stored else caller.process
        return dataclasses.replace(caller, env=env, path_first=record.path_first, process=process)

    def _variables(self, env: Mapping[str, str]) -> dict[str, str]:
        """Secrets did not outlive the last host, so they then come from `env`."""
        if self.env:
            return dict(self.env)
        stored = self._record.inherited_env.items()
        filled = {name: env.get(name) if value is None else value for name, value in stored}
        return {name: value for name, value in filled.items() if value is not None}
