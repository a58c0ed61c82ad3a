"""A script cannot judge what only looks like a question, so its wait goes on past one."""

import dataclasses
import time
from typing import Any

from jupyter_pty.client import Client
from jupyter_pty.models import Outcome

_LOOK_AGAIN = 1.0


def wait_past_guesses(client: Client, timeout: float | None = None, **arguments: Any) -> Outcome:
    """`wait_for_output`, which no question ends that the command may outlive."""
    began = time.monotonic()
    outcome = client.wait_for_output(timeout=timeout, **arguments)
    while outcome.reason == "waiting_input" and outcome.listening and "until" not in arguments:
        left = None if timeout is None else began + timeout - time.monotonic()
        if left is not None and left <= 0:
            return dataclasses.replace(outcome, reason="timeout")
        arguments["command_id"] = outcome.command_id
        pause = _LOOK_AGAIN if left is None else min(left, _LOOK_AGAIN)
        client.wait_for_output(until="finished", timeout=pause, **arguments)
        outcome = client.wait_for_output(timeout=left and left - pause, **arguments)
    return outcome
