"""Letting a person answer a command's prompt while its output goes to a pipe."""

import os
import sys
import time

from jupyter_pty.client import Client
from jupyter_pty.models import Outcome
from jupyter_pty.system import console

_LOOK_AGAIN = 0.25


def pass_on_answer(client: Client, waiting: Outcome, deadline: float | None) -> None:
    """Return once a line has been sent, or is no longer wanted: someone else may answer first."""
    with console.without_echo(waiting.password):
        print(waiting.output, end="", file=sys.stderr, flush=True)
        while not console.has_input(_LOOK_AGAIN):
            if _has_moved_on(client, waiting) or (deadline and time.monotonic() >= deadline):
                print(file=sys.stderr)
                return
        line = console.read(4096).decode(errors="replace")
    # Sent to a shell's prompt instead, a password would be run and recorded.
    if not _has_moved_on(client, waiting):
        keys = None if line else ["C-d"]
        client.send_input(line, waiting.terminal, keys=keys, enter=False, timeout=0)


def read_unseen(prompt: str) -> str:
    """A line, and any that were pasted with it, which the shell would otherwise run."""
    with console.without_echo(True):
        print(prompt, end="", file=sys.stderr, flush=True)
        data = console.read(4096)
        while console.has_input(_LOOK_AGAIN) and (more := console.read(4096)):
            data += more
    return os.fsdecode(data)


def _has_moved_on(client: Client, waiting: Outcome) -> bool:
    now = client.wait_for_output(command_id=waiting.command_id, timeout=0, max_chars=1)
    return not now.is_under_way or now.cursor != waiting.cursor
