"""Listing a job that a keeper holds and that history does not know.

A damaged database may have been set aside, or this machine's reboot has taken a private terminal's.
"""

import time
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.history.terminals import from_fields
from jupyter_pty.host.link.far.child import FarState
from jupyter_pty.host.link.keeper import Kept
from jupyter_pty.host.link.launch import EntryState
from jupyter_pty.host.places import sandbox_script
from jupyter_pty.host.remote.keeper import RemoteKeeper
from jupyter_pty.host.shell.driver import ShellState
from jupyter_pty.host.terminal import process_state
from jupyter_pty.host.terminal.index import Index
from jupyter_pty.host.terminal.process_state import ProcessState
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.models import names
from jupyter_pty.term.shell.dialects import dialect_of
from jupyter_pty.term.shell.marks import MarkScanner
from jupyter_pty.term.shell.session import Phase, SessionState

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


async def adopt_local(held: Kept, services: Services, index: Index) -> None:
    record = from_fields(held.label or {})
    state = process_state.load(record)
    is_under_way = bool(held.offset) or "version_0_1" in (record.process or {})
    if is_under_way:
        skip_start(state, is_busy=held.has_children)
    await _adopt(record, state, services, index)


async def adopt_far(
    services: Services, index: Index, keeper: RemoteKeeper, key: str, told: Any
) -> None:
    """Its record is made here, since a far machine must have no say in what runs on this one."""
    far = _FAR_TERMINAL.validate_python(told["label"] | told)
    if (index.listed(far.id) and not far.argv) or far.argv[2:] == [sandbox_script.stub(key)]:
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
    skip_start(state, is_busy=far.has_jobs or not far.argv)
    await _adopt(record, state, services, index)


def skip_start(state: ProcessState, *, is_busy: bool) -> None:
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
