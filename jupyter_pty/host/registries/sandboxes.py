"""Creating, changing, listing and removing sandboxes."""

import asyncio
import dataclasses
import math
import os
import re
import shutil
from pathlib import Path
from typing import Any

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.places import bubblewrap, sandbox_plan
from jupyter_pty.host.places.sandbox_record import REMOVED, SandboxRecord
from jupyter_pty.host.registries.tokens import Tokens
from jupyter_pty.host.shared.changes import in_background
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import names
from jupyter_pty.system import ssh_config

_LOGIN_TIMEOUT = 5.0
_NOT_ONE_TERMINAL = re.compile(r"-[aW]|--(array|wrap|wait)(=|$)")
_ARGUMENTS = {
    "bubblewrap": ("writable", "readable", "network", "gpus"),
    "ssh": ("host", "options"),
    "command": ("argv",),
    "slurm": ("host", "options", "ssh_options", "idle_minutes"),
}


class Sandboxes:
    def __init__(self, services: Services, terminals: Terminals, tokens: Tokens) -> None:
        self._services, self._terminals, self._store = services, terminals, services.sandboxes
        self._tokens = tokens
        self._logins: dict[str, HostedTerminal] = {}
        self.find = self._store.find

    def listing(self, caller: Caller) -> models.Sandboxes:
        return models.Sandboxes(
            sandboxes=[self._describe(each, caller) for each in self._store.in_order()]
        )

    async def ssh_hosts(self, caller: Caller) -> models.SshHosts:
        home = caller.env.get("HOME") or os.path.expanduser("~")
        names = await asyncio.to_thread(ssh_config.hosts, home)
        known = {each.host: each.name for each in self._store.in_order() if each.kind == "ssh"}
        return models.SshHosts(
            hosts=[models.SshHost(name=name, sandbox=known.get(name)) for name in names]
        )

    def create(
        self, caller: Caller, name: str, kind: models.SandboxKind, **values: Any
    ) -> models.Sandbox:
        self._store.check_free(name)
        given = {key: values[key] for key in values if values[key] or type(values[key]) is float}
        blank = SandboxRecord(id=f"s-{os.urandom(4).hex()}", name=name, kind=kind, cwd=caller.cwd)
        record = self._with(blank, caller, given)
        self._disown(name)  # A crash may have cut the removal of the last one short.
        self._store.save(record)
        return self._describe(record, caller)

    def configure(self, caller: Caller, name: str, **values: Any) -> models.Sandbox:
        record = self.find(name)
        given = {key: value for key, value in values.items() if value is not None}
        changed = vars(self._with(record, caller, given))
        for_new_jobs = ("options", "idle_minutes") if record.kind == "slurm" else ()
        if any(changed[key] != vars(record)[key] for key in changed if key not in for_new_jobs):
            # A terminal that runs would keep what it could reach, or lose the way to its machine.
            _check_unused(name, self._live_users(name))
            self._services.remotes.forget(record)
        vars(record).update(changed)  # In place, since a login that stays holds this record.
        self._store.save(record)
        return self._describe(record, caller)

    def _with(self, old: SandboxRecord, caller: Caller, given: dict[str, Any]) -> SandboxRecord:
        """A checked copy."""
        if foreign := sorted(given.keys() - _ARGUMENTS[old.kind]):
            raise PtyError(
                "invalid",
                f"A sandbox of kind {old.kind!r} has no {foreign[0]!r}. "
                f"It takes: {', '.join(_ARGUMENTS[old.kind]).replace('_', ' ')}.",
                argument=foreign[0],
            )
        record = dataclasses.replace(old, **given)
        record.host = record.host or (record.name if record.kind == "ssh" else None)
        _check(record)
        # No shell stands between these and ssh, which takes the `~` of `-F ~/config` as it is.
        own = "options" if record.kind == "ssh" else "ssh_options"
        setattr(record, own, [*map(os.path.expanduser, getattr(record, own))])
        sandbox_plan.find_program(record, caller.env)
        hidden = bubblewrap.hidden_paths(self._services.folder, caller.env)
        record.writable = [bubblewrap.check_path(p, caller.cwd, hidden) for p in record.writable]
        record.readable = [bubblewrap.check_path(p, caller.cwd, hidden) for p in record.readable]
        return record

    async def reconnect(self, caller: Caller, name: str) -> models.SandboxLogin:
        if self.find(name).kind == "bubblewrap":
            raise PtyError("invalid", f"The sandbox {name!r} is here, and needs no login.")
        login, terminal = self._services.remotes.login(name), self._logins.get(name)
        if not login.is_up and not (terminal and terminal.live):
            self._logins[name] = terminal = await self._terminals.create(
                caller,
                names.free_name(f"{name[:40]}-login", self._terminals),
                only_logs_in=True,
                sandbox=name,
                program="login",
                private=True,
            )
            terminal.record.agent_access = "none"
            terminal.save()
            in_background(self._remove_once_answered(terminal, caller))
        await login.changes.until(lambda: not login.is_being_offered, _LOGIN_TIMEOUT)
        asking = terminal.name if terminal and terminal.live and not login.is_up else None
        return models.SandboxLogin(sandbox=name, terminal=asking)

    async def _remove_once_answered(self, terminal: HostedTerminal, caller: Caller) -> None:
        """One that has failed stays, since it shows why."""
        while terminal.live or terminal.viewers:
            await self._services.journal.changes.next()
        if terminal.record.exit_code == 0 and not terminal.deleted:
            await self._terminals.delete(terminal, caller)

    async def remove(self, name: str) -> None:
        record = self.find(name)
        workspaces = self._services.workspaces.in_order()
        users = [f"the workspace {each.name!r}" for each in workspaces if each.sandbox == name]
        _check_unused(name, self._live_users(name) + users)
        self._disown(name)
        self._store.remove(name)
        self._services.remotes.forget(record)
        await asyncio.to_thread(_remove_folder, record.own_files(self._services.folder))

    def _live_users(self, name: str) -> list[str]:
        live = (each for each in self._terminals.loaded if each.live is not None)
        return [f"the terminal {each.name!r}" for each in live if each.record.sandbox == name]

    def _disown(self, name: str) -> None:
        """Tokens and terminals know a sandbox by its name, and must not pass to the next of it."""
        self._tokens.revoke_for_sandbox(name)
        for terminal in self._terminals.get_each(self._terminals.having(("sandbox", name))):
            terminal.record.sandbox = name + REMOVED
            terminal.save()

    def _describe(self, record: SandboxRecord, caller: Caller) -> models.Sandbox:
        shown = {key: value for key, value in vars(record).items() if key != "cwd"}
        members = [each.name for each in self._terminals.seen_by(caller, ("sandbox", record.name))]
        return models.Sandbox(**shown, members=members)


