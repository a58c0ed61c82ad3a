"""Giving a terminal's process to a far keeper, and saying how it can be reached."""

import dataclasses
import os
import time
from collections.abc import Mapping

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link.child import Reach
from jupyter_pty.host.link.far.child import FarChild, FarState
from jupyter_pty.host.link.launch import Inside, Launch
from jupyter_pty.host.link.local import LocalChild
from jupyter_pty.host.places import sandbox_plan, sandbox_script
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.remote.remotes import Remote
from jupyter_pty.host.terminal.entry import EntryState
from jupyter_pty.host.terminal.process import TerminalProcess
from jupyter_pty.host.terminal.process_state import ProcessState
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.steps import Step
from jupyter_pty.term.shell.marks import MarkScanner

NOT_DURABLE = (
    "This terminal is not durable: its jobs end if the connection does. To be durable, it needs "
    "Linux and Python 3.6 or later there, outside a step of srun."
)


def begin_if_connected(
    services: Services, record: TerminalRecord, state: ProcessState, launch: Launch
) -> tuple[FarChild, Inside] | None:
    """Otherwise the terminal begins as a login of its own, which it may then share."""
    inside = launch.inside
    if inside is None or not inside.is_remote:
        return None
    remote = _remote(services, record)
    remote.login.env = launch.env
    if inside.only_logs_in or not (remote.login.is_up or remote.login.is_being_offered):
        return None
    return _begin(remote, record, state, inside)


def share_login(
    services: Services, record: TerminalRecord, live: TerminalProcess, inside: Inside, python: str
) -> bool:
    """A login has found a Python, and becomes the connection. Whether the terminal moved there."""
    if live.is_being_ended or not isinstance(live.child, LocalChild):
        return False
    remote = _remote(services, record)
    taking = remote.login.take(live.child, record.id, inside.greeting, python)
    if inside.only_logs_in:
        taking.add_done_callback(lambda _: None if live.exit.done() else live.exit.set_result(0))
        return False
    live.move_to(*_begin(remote, record, live.state, inside))
    return True


def go_on(
    services: Services, record: TerminalRecord, state: ProcessState, env: Mapping[str, str]
) -> tuple[FarChild, Inside | None]:
    """Under a new host. One that has waited in a queue since before it is planned again."""
    remote = _remote(services, record)
    remote.login.env = remote.login.env or env
    assert state.far is not None and state.entry is not None
    inside = None
    if state.entry.greeting is None and state.entry.hooks is None:
        profile = profile_of(record, services.workspaces)
        inside = sandbox_plan.plan_inside(remote.sandbox, record, profile, {}, state.far.key)
        inside = dataclasses.replace(inside, is_remote=False)
    return _child(remote, record, state), inside


def in_words(reach: Reach, sandbox: str | None) -> str | None:
    if reach.cut_at is not None:
        since = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(reach.cut_at))
        next_step = "It reconnects by itself."
        if reach.needs_login:
            next_step = "A person has to log in again."
        return (
            f"Cut off from the sandbox {sandbox!r} since {since}: {reach.reason.rstrip('.')}. "
            f"Its jobs run on there. {next_step}"
        )
    return None if reach.queued is None else f"Pending in Slurm's queue: {reach.queued}."


def steps(reach: Reach, sandbox: str | None) -> list[Step]:
    if reach.cut_at is None or not reach.needs_login:
        return []
    return [Step("Log in again", "reconnect_sandbox", {"name": sandbox})]


def risk(reach: Reach) -> str:
    """Why a terminal that is not durable is not."""
    return reach.risk or NOT_DURABLE


def _remote(services: Services, record: TerminalRecord) -> Remote:
    return services.remotes.of(record.sandbox or "")


def _begin(
    remote: Remote, record: TerminalRecord, state: ProcessState, inside: Inside
) -> tuple[FarChild, Inside]:
    """The far keeper starts the stub, which is then answered as in any sandbox."""
    key = os.urandom(8).hex()
    state.entry = EntryState(scanner=MarkScanner(key), is_remote=False)
    state.far, state.offset, state.keys = FarState(key=key), 0, 0
    return _child(remote, record, state), dataclasses.replace(inside, greeting=key, is_remote=False)


def _child(remote: Remote, record: TerminalRecord, state: ProcessState) -> FarChild:
    assert state.far is not None
    # All that a host with no history needs to list it. The far side is trusted with no more.
    label = {
        "id": record.id,
        "name": record.name,
        "private": record.private,
        "is_shell": state.shell is not None,
        "nonce": state.shell.session.scanner.nonce if state.shell else "",
    }
    argv = ["/bin/sh", "-c", sandbox_script.stub(state.far.key)]
    launch = {"argv": argv, "size": (record.cols, record.rows), "label": label}
    return remote.child(state.far, state.offset, launch)
