"""`reconnect`: a person answers the questions of a sandbox's login."""

import contextlib
import sys
import time

from jupyter_pty.cli import statuses
from jupyter_pty.cli.invocation import Invocation, has_keyboard, tell
from jupyter_pty.cli.subcommands.viewing import DETACH_KEY
from jupyter_pty.client import Client
from jupyter_pty.errors import PtyError

_TIME_TO_RETURN, _POLL = 10.0, 0.05


def reconnect(invocation: Invocation) -> int:
    """Log in to a sandbox whose terminals are cut off, and answer its questions here."""
    client = invocation.client
    login = client.reconnect_sandbox(**invocation.arguments)
    if invocation.json:
        invocation.show(login)
        return 0
    try:
        if login.terminal is not None and not _log_in(client, login.terminal):
            tell(f"The login still waits in {login.terminal!r}. Run this again on a tty to answer.")
            return statuses.STILL_RUNNING
    except PtyError as error:
        if error.code != "not_found":  # The terminal of a login that has succeeded is removed.
            raise
    if trouble := _await_terminals(client, login.sandbox):
        raise PtyError("unavailable", trouble)
    tell(f"Connected to {login.sandbox!r}.")
    return 0


def _log_in(client: Client, name: str) -> bool:
    """False if it is left with a question. A login that fails raises."""
    terminal = client.terminal_status(name)
    if has_keyboard() and sys.stdout.isatty():
        from jupyter_pty.cli.interactive.attach import use_on_tty

        use_on_tty(client, terminal, DETACH_KEY)
    else:
        client.wait_for_output(terminal=terminal.id)
    terminal = client.terminal_status(terminal.id)
    if terminal.state != "running" and terminal.exit_code != 0:
        said = client.read_output(terminal.id, tail=1).text.strip()
        with contextlib.suppress(PtyError):
            client.delete_terminal(terminal.id)
        raise PtyError("unavailable", f"The login failed. {said}".rstrip())
    return terminal.state != "running"


def _await_terminals(client: Client, sandbox: str) -> str | None:
    """So that the next command is not refused. Gives the condition of one that stays cut off."""
    deadline = time.monotonic() + _TIME_TO_RETURN
    while True:
        cut_off = [t for t in client.list_terminals() if t.sandbox == sandbox and not t.connected]
        if not cut_off or time.monotonic() > deadline:
            return cut_off[0].condition if cut_off else None
        time.sleep(_POLL)
