"""Taking checkpoints, comparing them, and opening a terminal from one."""

import dataclasses
import itertools
import os
import re
import time

from jupyter_pty import models, secrets
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history import History
from jupyter_pty.history.records import CheckpointRecord
from jupyter_pty.host.commands import variables
from jupyter_pty.host.commands.archive import describe_command
from jupyter_pty.host.terminal import access, description
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import names

_LONGEST_LABEL, _LONGEST_NOTE = 200, 10_000


class Checkpoints:
    def __init__(self, history: History, terminals: Terminals) -> None:
        self._history, self._terminals = history, terminals

    async def add(
        self, terminal: HostedTerminal, label: str | None, note: str
    ) -> models.Checkpoint:
        if label is not None and not (label.strip() and label.isprintable()):
            raise PtyError(
                "invalid", f"The label {label[:80]!r} must be one line of printable text."
            )
        if len(label or "") > _LONGEST_LABEL or len(note) > _LONGEST_NOTE:
            raise PtyError(
                "limit", f"A label holds {_LONGEST_LABEL} characters and a note {_LONGEST_NOTE:,}."
            )
        if label is None:
            taken = {
                each.label for each in await self._history.list_checkpoints(terminal.record.id)
            }
            label = next(str(n) for n in itertools.count(len(taken) + 1) if str(n) not in taken)
        record = await _now(terminal, label, note)
        if terminal.deleted:
            raise PtyError("not_found", f"The terminal {terminal.name!r} has just been deleted.")
        self._history.save_checkpoint(record)
        terminal.services.journal.touch("checkpoints")
        return _describe(record, terminal.name)

    async def of(self, terminal: HostedTerminal | None, caller: Caller) -> list[models.Checkpoint]:
        records = await self._history.list_checkpoints(terminal.record.id if terminal else None)
        return [
            _describe(record, owner.name)
            for record in records
            if (owner := self._terminals.listed(record.terminal_id))
            if not access.is_hidden(owner, caller)
        ]

    async def owner(self, checkpoint: str, name: str | None, caller: Caller) -> HostedTerminal:
        """A checkpoint's id is enough to tell its terminal."""
        if name in (None, caller.terminal):
            name = await self._history.checkpoint_owner(checkpoint) or name
        return self._terminals.find(name, caller)

    async def find(self, terminal: HostedTerminal, wanted: str) -> CheckpointRecord:
        """By id, or the latest with that label: a notebook that is run again repeats its labels."""
        records = await self._history.list_checkpoints(terminal.record.id)
        found = [r for r in records if r.id == wanted] or [r for r in records if r.label == wanted]
        if not found:
            labels = ", ".join(repr(each.label) for each in records[-10:]) or "none"
            raise PtyError(
                "not_found",
                f"{terminal.name!r} has no checkpoint {wanted[:80]!r}. It has: {labels}.",
            )
        return found[-1]

    async def remove(self, terminal: HostedTerminal, wanted: str) -> None:
        self._history.remove_checkpoint(await self.find(terminal, wanted))
        terminal.services.journal.touch("checkpoints")

    async def diff(self, terminal: HostedTerminal, start: str, end: str | None) -> models.Diff:
        before = await self.find(terminal, start)
        after = await (_now(terminal, "", "") if end is None else self.find(terminal, end))
        if (after.line, after.last_command_id) < (before.line, before.last_command_id):
            raise PtyError("invalid", f"{end!r} was taken before {start!r}. Swap them.")
        commands = await self._history.commands_between(
            terminal.record.id, before.last_command_id, after.last_command_id
        )
        old, new = (
            each.env | dict.fromkeys(each.secrets, secrets.MASK) for each in (before, after)
        )
        return models.Diff(
            terminal=terminal.name,
            start=before.label,
            end=None if end is None else after.label,
            commands=[describe_command(command, terminal.name) for command in commands],
            cwd=models.Change(before=before.cwd, after=after.cwd)
            if before.cwd != after.cwd
            else None,
            env={
                name: models.Change(before=old.get(name), after=new.get(name))
                for name in sorted(old.keys() | new.keys())
                if old.get(name) != new.get(name)
            },
            first_line=before.line + 1,
            last_line=after.line,
        )

    async def restore(
        self, terminal: HostedTerminal, wanted: str, name: str | None, caller: Caller
    ) -> models.Restored:
        access.check_accepted(terminal)
        record = await self.find(terminal, wanted)
        sandbox, inherited = terminal.record.sandbox, {}
        workspace = terminal.record.workspace if caller.sandbox is None else None
        shared = terminal.services.workspaces.find(workspace).env if workspace else {}
        if sandbox is None:  # The way into a sandbox needs the caller's whole environment.
            inherited = {key: caller.env[key] for key in record.secrets if key in caller.env}
            caller = dataclasses.replace(caller, env=inherited, path_first=None)
        restored = await self._terminals.create(
            caller,
            name,
            free_name=lambda: names.free_name(_name_for(terminal, record), self._terminals),
            sandbox=sandbox,
            private=terminal.record.private,
            shell=terminal.record.shell,
            cwd=record.cwd,
            # What it has from its workspace goes on following that.
            env={key: value for key, value in record.env.items() if shared.get(key) != value},
            cols=terminal.record.cols,
            rows=terminal.record.rows,
        )
        if workspace is not None:  # Joined only now, or its startup commands would run.
            await self._terminals.configure(restored, caller, workspace=workspace)
        notice = (
            "Only the folder and variables are restored: files and processes are not rolled back."
        )
        if missing := sorted(set(record.secrets) - {*inherited, *shared}):
            notice += f" These secrets were not stored, so set them again: {', '.join(missing)}."
        return models.Restored(**vars(description.describe(restored)), notice=notice)


def _name_for(terminal: HostedTerminal, checkpoint: CheckpointRecord) -> str:
    label = re.sub(r"[^\w.]+", "-", checkpoint.label).strip("-")[:20]
    return f"{terminal.name[:40]}-at-{label or 'checkpoint'}"


async def _now(terminal: HostedTerminal, label: str, note: str) -> CheckpointRecord:
    env, hidden = secrets.parted(await variables.exported(terminal))
    screen = await terminal.recorder.current_screen()
    return CheckpointRecord(
        id=f"c-{os.urandom(4).hex()}",
        terminal_id=terminal.record.id,
        label=label,
        note=note,
        line=terminal.recorder.transcript.settled,
        last_command_id=terminal.commands.latest.id if terminal.commands.latest else 0,
        created=time.time(),
        cwd=terminal.cwd(),
        screen=screen.ansi(),
        env=dict(sorted(env.items())),
        secrets=sorted(hidden),
    )


def _describe(record: CheckpointRecord, terminal: str) -> models.Checkpoint:
    return models.Checkpoint(
        id=record.id,
        terminal=terminal,
        label=record.label,
        note=record.note,
        line=record.line,
        created=record.created,
        cwd=record.cwd,
        screen=record.screen,
        env=record.env,
        secrets=record.secrets,
    )
