"""Terminals on their way to and from files. The host opens none: its client streams them."""

import dataclasses
from contextlib import aclosing

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.formats import kinds
from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.host.transfer import acceptance, channel, replay, writing
from jupyter_pty.host.transfer.hidden import HiddenSnapshot
from jupyter_pty.host.transfer.importing import Import
from jupyter_pty.host.transfer.snapshot import Snapshot

_KEPT = "Output is exported as it was printed: look for secrets before you share the file."
_HIDDEN = "Hid {}. Only known ones can be found: look for secrets before you share the file."


class Transfer:
    review = staticmethod(acceptance.review)
    accept = staticmethod(acceptance.accept)
    recording = staticmethod(replay.page)

    def __init__(self, services: Services, terminals: Terminals, watches: Watches) -> None:
        self._services, self._terminals, self._watches = services, terminals, watches

    async def export(
        self,
        terminal: HostedTerminal,
        caller: Caller,
        path: str | None,
        format: models.ExportFormat | None,
        cast_version: int,
        keep_secrets: bool,
    ) -> models.Exported:
        client, format = channel.current(), format or kinds.format_of(path or "")
        if keep_secrets and caller.source == "agent":
            raise PtyError("forbidden", "Only the user can export with the secrets kept. Ask them.")
        hider = terminal.hider_for(dataclasses.replace(caller, hides_secrets=not keep_secrets))
        if hider is None:
            snapshot, hidden, notice = Snapshot(terminal, self._watches), 0, _KEPT
        else:
            snapshot = HiddenSnapshot(terminal, self._watches, hider)
            hidden, is_all = await snapshot.count(format)
            counted = f"{hidden:,} secret{'s' * (hidden != 1)}"
            notice = _HIDDEN.format(counted if is_all else f"at least {counted}")
        header = snapshot.header
        profiles = filter(None, [header.terminal, header.workspace])
        if format == "bundle" and (names := {name for each in profiles for name in each.secrets}):
            notice += f" These variables were left out: {', '.join(sorted(names))}."
        exported = models.Exported(
            terminal=terminal.name,
            path=kinds.file_name(terminal.name, format, gzipped=kinds.is_gzipped(path or "")),
            format=format,
            bytes=0,
            hidden=hidden,
            notice=notice,
        )
        client.announce(exported)
        pieces = writing.pieces(snapshot, format, cast_version)
        if kinds.is_gzipped(exported.path):
            pieces = writing.gzipped(pieces)
        async with aclosing(pieces):
            async for piece in pieces:
                await client.send(piece)
        if terminal.deleted:
            raise PtyError("not_found", f"The terminal {terminal.name!r} has just been deleted.")
        return exported

    async def receive(self, caller: Caller, path: str | None, name: str | None) -> models.Imported:
        new = Import(self._services, caller, path, name)
        await new.read(channel.current())
        return await new.add_to(self._terminals, self._watches)
