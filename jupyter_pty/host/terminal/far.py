"""Giving a terminal's process to a far keeper."""

import dataclasses
import os
from collections.abc import Mapping

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link.far.child import FarChild, FarState
from jupyter_pty.host.link.launch import Launch
from jupyter_pty.host.link.local import LocalChild
from jupyter_pty.host.places import scripts
from jupyter_pty.host.terminal.process import TerminalProcess
from jupyter_pty.host.terminal.process_state import ProcessState
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.term.shell.marks import MarkScanner


def begin_if_connected(
    services: Services, record: TerminalRecord, state: ProcessState, launch: Launch
) -> FarChild | None:
    """Otherwise the terminal begins as a login of its own, which it may then share."""
    if state.entry is None or not state.entry.is_remote:
        return None
    login = services.remotes.login(record.sandbox)
    login.env = launch.env
    if state.entry.only_logs_in or not (login.is_up or login.is_being_offered):
        return None
    return _child(services, record, state)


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
        live.move_to(_child(services, record, live.state))


def go_on(
    services: Services, record: TerminalRecord, state: ProcessState, env: Mapping[str, str]
) -> FarChild | None:
    """Under a new host. None if its keeper is no longer known."""
    assert state.far is not None
    is_lost = state.far.has_started and state.far.keeper not in services.remotes.keepers
    if is_lost or record.sandbox not in services.sandboxes.by_name:
        return None
    login = services.remotes.login(record.sandbox)
    login.env = login.env or env
    return _child(services, record, state)


def _child(services: Services, record: TerminalRecord, state: ProcessState) -> FarChild:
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
    return services.remotes.child(
        services.remotes.login(record.sandbox), state.far, state.offset, launch
    )
