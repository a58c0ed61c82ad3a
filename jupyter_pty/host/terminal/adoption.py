"""A host's start: each terminal goes on from its stored state, with the rest of its spool."""

import asyncio
import contextlib
import logging
import time

from jupyter_pty.history import Extent
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.history.terminals import from_fields
from jupyter_pty.host.link.keeper import Kept
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.terminal import process_state
from jupyter_pty.host.terminal.index import Ended, Index
from jupyter_pty.host.terminal.process_state import ProcessState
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
    unreadable = 0
    for record, extent in services.history.load_terminals():
        if record.state == "running":
            try:
                index.add(record, extent)
            except Exception:  # The other terminals must not pay for it.
                log.exception("The state of %s cannot be read", record.id)
                _add_without_state(record, extent, kept.get(record.id), index)
                unreadable += 1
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
        f"At {now} the stored state of {unreadable} running terminals could not be read. "
        "Their jobs run on, and a few of their lines may be repeated.": unreadable,
    }
    return [text for text, has_happened in mishaps.items() if has_happened]


def _add_without_state(
    record: TerminalRecord, extent: Extent, held: Kept | None, index: Index
) -> None:
    """Go on from the state with which it was started. Failing that, its output is still kept."""
    offset, record.process = (record.process or {}).get("offset"), None
    terminal, state = index.add(record, extent), ProcessState()
    if held is not None:
        with contextlib.suppress(Exception):
            state = process_state.load(from_fields(held.label or {}))
        state.pid, state.offset = held.pid, offset if isinstance(offset, int) else held.offset
        _skip_start(state, is_busy=terminal.commands.current is not None)
        terminal.stored = state


def _skip_start(state: ProcessState, *, is_busy: bool) -> None:
    """For a process's first state, when the marks of its start are gone."""
    if state.shell is not None:
        session = state.shell.session
        session.phase, session.prompts = Phase.RUNNING if is_busy else Phase.PROMPT, 1
        state.shell.startup = []
    if state.entry is not None:
        state.entry.hooks = state.entry.hooks or ""


async def _adopt(held: Kept, services: Services, index: Index) -> None:
    """A job that history does not know, as after a damaged file was set aside."""
    record = from_fields(held.label or {})
    record.name = names.free_name(record.name, index)
    record.agent_access = "none"  # The label is from its start, and the user may have closed it.
    services.history.prepare(record)
    is_under_way = bool(held.offset) or "version_0_1" in (record.process or {})
    terminal, state = index.add(record, None), process_state.load(record)
    terminal.note_gap(_FORGOTTEN)
    is_busy = state.shell is None or (is_under_way and held.has_children)
    if is_under_way:
        _skip_start(state, is_busy=is_busy)
    if is_busy:
        terminal.commands.add(record.program or "(unknown)", (record.source, record.client))
        terminal.commands.begin()
    await terminal.resume(state)
