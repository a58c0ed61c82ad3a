"""Getting a terminal's process from the keeper that holds it, here or far away."""

import dataclasses
import os

from jupyter_pty.caller import Caller
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link.child import Child
from jupyter_pty.host.link.far.child import FarChild, FarState
from jupyter_pty.host.link.launch import Launch
from jupyter_pty.host.link.local import LocalChild
from jupyter_pty.host.places import scripts
from jupyter_pty.host.terminal import process_state
from jupyter_pty.host.terminal.inheritance import Inheritance
from jupyter_pty.host.terminal.process import TerminalProcess
from jupyter_pty.host.terminal.process_state import ProcessState
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.term.shell.marks import MarkScanner


async def spawn(
    services: Services, record: TerminalRecord, state: ProcessState, launch: Launch
) -> Child:
    """With no connection yet, a far terminal begins here, as a login that it will then share."""
    if state.entry is not None and state.entry.is_remote:
        login = services.remotes.login(record.sandbox)
        login.env = launch.env
        if (login.is_up or login.is_being_offered) and not state.entry.only_logs_in:
            return _far_child(services, record, state)
    await services.keeper.revive()
    label = vars(record) | {"state": "running", "process": process_state.dump(state)}
    del label["bookmarks"]
    size = record.cols, record.rows
    return await services.keeper.spawn(record.id, launch, size, label, state.shell_depth)


async def reopen(
    services: Services, record: TerminalRecord, state: ProcessState, inheritance: Inheritance
) -> Child | None:
    """Under a new host. None if its far keeper is no longer known."""
    if state.far is None:
        return await services.keeper.open(record.id, state.offset, state.shell_depth)
    is_lost = state.far.has_started and state.far.keeper not in services.remotes.keepers
    if is_lost or record.sandbox not in services.sandboxes.by_name:
        return None
    login = services.remotes.login(record.sandbox)
    ours = Caller(terminal="", cwd="", env=dict(os.environ))
    login.env = login.env or inheritance.as_creator(ours).env
    return _far_child(services, record, state)


def share_login(
    services: Services, record: TerminalRecord, live: TerminalProcess, python: str
) -> None:
    """A login has found a Python, and becomes the connection."""
    entry, login = live.state.entry, services.remotes.login(record.sandbox)
    assert entry and entry.greeting and isinstance(live.child, LocalChild)
    taking = login.take(live.child, record.id, entry.greeting, python)
    if entry.only_logs_in:
        taking.add_done_callback(lambda _: None if live.exit.done() else live.exit.set_result(0))
    else:
        live.move_to(_far_child(services, record, live.state))


def _far_child(services: Services, record: TerminalRecord, state: ProcessState) -> FarChild:
    if state.far is None:  # The far keeper starts a stub, which is answered as in any sandbox.
        assert state.entry is not None
        state.far, state.offset, state.keys = FarState(key=os.urandom(8).hex()), 0, 0
        state.entry = dataclasses.replace(
            state.entry, scanner=MarkScanner(state.far.key), is_remote=False, greeting=None
        )
    # All that a host with no history needs to list it. The far side is trusted with no more.
    label = {
        "id": record.id,
        "name": record.name,
        "private": record.private,
        "is_shell": state.shell is not None,
        "nonce": state.shell.session.scanner.nonce if state.shell else "",
    }
    argv = ["/bin/sh", "-c", scripts.stub(state.far.key)]
    launch = {"argv": argv, "size": (record.cols, record.rows), "label": label}
    login = services.remotes.login(record.sandbox)
    return services.remotes.child(login, state.far, state.offset, launch)
