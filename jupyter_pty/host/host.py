"""All of a host's services. An operation names those that it is handed."""

from jupyter_pty.history import History
from jupyter_pty.host.agents.seats import Seats
from jupyter_pty.host.commands.archive import Archive
from jupyter_pty.host.commands.checkpoints import Checkpoints
from jupyter_pty.host.commands.expanding import Expander
from jupyter_pty.host.commands.retries import Retries
from jupyter_pty.host.commands.runner import Runner
from jupyter_pty.host.commands.several import Several
from jupyter_pty.host.commands.starting import Starter
from jupyter_pty.host.commands.trials import Trials
from jupyter_pty.host.events.activity import Activity
from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.inspector.questions import Inspector
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.jobs.table import JobTable
from jupyter_pty.host.link.keeper import KeeperConnection
from jupyter_pty.host.metrics.plots import Plots
from jupyter_pty.host.metrics.reading import MetricsReader
from jupyter_pty.host.notifications.notifiers import Notifiers
from jupyter_pty.host.panes.grid import Grid
from jupyter_pty.host.panes.layouts import Layouts
from jupyter_pty.host.places.profiles import WorkspaceRecord
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.host.registries.sandboxes import Sandboxes
from jupyter_pty.host.registries.tokens import Tokens
from jupyter_pty.host.registries.workspaces import Workspaces
from jupyter_pty.host.remote.remotes import Remotes
from jupyter_pty.host.shared.journal import Journal
from jupyter_pty.host.shared.named import Named
from jupyter_pty.host.shell.hook_scripts import Hooks
from jupyter_pty.host.terminal.commits import Commits
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.host.transfer import Transfer
from jupyter_pty.host.upkeep import logs
from jupyter_pty.host.upkeep.health import HealthCheck
from jupyter_pty.host.upkeep.idling import Idling
from jupyter_pty.host.upkeep.redacting import Redactor
from jupyter_pty.host.upkeep.storage import Storage
from jupyter_pty.settings import load_settings
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.term.screen.screens import Screens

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
        commits, sandboxes = (
            Commits(history),
            Named("sandbox", "sandboxes", SandboxRecord, history, journal),
        )
        keeper = KeeperConnection(folder, history.renew_mirror)
        self.services = Services(
            folder=folder,
            settings=settings,
            history=history,
            commits=commits,
            screens=screens,
            keeper=keeper,
            hooks=Hooks(folder.hooks),
            journal=journal,
            workspaces=Named("workspace", "workspaces", WorkspaceRecord, history, journal),
            sandboxes=sandboxes,
            remotes=Remotes(keeper, history, sandboxes, commits.commit),
        )
        self.terminals = Terminals(self.services)
        self.seats = Seats(history, self.terminals)
        self.jobs = Monitor(self.terminals)
        self.workspaces = Workspaces(self.services, self.terminals)
        self.tokens = Tokens(self.services)
        self.sandboxes = Sandboxes(self.services, self.terminals, self.tokens)
        self.starter = Starter(self.terminals)
        self.runner = Runner(self.terminals, self.starter, self.jobs)
        self.trials = Trials(self.services, self.terminals, self.runner)
        self.retries = Retries(self.terminals)
        self.archive = Archive(history, self.terminals)
        self.metrics = MetricsReader(self.terminals, self.jobs)
        self.checkpoints = Checkpoints(history, self.terminals)
        self.activity = Activity(self.services, self.terminals)
        self.grid = Grid(self.services, self.terminals)
        self.layouts = Layouts(self.services, self.terminals, self.grid)
        self.terminals.on_delete.append(self.grid.close_panes_of)
        self.watches = Watches(self.services, self.terminals)
        self.job_table = JobTable(self.terminals, self.jobs, self.watches)
        self.workspaces.on_remove.append(self.watches.forget_workspace)
        self.expander = Expander(self.services, self.terminals)
        self.several = Several(
            self.terminals, self.workspaces, self.runner, self.watches, self.jobs
        )
        self.idling = Idling(self.services, self.terminals, self.watches)
        self.inspector = Inspector(self.services, self.terminals)
        self.transfer = Transfer(self.services, self.terminals, self.watches)
        self.plots = Plots(history, self.terminals, self.jobs, self.metrics)
        self.redactor = Redactor(self.services, self.terminals, self.jobs)
        self.notifiers = Notifiers(
            self.services, self.terminals, self.activity, self.jobs, self.redactor.redact
        )
        self.storage = Storage(self.services, self.terminals)
        self.health = HealthCheck(self.services, self.terminals, self.mishaps)

    async def load(self) -> None:
        self.mishaps += await self.terminals.load()
        self.notifiers.resume()
        if notice := self.services.history.load_document(_NOTICE):
            self.mishaps.append(notice)
            self.services.history.save_document(_NOTICE, None)

    def leave_notice(self, text: str) -> None:
        """For the next host's health report."""
        self.services.history.save_document(_NOTICE, text)
