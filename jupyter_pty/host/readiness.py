"""When keys and signals would reach what they are meant for, and not an exchange of our own."""

import asyncio
import signal
import time
from typing import TYPE_CHECKING

from jupyter_pty.host.journal import Sender
from jupyter_pty.host.live import Live
from jupyter_pty.host.shell.driver import Shell

if TYPE_CHECKING:
    from jupyter_pty.host.terminal import HostedTerminal

_HANDOVER_PATIENCE = 2.0
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGKILL)
_FORK_TIME = 0.05
"""A shell can lose a Ctrl-C that comes between its taking a command and its starting the job."""


def cancel_pending(live: Live, number: signal.Signals) -> bool:
    """End a command that the shell has yet to take. Whether that is all there is to do."""
    if live.shell is None or not live.shell.pending or number not in _ENDING_SIGNALS:
        return False
    live.shell.delivery.cancel(128 + number)
    return live.is_starting or live.shell.prompts > 0  # Unless the rc files are stuck.


def is_ready(live: Live) -> bool:
    """Whether keys can plainly be sent now. If not, `until_ready` knows when."""
    shell = live.shell
    if live.is_entering or live.pty.unsent:
        return False
    if shell is None:
        return True
    taken_at = shell.delivery.taken_at
    is_under_way = taken_at is not None and time.monotonic() > taken_at + _FORK_TIME
    return not shell.delivery.runs_unseen and (
        shell.phase == "prompt" or (shell.phase == "running" and is_under_way)
    )


async def until_ready(terminal: "HostedTerminal", sender: Sender) -> None:
    live = terminal.require_live()
    await live.finish_entering(_HANDOVER_PATIENCE)
    give_up = time.monotonic() + _HANDOVER_PATIENCE
    while (shell := live.shell) and terminal.live is live and not live.is_entering:
        has_startup = live.setup is not None and live.setup.has_commands
        before_first_prompt = not shell.prompts and (sender[0] != "person" or has_startup)
        if shell.delivery.runs_unseen and time.monotonic() <= give_up:
            pass
        elif shell.phase == "starting":
            blocked = shell.curtain.is_drawn or shell.pending or before_first_prompt
            if blocked and live.is_starting:
                give_up = time.monotonic() + _HANDOVER_PATIENCE
            elif not _awaits_prompt(shell, sender):
                return
        elif shell.phase == "prompt":
            return
        elif shell.phase == "delivering" and time.monotonic() > give_up:
            return  # These keys may be what unblocks it, as Ctrl-Q after Ctrl-S is.
        elif shell.delivery.taken_at is not None:
            if (wait := shell.delivery.taken_at + _FORK_TIME - time.monotonic()) <= 0:
                return
            await asyncio.sleep(wait)
            continue
        await terminal.recorder.changes.next(0.25)


def _awaits_prompt(shell: Shell, sender: Sender) -> bool:
    """Just after a command, a line would be echoed ahead of its prompt, and a silent shell would
    run it unrecorded. Only for that is a person's echo held up."""
    is_due = shell.prompts > 0 and time.monotonic() < shell.marked_at + _HANDOVER_PATIENCE
    return is_due and (shell.silent or sender[0] != "person")
