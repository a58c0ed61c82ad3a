"""What every terminal of a host shares."""

import contextlib
from dataclasses import dataclass, field

from jupyter_pty.errors import PtyError
from jupyter_pty.history import History
from jupyter_pty.host.journal import Journal
from jupyter_pty.host.keeper_link import KeeperLink
from jupyter_pty.host.known_secrets import KnownSecrets
from jupyter_pty.host.named import Named
from jupyter_pty.host.pace import Pace
from jupyter_pty.host.profiles import WorkspaceRecord
from jupyter_pty.host.sandboxes.record import SandboxRecord
from jupyter_pty.host.shell.dialects import Hooks
from jupyter_pty.settings import PtySettings
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.term.screen import Screens


@dataclass(frozen=True)
class Services:
    folder: StateFolder
    settings: PtySettings
    history: History
    screens: Screens
    keeper: KeeperLink
    hooks: Hooks
    journal: Journal
    workspaces: Named[WorkspaceRecord]
    sandboxes: Named[SandboxRecord]
    pace: Pace = field(default_factory=Pace)
    secrets: KnownSecrets = field(default_factory=KnownSecrets)

    async def commit(self) -> None:
        """Wait for history to be on disk. A disk that refuses stops nothing; health reports it."""
        with contextlib.suppress(PtyError):
            await self.history.flush()
