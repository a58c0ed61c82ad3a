"""Which command has started a process."""

import os
import re
from collections.abc import Sequence

from jupyter_pty.history.records import CommandRecord

_TICK = 0.02
"""A process's start is known no better, and several commands can run within that."""
AMPERSAND = re.compile(r"(?<![&>|<])&(?![&>])")
"""One that sends something to the background."""


def origin_of(
    text: str, earliest: float, latest: float, commands: Sequence[CommandRecord]
) -> CommandRecord | None:
    """It started between those two instants, and `text` is its command line."""
    words = [os.path.basename(word) for word in text.split()[:20]]

    def likelihood(command: CommandRecord) -> tuple[object, ...]:
        if command.duration is not None and command.started + command.duration < earliest - _TICK:
            return (False, command.id)
        shared = sum(word in command.command for word in words)
        return True, shared, bool(AMPERSAND.search(command.command)), command.id

    begun = (each for each in commands if each.started <= latest + _TICK)
    return max(begun, key=likelihood, default=None)
