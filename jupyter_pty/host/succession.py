"""Taking over what history and the keeper have from the last host."""

import asyncio
import logging
from collections.abc import Callable

from jupyter_pty import names
from jupyter_pty.history import Extent
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.keeper_link import Child
from jupyter_pty.host.services import Services
from jupyter_pty.host.shell import recovery
from jupyter_pty.host.terminal import HostedTerminal

log = logging.getLogger(__name__)

Enlist = Callable[[TerminalRecord, Extent | None], HostedTerminal]

_CRASH = "The host crashed here. The last moment of output may be missing."
_FORGOTTEN = "The last host took the earlier output with it, so lines count from 1 again."


async def take_over(services: Services, enlist: Enlist) -> int:
    """How many terminals may have lost output to a crash."""
    children = await services.keeper.attach()
    if private := services.keeper.take_bequest():
        try:
            services.history.inherit(private)
        except Exception:  # Their jobs are then adopted, as after a crash.
            log.exception("The history of the private terminals cannot be taken over")
    stored = services.history.load_terminals()
    cut, resuming, taken = 0, [], {record.name for record, _ in stored}
    for record, extent in stored:
        terminal, child = enlist(record, extent), children.get(record.id)
        if record.state != "running":
            continue
        if child is not None and child.pid != record.resume["live"]["pid"]:
            child = None  # The last host died in the middle of a restart.
        if child is not None and "screen" not in record.resume:
            cut += 1
            terminal.note_gap(_CRASH)
        resuming.append(terminal.resume(child and children.pop(record.id)))
    # One by one, each would wait for the output of all that had gone before.
    await asyncio.gather(*resuming)
    known = {record.id for record, _ in stored}
    for terminal_id, child in children.items():
        if terminal_id not in known and "terminal" in child.notes and not child.exit.done():
            await _adopt(child, taken, services, enlist)
        else:  # The last host died as it began or ended it.
            child.close()
            await services.keeper.release(terminal_id, child.pid)
    return cut


async def _adopt(child: Child, taken: set[str], services: Services, enlist: Enlist) -> None:
    """A job that history does not know: a crash took a private history, or a damaged one went."""
    noted = child.notes["terminal"]
    record = TerminalRecord(**noted["record"])
    record.name = names.free_name(record.name, taken)
    taken.add(record.name)
    if not record.private:  # The note is from its start, and the user may have closed it since.
        record.agent_access = "none"
    services.history.prepare(record)
    terminal, state = enlist(record, None), record.resume["live"]
    if state["dialect"] is not None:
        record.resume["live"] = state = recovery.state_from_marks(state, child.notes)
    terminal.note_gap(_FORGOTTEN)
    if state["dialect"] is None or state["phase"] == "running":
        terminal.commands.add(noted["command"] or "(unknown)", (record.source, record.client))
        terminal.commands.begin()
    await terminal.resume(child)
