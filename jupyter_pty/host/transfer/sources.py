"""What an export reads from, and an import adds to."""

from dataclasses import dataclass

from jupyter_pty.host.commands.checkpoints import Checkpoints
from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals


@dataclass(frozen=True)
class Sources:
    services: Services
    terminals: Terminals
    watches: Watches
    checkpoints: Checkpoints
