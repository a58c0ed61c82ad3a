"""Whether to make a call again after the local host has hung up on it."""

import time
from collections.abc import Mapping
from typing import Any

from jupyter_pty.ops.operation import Operation

_MOST_DEATHS = 8
"""Of hosts that had read the call, which may be what kills them."""
_MOST_TRIES = 64
"""A host that is dying can refuse several, on each connection that is still open to it."""
_LONG_WAIT = 30.0


class Repeats:
    def __init__(self, operation: Operation, arguments: Mapping[str, Any]) -> None:
        self._operation, self._arguments = operation, arguments
        self._tries = self._deaths = 0
        self._began = self._first_began = 0.0

    @property
    def arguments(self) -> Mapping[str, Any]:
        """Those for this try, which waits only for what is left of the timeout."""
        timeout, spent = self._arguments.get("timeout"), self._began - self._first_began
        if spent and isinstance(timeout, int | float) and timeout > 0:
            return {**self._arguments, "timeout": max(timeout - spent, 0)}
        return self._arguments

    def may_try(self) -> bool:
        self._tries, self._began = self._tries + 1, time.monotonic()
        self._first_began = self._first_began or self._began
        return self._tries <= _MOST_TRIES and self._deaths < _MOST_DEATHS

    def note(self, error: ConnectionError) -> None:
        if isinstance(error, BrokenPipeError | ConnectionResetError):
            return  # The host never read it.
        has_waited = time.monotonic() > self._began + _LONG_WAIT
        if self._operation.effect != "read" and "request_id" not in self._arguments:
            self._deaths = _MOST_DEATHS  # It may have been carried out.
        elif "timeout" in self._operation.parameters and has_waited:
            self._tries = self._deaths = 0  # A week's wait outlasts any number of upgrades.
        else:
            self._deaths += 1
