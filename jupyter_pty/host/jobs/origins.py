"""Which command has started a process."""

import os
import re
from collections.abc import Sequence

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.link.link import TICK

AMPERSAND = re.compile(r"(?<![&>|<])&(?![&>])")
"""One that sends something to the background."""


def origin_of(
    text: str, earliest: float, latest: float, commands: Sequence[CommandRecord]
) -> CommandRecord | None:
    """It started between those two instants, and `text` is its command line.

    Several commands can run within a tick.
    """
    words = [os.path.basename(word) for word in text.split()[:20]]

    def likelihood(command: CommandRecord) -> tuple[object, ...]:
        if command.duration is not None and command.started + command.duration < earliest - TICK:
            return (False, command.id)
        shared = sum(word in command.command for word in words)
        return True, shared, bool(AMPERSAND.search(command.command)), command.id

    begun = (each for each in commands if each.started <= latest + TICK)
    return max(begun, key=likelihood, default=None)
