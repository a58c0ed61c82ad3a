"""A host's start: each terminal goes on from its stored state, with the rest of its spool."""

import asyncio
import logging
import time

from jupyter_pty.history.terminals import from_fields
from jupyter_pty.host.link.keeper import Kept
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.terminal import process_state
from jupyter_pty.host.terminal.index import Ended, Index
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.models import names
from jupyter_pty.term.shell.session import Phase

log = logging.getLogger(__name__)

_CATCH_UP_TIMEOUT = 2.0
_UNWRITTEN = "Output before a restart of the host could not be written to the disk."
_FORGOTTEN = "The history had no record of this terminal, so its lines count from 1 again."


async def take_over(services: Services, index: Index) -> list[str]:
    """What the health report should say of it."""
    kept, deposits = await services.keeper.attach()
    try:
        services.history.mirror_in(services.keeper, deposits)
    except Exception:  # Their jobs are adopted below, as ones with no history.
        log.exception("The history of the private terminals cannot be taken over")
        services.keeper.deposit(deposits[-1][0], b"", replacing=True)
    for record, extent in services.history.load_terminals():
        if record.state == "running":
            index.add(record, extent)
        else:
            services.secrets.learn(record, profile_of(record, services.workspaces).env)
            index.add_unloaded(Ended(record, extent))
    running = {each: state for each in index.loaded if (state := each.stored)}
    for terminal, state in running.items():
        if (held := kept.get(terminal.record.id)) and held.pid == state.pid:
            del kept[terminal.record.id]
        else:
            terminal.stored = None
    wholes = await asyncio.gather(*(each.resume(each.stored) for each in running))
    for terminal, is_whole in zip(running, wholes, strict=True):
        if not is_whole:
            terminal.note_gap(_UNWRITTEN)
    unknown = 0
    for terminal_id, held in kept.items():
        if index.listed(terminal_id) or held.has_ended or not held.label:
            await services.keeper.release(terminal_id, held.pid)  # It was being begun or ended.
        else:
            await _adopt(held, services, index)
            unknown += 1
    streams = [each.live.link.stream for each in index.loaded if each.live]
    await asyncio.gather(*(each.catch_up(_CATCH_UP_TIMEOUT) for each in streams))
    now = time.strftime("%Y-%m-%d %H:%M:%S")
    mishaps = {
        f"The host was restarted at {now} while it could not write the history. Jobs ran on, but "
        f"output is missing in {wholes.count(False)} terminals: list_events shows where, as "
        "`gap`.": not all(wholes),
        f"At {now} the history had no record of {unknown} running terminals. They run on without "
        "their earlier output, closed to agents until you open them again.": unknown,
    }
    return [text for text, has_happened in mishaps.items() if has_happened]


async def _adopt(held: Kept, services: Services, index: Index) -> None:
    """A job that history does not know, as after a damaged file was set aside."""
    record = from_fields(held.label or {})
    record.name = names.free_name(record.name, index)
    record.agent_access = "none"  # The label is from its start, and the user may have closed it.
    services.history.prepare(record)
    is_under_way = bool(held.offset) or "version_0_1" in (record.process or {})
    terminal, state = index.add(record, None), process_state.load(record)
    terminal.note_gap(_FORGOTTEN)
    is_busy = state.shell is None
    if state.shell is not None and is_under_way:  # The marks of its start are gone.
        session, is_busy = state.shell.session, held.has_children
        session.phase, session.prompts = Phase.RUNNING if is_busy else Phase.PROMPT, 1
        state.shell.startup = []
    if state.entry is not None and is_under_way:
        state.entry.hooks = state.entry.hooks or ""
    if is_busy:
        terminal.commands.add(record.program or "(unknown)", (record.source, record.client))
        terminal.commands.begin()
    await terminal.resume(state)
