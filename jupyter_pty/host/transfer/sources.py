"""What an export reads from, and an import adds to."""

from dataclasses import dataclass

from jupyter_pty.host.checkpoints import Checkpoints
from jupyter_pty.host.services import Services
from jupyter_pty.host.terminals import Terminals
from jupyter_pty.host.watches import Watches
from jupyter_pty.host.workspaces import Workspaces


@dataclass(frozen=True)
class Sources:
    services: Services
    terminals: Terminals
    workspaces: Workspaces
    watches: Watches
    checkpoints: Checkpoints
