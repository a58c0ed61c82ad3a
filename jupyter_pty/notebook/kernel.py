"""This kernel as a caller: its notebook, its environment and its own terminal."""

import atexit
import contextlib
import copy
import functools
import itertools
import os
import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self

from IPython.core.getipython import get_ipython

from jupyter_pty.caller import Caller
from jupyter_pty.client import Client
from jupyter_pty.client.local import launcher
from jupyter_pty.client.local.host import LocalHost
from jupyter_pty.client.places import ANYWHERE, Place
from jupyter_pty.client.shells import shell_of
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Terminal
from jupyter_pty.models.names import is_id
from jupyter_pty.notebook.identity import Identity, identify
from jupyter_pty.secrets import MASK
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.steps import Step

if TYPE_CHECKING:
    from jupyter_pty.client.remote.host import RemoteHost

# ipykernel sets these for programs that print into a cell. In a real terminal they would colour
# what goes into a pipe, and take a person's pager away.
_FOR_CELLS = {
    ("FORCE_COLOR", "1"),
    ("CLICOLOR_FORCE", "1"),
    ("PAGER", "cat"),
    ("GIT_PAGER", "cat"),
    ("MPLBACKEND", "module://matplotlib_inline.backend_inline"),
}
# A kernel that a command starts, as papermill does, must not take itself for this one.
_IDENTITY = {"JPY_SESSION_NAME", "JPY_PARENT_PID"}


@dataclass
class OwnShell:
    """The terminal that this kernel uses as its shell, and what it last had from the kernel."""

    name: str
    pid: int | None
    folder: str | None
    env: dict[str, str]
    first_values: dict[str, str | None] = field(default_factory=dict)
    """Of the variables that the kernel has changed since the terminal began."""


_shells: dict[tuple[str | None, str], OwnShell] = {}
"""By server and notebook's terminal name."""


class KernelClient(Client):
    """Its caller is worked out at each call, since cells change the folder and the variables."""

    _default: ClassVar[str | None] = None
    """The server that `%pty connect` chose. A running cell, a result or a widget keeps its own."""
    _servers: ClassVar[dict[str, "RemoteHost"]] = {}
    _hides_secrets = False

    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        super().__init__(url, token)
        if url is None and KernelClient._default is not None:
            self.host = self._servers[KernelClient._default]

    @classmethod
    def of(cls, server: str | None) -> Self:
        """A client of this machine, or of a server that the kernel has connected to."""
        if server is not None and server not in cls._servers:
            raise PtyError("unavailable", f"That is on another server: `%pty connect {server}`.")
        client = cls()
        client.host = LocalHost(StateFolder.current()) if server is None else cls._servers[server]
        return client

    def for_display(self) -> Self:
        """The same client, for what a cell shows and the notebook saves: secrets are hidden."""
        twin = copy.copy(self)
        twin._hides_secrets = in_kernel()
        return twin

    def make_default(self) -> None:
        if not isinstance(self.host, LocalHost):
            self._servers[self.host.server] = self.host
        KernelClient._default = self.server

    @property
    def server(self) -> str | None:
        return None if isinstance(self.host, LocalHost) else self.host.server

    @functools.cached_property
    def identity(self) -> Identity:
        return identify()

    @property
    def _key(self) -> tuple[str | None, str]:
        return self.server, self.identity.terminal

    @property
    def own(self) -> OwnShell | None:
        return _shells.get(self._key)

    @property
    def caller(self) -> Caller:
        here = Caller.here()
        return Caller(
            source="notebook",
            client=self.identity.notebook,
            terminal=self.own.name if self.own else self.identity.terminal,
            cwd=here.cwd,
            env={
                name: value
                for name, value in here.env.items()
                if name not in _IDENTITY and (name, value) not in _FOR_CELLS
            },
            path_first=os.path.dirname(sys.executable),
            owner_pid=None if self.identity.notebook else os.getpid(),
            hides_secrets=self._hides_secrets,
        )

    def may_poll(self) -> bool:
        """Background polls ask this first, or they would undo `jupyter pty host stop`."""
        if not isinstance(self.host, LocalHost):
            return True
        connection = launcher.try_connect(self.host.folder)
        if connection is not None:
            connection.close()
        return connection is not None

    def running_job(self, terminal: Terminal) -> str | None:
        """What the terminal is running, in the foreground or behind its prompt."""
        if terminal.busy or terminal.pid is None:
            return terminal.command
        if self.server is None and not (terminal.sandbox or terminal.nested):
            return _child_of(terminal.pid)
        # The pid is another machine's, or that of a program that leads to the shell.
        try:
            jobs = self.run_command(
                "Get-Job -State Running" if shell_of(terminal) == "powershell" else "jobs",
                terminal.id,
            )
        except PtyError as error:
            if error.code != "conflict":
                raise
            return None  # The nested shell that the notebook was in has ended.
        return (jobs.exit_code == 0 and " ".join(jobs.output.split())) or None

    def find(self, name: str | None) -> Terminal | None:
        try:
            return self.terminal_status(name)
        except PtyError as error:
            if error.code != "not_found":
                raise
            return None

    def prepare(
        self, name: str | None, place: Place = ANYWHERE, *, must_be_fresh: bool = False
    ) -> Terminal:
        """The terminal, created if need be. The notebook's own gets a new shell in a new kernel.

        A job that an earlier kernel left there is never ended: `must_be_fresh` makes it an error.
        """
        own, terminal = self.caller.terminal, self.find(name)
        if terminal is not None:
            place.check(terminal)
        if terminal is None:
            if name is not None and is_id(name):
                return self.terminal_status(name)  # Raises: an id cannot name a new terminal.
            terminal = place.create(self, own if name is None else name)
            if terminal.name == own and self.own:  # The earlier one has been deleted.
                self.use_shell(terminal)
        elif terminal.name == own and self._key not in _shells:
            if job := self.running_job(terminal):
                if must_be_fresh:
                    job = self.for_display().terminal_status(terminal.id).command or job
                    raise left_running(terminal, f"`{job[:200]}`")
                return terminal
            terminal = self.restart_terminal(terminal.id, fresh=True)
        if terminal.name == own and self._key not in _shells:
            self.use_shell(terminal)
            if self.identity.notebook is None and (self.server or terminal.sandbox):
                # That host cannot watch this process, or cannot see the shell's jobs.
                atexit.register(self.end_unless_busy, terminal.id)
        return terminal

    def own_shell(self) -> Terminal | None:
        """Where this kernel's commands have run so far."""
        return self.find(None) if self._key in _shells else None

    def use_shell(self, terminal: Terminal) -> None:
        """Make it this kernel's default terminal, as it is."""
        caller = self.caller
        _shells[self._key] = OwnShell(terminal.name, terminal.pid, caller.cwd, caller.env)

    def create_spare_shell(self, busy: Terminal) -> Terminal:
        """A terminal like one that is busy, but for its profile's secrets, which are masked."""
        spare = self.create_terminal(
            self._free_name("shell"),
            shell=busy.shell or None,
            env={name: value for name, value in busy.env.items() if value != MASK},
            startup_commands=busy.startup_commands,
            workspace=busy.workspace,
            sandbox=busy.sandbox,
            record=busy.record,
        )
        return self.configure_terminal(spare.id, agent_access=busy.agent_access)

    def create_job_terminal(self, place: Place) -> Terminal:
        """A terminal for one background job, which goes on from the notebook's own."""
        current, name = self.own_shell(), self._free_name("job")
        if current is None or place != ANYWHERE:
            return place.create(self, name)
        if current.nested is not None:
            raise PtyError(
                "conflict",
                "A background job gets a terminal of its own, which would not be in the nested "
                f"shell of {current.nested.login}. End the command with `&`, or use a sandbox.",
            )
        copy = self.copy_terminal(current.id, name)
        if copy.notice:
            print(f"[{copy.notice}]")
        return copy

    def end_unless_busy(self, terminal_id: str) -> None:
        with contextlib.suppress(PtyError):
            if self.may_poll() and not self.running_job(self.terminal_status(terminal_id)):
                self.kill_terminal(terminal_id)

    def _free_name(self, kind: str) -> str:
        taken = {terminal.name for terminal in self.list_terminals()}
        names = (f"{self.identity.terminal}-{kind}{number}" for number in itertools.count(1))
        return next(name for name in names if name not in taken)


