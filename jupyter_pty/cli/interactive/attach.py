"""Showing a terminal, or one of its commands, on the person's own tty."""

import asyncio
import contextlib
import sys
import time
from functools import partial

from jupyter_pty.cli import statuses
from jupyter_pty.cli.interactive import tty
from jupyter_pty.cli.interactive.relay import Relay, detach_pattern
from jupyter_pty.cli.invocation import Invocation, tell, tell_notice
from jupyter_pty.client import Client
from jupyter_pty.client.clients import as_async
from jupyter_pty.client.streams.opening import Options
from jupyter_pty.client.streams.reconnecting import ReconnectingStream
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Outcome, Terminal
from jupyter_pty.steps import Step

_LAST_OUTPUT = 0.3
"""An exit is reported ahead of the last output, so read on until this much silence."""
_MOST_AFTER_CTRL_C = 2**20
_CAUGHT_UP = 1
"""Having had to wait this many seconds for output, the tty is not behind."""


def attach_to(
    invocation: Invocation, detach_key: str, terminal: str | None = None, read_only: bool = False
) -> int:
    client = invocation.client
    detach_pattern(detach_key)  # A bad key is refused before a terminal is made.
    if terminal is None:
        from jupyter_pty.cli.interactive.choosing import choose_terminal

        terminal = choose_terminal(client, may_be_new=not read_only)
    if terminal is None and not read_only:
        found = _find_or_create(client, None)
        if found.state != "running":
            found = client.restart_terminal(found.id)
    else:
        found = client.terminal_status(terminal)
    invocation.refuse_own_terminal(found)
    if found.state != "running":
        there = {"terminal": found.name}
        raise PtyError(
            "conflict",
            f"{found.name!r} has ended.",
            Step("Restart it", "restart_terminal", there),
            Step("Read what it printed", "read_output", there),
        )
    ended, found = use_on_tty(client, found, detach_key, read_only=read_only)
    if not ended:
        tell(f"Detached from {found.name!r}, which goes on.")
        return 0
    tell(f"{found.name!r} {_ending(found.exit_code)}. {found.condition or ''}".rstrip())
    return statuses.of_process(found.exit_code)


def use_on_tty(
    client: Client, terminal: Terminal, detach_key: str, *, read_only: bool = False
) -> tuple[bool, Terminal]:
    """Whether it ended before the person left, and its last status."""
    detach = detach_pattern(detach_key)
    stream = ReconnectingStream(as_async(client), terminal.id)
    with tty.raw() as display:
        relay = Relay(stream, display, detach, read_only=read_only)
        try:
            ended = asyncio.run(
                relay.run(_viewing(read_only), partial(_show_terminal, read_only=read_only))
            )
        finally:
            display.restore()
            display.fresh_line()
    return ended, stream.terminal


def run_on_tty(invocation: Invocation, detach_key: str) -> Outcome:
    client, arguments, detach = invocation.client, invocation.arguments, detach_pattern(detach_key)
    # The size is set first, since many commands ask for it only once. Errors are left to
    # run_command, which explains them better.
    with contextlib.suppress(PtyError):
        if arguments["command"].strip():
            found = _find_or_create(client, arguments.get("terminal"))
            if not found.busy:
                _fit(client, found)
    with tty.raw() as display:
        started = client.run_command(**{**arguments, "timeout": 0})
        if started.notice:
            print(f"jupyter pty: {started.notice}", end="\r\n", file=sys.stderr, flush=True)
        relay = Relay(ReconnectingStream(as_async(client), started.terminal), display, detach)
        exact = {"command_id": started.command_id, "offset": 0}
        show = partial(_show_command, command_id=started.command_id)
        if not asyncio.run(relay.run(exact, show, arguments.get("timeout"))):
            display.restore()
            display.fresh_line()
    outcome = client.wait_for_output(command_id=started.command_id, timeout=0, max_chars=1)
    tell_notice(outcome, started)
    return outcome


def _ending(exit_code: int | None) -> str:
    if exit_code is None:
        return "was lost"
    return f"was ended by signal {-exit_code}" if exit_code < 0 else f"exited with {exit_code}"


def _find_or_create(client: Client, terminal: str | None) -> Terminal:
    try:
        return client.terminal_status(terminal)
    except PtyError as error:
        if error.code != "not_found":
            raise
    cols, rows = tty.size()
    name = client.caller.terminal if terminal is None else terminal
    return client.create_terminal(name, cols=cols, rows=rows)


def _fit(client: Client, terminal: Terminal) -> None:
    cols, rows = tty.size()
    if (cols, rows) != (terminal.cols, terminal.rows):
        client.resize_terminal(terminal.id, cols=cols, rows=rows)


def _viewing(read_only: bool) -> Options:
    """The size goes with the request, so that the first picture fits."""
    cols, rows = tty.size()
    return {"read_only": True} if read_only else {"cols": cols, "rows": rows}


async def _show_terminal(relay: Relay, read_only: bool) -> None:
    stream, display, is_painting = relay.stream, relay.display, True
    while True:
        is_running = stream.terminal.state == "running"
        try:
            async with asyncio.timeout(None if is_running else _LAST_OUTPUT):
                message = await relay.receive()
        except TimeoutError:
            return
        match message:
            case bytes():
                display.show(message)
                if is_painting:
                    relay.tell_condition(anew=True)
                is_painting = False
            case {"type": "snapshot", "rows": rows}:
                display.clear(rows)
                is_painting = True
            case {"type": "status"} if relay.is_back:
                await relay.reopen(_viewing(read_only))  # Our notices have moved the picture.
            case {"type": "end"}:
                raise PtyError("not_found", f"{stream.terminal.name!r} was deleted.")
            case None if is_running:
                display.notice("The connection dropped. Reconnecting…")
                await relay.reopen(_viewing(read_only))
            case None:
                return


async def _show_command(relay: Relay, command_id: int | None) -> None:
    relay.tell_condition()
    if await _show_every_byte(relay, command_id):
        return
    options = {"command_id": command_id}
    await relay.reopen(options)
    while True:
        match await relay.receive():
            case bytes(data):
                relay.display.show(data)
            case {"type": "snapshot"}:
                relay.display.start_over()
                relay.display.fresh_line()
            case {"type": "end"}:
                relay.display.notice("Some output was skipped. `jupyter pty read` has it all.")
                return
            case None:
                await relay.reopen(options)


async def _show_every_byte(relay: Relay, command_id: int | None) -> bool:
    """False if Ctrl-C found a flood far ahead of the tty, which would take minutes to catch up."""
    offset = after_ctrl_c = 0
    while after_ctrl_c < _MOST_AFTER_CTRL_C:
        asked = time.monotonic()
        message = await relay.receive()
        if time.monotonic() - asked > _CAUGHT_UP:
            relay.pressed_ctrl_c, after_ctrl_c = False, 0
        match message:
            case bytes(data):
                relay.display.show(data)
                offset += len(data)
                after_ctrl_c += len(data) if relay.pressed_ctrl_c else 0
            case {"type": "skip", "offset": next_offset}:
                offset = next_offset
            case {"type": "end"}:
                return True
            case None:
                await relay.reopen({"command_id": command_id, "offset": offset})
    return False
