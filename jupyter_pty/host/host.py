"""The host as operations see it."""

import os
import shutil
import sys
import time

from jupyter_pty import models
from jupyter_pty.history import History
from jupyter_pty.host import idling, logs
from jupyter_pty.host.activity import Activity
from jupyter_pty.host.archive import Archive
from jupyter_pty.host.broadcast import Broadcaster
from jupyter_pty.host.checkpoints import Checkpoints
from jupyter_pty.host.commits import Commits
from jupyter_pty.host.grid import Grid
from jupyter_pty.host.inspector import Inspector
from jupyter_pty.host.journal import Journal
from jupyter_pty.host.keeper_link import KeeperLink
from jupyter_pty.host.layouts import Layouts
from jupyter_pty.host.named import Named
from jupyter_pty.host.profiles import WORKSPACE
from jupyter_pty.host.retries import Retries
from jupyter_pty.host.runner import Runner
from jupyter_pty.host.sandboxes.record import SANDBOX
from jupyter_pty.host.sandboxes.registry import Sandboxes
from jupyter_pty.host.services import Services
from jupyter_pty.host.shell.hook_scripts import Hooks
from jupyter_pty.host.storage import Storage
from jupyter_pty.host.terminals import Terminals
from jupyter_pty.host.tokens import Tokens
from jupyter_pty.host.transfer import Transfer
from jupyter_pty.host.watches import Watches
from jupyter_pty.host.workspaces import Workspaces
from jupyter_pty.settings import load_settings
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.term.screen import Screens
from jupyter_pty.version import __version__

_LOW_DISK = 100 * 2**20
_NOTICE = "notice"


class Host:
    def __init__(self, folder: StateFolder) -> None:
        self.folder = folder
        settings = load_settings()
        logs.start(folder, debug=settings.debug)
        self.mishaps: list[str] = []
        # The output that caused a crash may be in the recording, and is about to be drawn again.
        has_crashed = logs.watch_for_crashes(folder)
        screens = Screens("pyte" if has_crashed else settings.engine)
        if has_crashed:
            self.mishaps.append(
                f"The last host crashed in native code, as {folder.log} shows. The slower pyte "
                "engine draws the screens until `jupyter pty host restart`."
            )
        history = History(folder.history, settings.history_mb * 1_000_000)
        journal = Journal(history)
        self.services = Services(
            folder=folder,
            settings=settings,
            history=history,
            commits=Commits(history),
            screens=screens,
            keeper=KeeperLink(folder),
            hooks=Hooks(folder.hooks),
            journal=journal,
            workspaces=Named(WORKSPACE, history, journal),
            sandboxes=Named(SANDBOX, history, journal),
        )
        self.terminals = Terminals(self.services)
        self.workspaces = Workspaces(self.services, self.terminals)
        self.tokens = Tokens(self.services)
        self.sandboxes = Sandboxes(self.services, self.terminals, self.tokens)
        self.runner = Runner(self.terminals)
        self.broadcaster = Broadcaster(self.terminals, self.workspaces, self.runner)
        self.retries = Retries(self.terminals)
        self.archive = Archive(history, self.terminals)
        self.checkpoints = Checkpoints(history, self.terminals)
        self.activity = Activity(self.services, self.terminals)
        self.grid = Grid(self.services, self.terminals)
        self.layouts = Layouts(self.services, self.terminals, self.grid)
        self.terminals.on_delete.append(self.grid.close_panes_of)
        self.watches = Watches(self)
        self.workspaces.on_remove.append(self.watches.forget_workspace)
        self.terminals.on_full.append(lambda: idling.make_room(self))
        self.inspector = Inspector(self)
        self.transfer = Transfer(self)
        self.storage = Storage(self)
        self._started = time.monotonic()

    async def load(self) -> None:
        self.mishaps += await self.terminals.load()
        if notice := self.services.history.load_document(_NOTICE):
            self.mishaps.append(notice)
            self.services.history.save_document(_NOTICE, None)

    def leave_notice(self, text: str) -> None:
        """For the next host's health report."""
        self.services.history.save_document(_NOTICE, text)

    async def health(self) -> models.Health:
        history, terminals = self.services.history, list(self.terminals)
        return models.Health(
            version=__version__,
            host_pid=os.getpid(),
            keeper_pid=self.services.keeper.pid,
            engine=self.services.screens.engine.name,
            state_dir=str(self.folder.root),
            uptime=round(time.monotonic() - self._started, 3),
            counts=models.Counts(
                terminals=len(terminals),
                running=sum(each.live is not None for each in terminals),
                busy=sum(each.commands.current is not None for each in terminals),
                commands=await history.count_commands(),
                lines=sum(each.recorder.lines().total for each in terminals),
            ),
            history_bytes=history.size(),
            problems=[*history.problems, *self._problems()],
        )

    def _problems(self) -> list[str]:
        problems = list(self.mishaps)
        limited = {
            each.record.resume.get("shortfall"): each for each in self.terminals if each.live
        }
        problems += [f"{each.name}: {text}" for text, each in limited.items() if text]
        if reason := self.services.screens.engine.problem:
            problems.append(
                f"The slower pyte engine draws the screens: {reason}. Install pyghostty, "
                "or set JUPYTER_PTY_ENGINE=pyte; then run `jupyter pty host restart`."
            )
        if not os.path.exists(sys.executable):
            problems.append(
                f"The environment that started the host is gone ({sys.executable}), so it cannot "
                "come back after a crash. Run `jupyter pty host restart` from another."
            )
        if self.services.keeper.pid is None:
            problems.append(
                "The keeper died, and its terminals are lost. restart_terminal gives each a new "
                "shell in its last folder."
            )
        if (
            self.folder.root.exists()
            and (free := shutil.disk_usage(self.folder.root).free) < _LOW_DISK
        ):
            problems.append(
                f"Only {free // 2**20} MiB are free at {self.folder.root}. Make room, for example "
                "with delete_terminal."
            )
        return problems
