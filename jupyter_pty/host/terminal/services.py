"""What every terminal of a host shares."""

from dataclasses import dataclass, field

from jupyter_pty.history import History
from jupyter_pty.host.link.keeper import KeeperConnection
from jupyter_pty.host.places.profiles import WorkspaceRecord
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.host.remote.remotes import Remotes
from jupyter_pty.host.shared.journal import Journal
from jupyter_pty.host.shared.known_secrets import KnownSecrets
from jupyter_pty.host.shared.named import Named
from jupyter_pty.host.shell.hook_scripts import Hooks
from jupyter_pty.host.terminal.commits import Commits
from jupyter_pty.settings import PtySettings
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.term.screen.screens import Screens


@dataclass(frozen=True)
class Services:
    folder: StateFolder
    settings: PtySettings
    history: History
    commits: Commits
    screens: Screens
    keeper: KeeperConnection
    hooks: Hooks
    journal: Journal
    workspaces: Named[WorkspaceRecord]
    sandboxes: Named[SandboxRecord]
    remotes: Remotes
    secrets: KnownSecrets = field(default_factory=KnownSecrets)

    async def commit(self) -> None:
        await self.commits.commit()