def note_cd() -> None:
    """`%cd` also counts when the kernel is in that folder already, since the shell may not be."""
    for shell in _shells.values():
        shell.folder = None


def in_kernel() -> bool:
    return hasattr(get_ipython(), "kernel")


def running_cell() -> tuple[str, str]:
    """The id that the front end gave it, if any, and its source."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    return request.get("metadata", {}).get("cellId", ""), request.get("content", {}).get("code", "")


def is_shutting_down() -> bool:
    """ipykernel's control thread sets this at a restart or a shutdown, also while a cell runs."""
    return bool(getattr(get_ipython(), "exit_now", False))


def is_unattended() -> bool:
    """Nobody can be asked: nbclient and papermill say so by not allowing input."""
    if in_kernel():
        kernel: Any = getattr(get_ipython(), "kernel", None)
        return not getattr(kernel, "_allow_stdin", True)
    return not sys.stdin.isatty()


def may_have_extension() -> bool:
    """False for the front ends that are known not to load Lab's extensions."""
    shell = get_ipython()
    in_vs_code = shell is not None and "__vsc_ipynb_file__" in shell.user_ns
    return not in_vs_code and "google.colab" not in sys.modules


def _child_of(pid: int) -> str | None:
    import psutil

    try:
        children = psutil.Process(pid).children()
        return next(
            (child.name() for child in children if child.status() != psutil.STATUS_ZOMBIE), None
        )
    except psutil.Error:
        return None


def left_running(terminal: Terminal, job: str, advice: str = "") -> PtyError:
    which = {"terminal": terminal.name}
    return PtyError(
        "busy",
        f"This notebook's terminal is still running {job} from before this kernel started. "
        f"{advice}`%pty open {terminal.name}` shows it.",
        *[Step("Interrupt it", "send_signal", which)] * terminal.busy,
        Step("End it", "kill_terminal", which),
        Step("Work in another terminal", "run_command", {"terminal": "other"}, needs="command"),
    )
