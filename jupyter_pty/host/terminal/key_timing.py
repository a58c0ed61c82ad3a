"""When keys would reach what they are meant for, and not an exchange of our own with the shell."""

import time

from jupyter_pty.host.link import signals
from jupyter_pty.host.shared.journal import Sender
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.process import TerminalProcess
from jupyter_pty.term.shell.session import Phase

_EXCHANGE_TIMEOUT = 2.0
"""After this, the keys may be what unblocks the exchange, as Ctrl-Q after Ctrl-S is."""
_FORK_TIME = 0.05
"""A shell can lose a Ctrl-C that comes between its taking a command and its starting the job."""


def takes_keys(live: TerminalProcess, sender: Sender) -> bool:
    """Whether `ready_for` would return at once, and no earlier input is waiting."""
    stream = live.link.stream
    is_clear = stream.is_connected and not stream.unsent and not live.is_entering
    return is_clear and not _must_wait(live, sender, is_overdue=False)


async def ready_for(terminal: HostedTerminal, keys: bytes, sender: Sender) -> bool:
    """Wait until keys may be sent. False if a Ctrl-C has done its work without being sent."""
    live = terminal.require_live()
    if keys == b"\x03" and live.cancel_waiting_command(signals.INTERRUPT):
        return False
    await terminal.until_reached()
    await live.finish_entering(_EXCHANGE_TIMEOUT)
    began = time.monotonic()
    while not (live.is_closed or live.is_entering):
        if live.is_starting:
            began = time.monotonic()
        if not _must_wait(live, sender, is_overdue=time.monotonic() > began + _EXCHANGE_TIMEOUT):
            break
        await terminal.recorder.changes.next(_FORK_TIME)
    return True


def _must_wait(live: TerminalProcess, sender: Sender, *, is_overdue: bool) -> bool:
    if (shell := live.shell) is None:
        return False
    if live.is_nesting or (shell.session.holds_keys and not is_overdue):
        return True
    now, is_person = time.monotonic(), sender[0] == "person"
    match shell.phase:
        case Phase.PROMPT:
            return False
        case Phase.SENDING:
            return True
        case Phase.RUNNING:
            return now < shell.taken_at + _FORK_TIME
        case Phase.OFFERED | Phase.HIDDEN_OFFERED | Phase.HIDDEN:
            return not is_overdue
        case Phase.STARTING:
            if live.is_starting and (shell.session.awaits_echo or shell.has_waiting_command):
                return True
            if not shell.has_prompted:  # Only a person may answer the rc files.
                return live.is_starting and (not is_person or bool(shell.state.startup))
            # Just after a command, a line would be echoed ahead of its prompt, and a silent shell
            # would run it unrecorded. Only for that is a person's echo held up.
            is_due = now < live.link.watch.last_mark + _EXCHANGE_TIMEOUT
            return is_due and (shell.session.state.silent or not is_person)
