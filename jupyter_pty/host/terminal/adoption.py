"""A host's start: each terminal goes on from its stored state, with the rest of its spool.

A keeper may also hold a stray: a job that history does not know, since a damaged database was set
aside, or this machine's reboot has taken a private terminal's record.
"""

import asyncio
import contextlib
import functools
import logging
import time
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from jupyter_pty.history import Extent
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.history.terminals import from_fields
from jupyter_pty.host.link.child import Reach
from jupyter_pty.host.link.far.child import FarState
from jupyter_pty.host.link.keeper import Kept
from jupyter_pty.host.link.launch import EntryState
from jupyter_pty.host.places import scripts
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.remote.keeper import RemoteKeeper
from jupyter_pty.host.shell.driver import ShellState
from jupyter_pty.host.terminal import process_state
from jupyter_pty.host.terminal.index import Ended, Index
from jupyter_pty.host.terminal.process_state import ProcessState
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.models import names
from jupyter_pty.term.shell.dialects import dialect_of
from jupyter_pty.term.shell.marks import MarkScanner
from jupyter_pty.term.shell.session import Phase, SessionState

log = logging.getLogger(__name__)

_CATCH_UP_TIMEOUT = 2.0
_UNWRITTEN = "Output before a restart of the host could not be written to the disk."
_FORGOTTEN = "The history had no record of this terminal, so its lines count from 1 again."


@dataclass
class _FarTerminal:
    id: str
    name: str
    private: bool
    is_shell: bool
    nonce: str
    offset: int
    has_jobs: bool
    argv: list[str]


_FAR_TERMINAL = TypeAdapter(_FarTerminal)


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
    for name in await services.remotes.go_on_with(kept):
        del kept[name]
    for terminal, state in running.items():
        if state.far is not None:
            continue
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
        # A connection still has the label of the terminal in which it was a login.
        is_terminal = (held.label or {}).get("id") == terminal_id
        if index.listed(terminal_id) or held.has_ended or not is_terminal:
            await services.keeper.release(terminal_id, held.pid)  # It was being begun or ended.
        else:
            await _adopt_local(held, services, index)
            unknown += 1
    services.remotes.start(functools.partial(_adopt_far, services, index))
    children = [each.live.child for each in index.loaded if each.live]
    streams = [each.stream for each in children if each.reach == Reach()]
    await asyncio.gather(*(each.catch_up(_CATCH_UP_TIMEOUT) for each in streams))
    now = time.strftime("%Y-%m-%d %H:%M:%S")
    mishaps = {
        f"The host was restarted at {now} while it could not write the history. Jobs ran on, but "
        f"output is missing in {wholes.count(False)} terminals. Each has an event `gap` that "
        "says where.": not all(wholes),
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


async def _adopt_local(held: Kept, services: Services, index: Index) -> None:
    record = from_fields(held.label or {})
    state = process_state.load(record)
    is_under_way = bool(held.offset) or "version_0_1" in (record.process or {})
    if is_under_way:
        _skip_start(state, is_busy=held.has_children)
    await _adopt(record, state, services, index)


async def _adopt_far(
    services: Services, index: Index, keeper: RemoteKeeper, key: str, told: Any
) -> None:
    """Its record is made here, since a far machine must have no say in what runs on this one."""
    far = _FAR_TERMINAL.validate_python(told["label"] | told)
    if (index.listed(far.id) and not far.argv) or far.argv[2:] == [scripts.stub(key)]:
        keeper.address.released.append(key)  # It was being begun or ended.
        return
    names.check_name(far.name)
    record = TerminalRecord(
        id=names.new_id(),
        name=far.name,
        state="running",
        created=time.time(),
        last_activity=time.time(),
        cwd="",
        cols=services.settings.cols,
        rows=services.settings.rows,
        shell="",
        sandbox=keeper.login.sandbox.name,
        private=far.private,
    )
    state = ProcessState(
        offset=far.offset,
        entry=EntryState(scanner=MarkScanner(key), is_remote=False),
        far=FarState(key=key, keeper=keeper.address.name, has_started=True),
    )
    if far.is_shell:
        dialect = dialect_of(far.argv)
        session = SessionState(
            dialect=dialect.name if dialect else "sh", scanner=MarkScanner(far.nonce)
        )
        state.shell = ShellState(session=session)
    _skip_start(state, is_busy=far.has_jobs or not far.argv)
    await _adopt(record, state, services, index)


def _skip_start(state: ProcessState, *, is_busy: bool) -> None:
    """For a process's first state, when the marks of its start are gone."""
    if state.shell is not None:
        session = state.shell.session
        session.phase, session.prompts = Phase.RUNNING if is_busy else Phase.PROMPT, 1
        state.shell.startup = []
    if state.entry is not None:
        state.entry.hooks = state.entry.hooks or ""


async def _adopt(
    record: TerminalRecord, state: ProcessState, services: Services, index: Index
) -> None:
    record.name = names.free_name(record.name, index)
    record.agent_access = "none"  # The label is from its start, and the user may have closed it.
    services.history.prepare(record)
    terminal = index.add(record, None)
    terminal.note_gap(_FORGOTTEN)
    if state.shell is None or state.shell.session.phase is Phase.RUNNING:
        terminal.commands.add(record.program or "(unknown)", (record.source, record.client))
        terminal.commands.begin()
    await terminal.resume(state)
