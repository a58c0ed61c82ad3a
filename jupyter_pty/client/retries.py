"""When to try again after no answer: one policy for the local host, for servers and for streams.

Pauses double, and trying ends once nothing has been heard for a while. A call that may have
arrived is sent again only where that does no harm: a read, or one with a `request_id`.
"""

import dataclasses
import math
import time
from collections.abc import Mapping
from typing import Any

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.models.names import new_request_id
from jupyter_pty.ops.operation import Operation

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0


class NoAnswer(PtyError):
    def __init__(self, message: str, *, may_have_arrived: bool) -> None:
        super().__init__("unavailable", message)
        self.may_have_arrived = may_have_arrived


class Backoff:
    def __init__(self) -> None:
        self._began, self._pause = time.monotonic(), _FIRST_PAUSE

    @property
    def waited(self) -> float:
        return time.monotonic() - self._began

    def next_pause(self) -> float:
        pause, self._pause = self._pause, min(2 * self._pause, _LONGEST_PAUSE)
        return pause


class Retries:
    """The tries of one call."""

    def __init__(self, operation: Operation, arguments: Mapping[str, Any]) -> None:
        self._operation, self._arguments = operation, dict(arguments)
        self._made_id = "request_id" in operation.parameters and "request_id" not in arguments
        if self._made_id:
            self._arguments["request_id"] = new_request_id()
        self._began, self.backoff = time.monotonic(), Backoff()
        self._is_first = True
        self.may_have_arrived = False
        self._losses = 0
        """Tries that may have arrived and got no answer, since the last sign of life."""

    def arguments(self) -> Mapping[str, Any]:
        """Those for this try. A retry waits only for what is left of the timeout."""
        timeout = self._arguments.get("timeout")
        if self._is_first or not isinstance(timeout, int | float) or timeout <= 0:
            return self._arguments
        return {**self._arguments, "timeout": max(0, self._began + timeout - time.monotonic())}

    def caller(self, caller: Caller) -> Caller:
        return dataclasses.replace(caller, is_new_request=self._made_id and self._is_first)

    def note_waiting(self) -> None:
        """The other side is alive and waits for us, so a week's wait outlasts any restarts.

        Other calls are not renewed, since their reply may be cut short every time.
        """
        if "timeout" in self._operation.parameters:
            self.backoff, self._losses = Backoff(), 0

    def pause_after(
        self, failure: NoAnswer, *, patience: float, most_losses: float = math.inf
    ) -> float:
        """Seconds until the next try. If there is to be none, this raises."""
        self._is_first = False
        self.may_have_arrived |= failure.may_have_arrived
        self._losses += failure.may_have_arrived
        may_have_acted = self.may_have_arrived and self._operation.effect != "read"
        is_harmless = not may_have_acted or "request_id" in self._arguments
        if is_harmless and self.backoff.waited < patience and self._losses < most_losses:
            return self.backoff.next_pause()
        doubt = " The call may or may not have happened: check before you repeat it."
        raise PtyError("unavailable", failure.message + doubt * may_have_acted) from None
