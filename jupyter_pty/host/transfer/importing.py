"""One import, from its first byte to a terminal that is listed, or to nothing at all."""

import asyncio
import os
import time
from collections.abc import Iterator

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.formats import kinds, records
from jupyter_pty.formats.reading import FileReader
from jupyter_pty.formats.records import Record, Remark
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.events.records import from_portable
from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.link import local
from jupyter_pty.host.shared.changes import uninterrupted
from jupyter_pty.host.terminal import access, description
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.host.transfer import acceptance
from jupyter_pty.host.transfer.channel import Channel
from jupyter_pty.host.transfer.storing import Storing
from jupyter_pty.models import names

_TURN = 0.005
"""Seconds for which an import may keep the event loop from other terminals."""
_MOST_BACKLOG = 2**20
_TO_ACCEPT = "It starts nothing until the user has reviewed and accepted it."


class Import:
    def __init__(
        self, services: Services, caller: Caller, path: str | None, name: str | None
    ) -> None:
        if name is not None:
            names.check_name(name)
        self._services, self._caller, self._history = services, caller, services.history
        self._name, now = name, time.time()
        self._record = TerminalRecord(
            id=names.new_id(),
            name=acceptance.usable_name(kinds.stem(path or "")) or "import",
            state="exited",
            created=now,
            last_activity=now,
            cwd=caller.cwd,
            cols=services.settings.cols,
            rows=services.settings.rows,
            shell=services.settings.shell or local.programs.default_shell(caller.env),
            agent_access=access.first_access(caller),
            source=caller.source,
            client=caller.client,
            accepted=False,
        )
        self._storing = Storing(self._history, self._record, caller)
        self._header: records.Header | None = None
        self._remarks: list[str] = []
        self._turn_ends = 0.0

    async def read(self, client: Channel) -> None:
        """Store the file, or nothing of it."""
        services = self._services
        most_bytes = services.settings.import_mb * 10**6
        reader = FileReader(services.screens.engine, most_bytes, time.time())
        self._history.prepare(self._record)
        try:
            while data := await client.receive():
                await self._take(reader.feed(data))
            await self._take(reader.finish())
            await self._history.flush()
        except BaseException:
            await uninterrupted(self._history.delete_terminal)(self._record.id)
            raise

    async def _take(self, found: Iterator[Record | Remark | None]) -> None:
        for record in found:
            if isinstance(record, Remark):
                self._remarks.append(record.text)
            elif isinstance(record, records.Header):
                self._begin(record)
            elif record is not None:
                await self._storing.add(record)
            if self._history.backlog > _MOST_BACKLOG:
                await self._history.flush()
            elif time.monotonic() > self._turn_ends:
                await asyncio.sleep(0)
                self._turn_ends = time.monotonic() + _TURN

    def _begin(self, header: records.Header) -> None:
        self._remarks += acceptance.make_safe(header)
        self._watches = from_portable(header.watches)
        self._header, record, profile = header, self._record, header.terminal
        record.name = self._name or acceptance.usable_name(profile.name) or record.name
        record.created = min(header.created, record.created)
        record.cwd = os.path.join(record.cwd, profile.cwd) if profile.cwd else record.cwd
        record.shell, record.program = profile.shell or record.shell, header.program
        if header.workspace and header.workspace.shell != record.shell:
            record.own = ["shell"]  # Or the workspace's would win over it.
        record.env, record.startup_commands = profile.env, profile.startup_commands

    @uninterrupted
    async def add_to(self, terminals: Terminals, watches: Watches) -> models.Imported:
        assert self._header is not None
        acceptance.hold(self._record, self._header.workspace, self._remarks)
        extent = await self._history.extent(self._record.id)
        terminal = await terminals.add_ended(self._record, extent, self._caller)
        terminal.note("imported", self._caller.sender)
        self._services.journal.touch("checkpoints")
        watches.adopt(terminal, self._watches)
        notice = " ".join([*self._remarks, _TO_ACCEPT])
        imported = models.Imported(**vars(description.describe(terminal)), notice=notice)
        imported.steps = access.steps_to_accept(terminal.name)
        return imported