def _check_unused(name: str, users: list[str]) -> None:
    if users:
        raise PtyError(
            "conflict", f"The sandbox {name!r} is used by {users[0]}. End or change that first."
        )


def _check(record: SandboxRecord) -> None:
    if record.host and (record.host.startswith("-") or len(record.host.split()) != 1):
        fault = "needs one destination as its host. Put the rest in its options"
    elif record.kind == "slurm" and not all(
        each[0].startswith("-") for each in (record.options, record.ssh_options) if each
    ):
        fault = "takes sbatch's and ssh's own arguments, such as `--time=2:00:00`"
    elif record.kind == "slurm" and (odd := [*filter(_NOT_ONE_TERMINAL.match, record.options)]):
        fault = f"makes each terminal one job, so it cannot take {odd[0]!r}"
    elif not 0 < record.idle_minutes < math.inf:
        fault = "needs a number of idle minutes above 0"
    elif record.options and not record.options[0].startswith("-"):
        fault = "takes ssh's own arguments as its options, such as `-p` and then `2222`"
    elif record.kind == "command" and not record.argv:
        fault = "needs the words of a command as its argv, such as those of `docker exec -it box`"
    elif any(
        "\0" in word
        for word in (record.host or "", *record.options, *record.ssh_options, *record.argv)
    ):
        fault = "cannot hold a NUL character in its arguments"
    else:
        return
    raise PtyError("invalid", f"A sandbox of kind {record.kind!r} {fault}.")


def _remove_folder(root: Path) -> None:
    """Some tools, such as Go's, leave folders that their owner may not change."""
    for parent, folders, _ in os.walk(root):
        for path in (os.path.join(parent, name) for name in folders):
            if not os.path.islink(path):
                os.chmod(path, 0o700)
    shutil.rmtree(root, ignore_errors=True)
