"""Taking over what history and the keeper have from the last host."""

import asyncio
import logging
import time
from collections.abc import Callable

from jupyter_pty.history import Extent
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.keeper_link import Child
from jupyter_pty.host.services import Services
from jupyter_pty.host.shell import recovery
from jupyter_pty.host.terminal import HostedTerminal
from jupyter_pty.models import names

log = logging.getLogger(__name__)

Enlist = Callable[[TerminalRecord, Extent | None], HostedTerminal]

_CRASH = "The host crashed here. The last moment of output may be missing."
_UNWRITTEN = "Output before a restart of the host could not be written to the disk."
_FORGOTTEN = "The last host took the earlier output with it, so lines count from 1 again."


def note_orderly_exit(terminal: HostedTerminal) -> None:
    """With the keeper, since a full disk takes no word of it."""
    terminal.services.keeper.leave_note(terminal.record.id, "recorded", terminal.recorder.size)


async def take_over(services: Services, enlist: Enlist) -> list[str]:
    """What the health report should say of the last host's end."""
    children = await services.keeper.attach()
    for terminal_id in children:
        services.keeper.leave_note(terminal_id, "recorded", None)
    if private := services.keeper.take_bequest():
        try:
            services.history.inherit(private)
        except Exception:  # Their jobs are then adopted, as after a crash.
            log.exception("The history of the private terminals cannot be taken over")
    stored = services.history.load_terminals()
    resuming, taken = [], {record.name for record, _ in stored}
    cut = unwritten = unknown = 0
    for record, extent in stored:
        terminal, child = enlist(record, extent), children.get(record.id)
        if record.state != "running":
            continue
        if child is not None and child.pid != record.resume["live"]["pid"]:
            child = None  # The last host died in the middle of a restart.
        if child is not None and (recorded := child.notes.get("recorded")) is not None:
            if recorded > extent.recording_bytes:
                unwritten += 1
                terminal.note_gap(_UNWRITTEN)
        elif child is not None and "screen" not in record.resume:
            cut += 1
            terminal.note_gap(_CRASH)
        resuming.append(terminal.resume(child and children.pop(record.id)))
    # One by one, each would wait for the output of all that had gone before.
    await asyncio.gather(*resuming)
    known = {record.id for record, _ in stored}
    for terminal_id, child in children.items():
        if terminal_id not in known and "terminal" in child.notes and not child.exit.done():
            unknown += not child.notes["terminal"]["record"]["private"]
            await _adopt(child, taken, services, enlist)
        else:  # The last host died as it began or ended it.
            child.close()
            await services.keeper.release(terminal_id, child.pid)
    now, where = time.strftime("%Y-%m-%d %H:%M:%S"), "list_events shows where, as `gap`."
    mishaps = {
        f"The host crashed at {now} and was started again. Jobs ran on, but a moment of output "
        f"may be missing in {cut} terminals: {where}": cut,
        f"The host was restarted at {now} while it could not write the history. Jobs ran on, but "
        f"output is missing in {unwritten} terminals: {where}": unwritten,
        f"At {now} the history had no record of {unknown} running terminals. They run on without "
        "their earlier output, closed to agents until you open them again.": unknown,
    }
    return [text for text, count in mishaps.items() if count]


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
