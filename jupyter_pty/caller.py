"""Who asks for an operation. The client fills this in; it is no argument of the operation."""

import os
from dataclasses import dataclass, field

from jupyter_pty.models import Source
from jupyter_pty.models.names import name_for_path
from jupyter_pty.system.process_settings import ProcessSettings


@dataclass(frozen=True, kw_only=True)
class Caller:
    source: Source = "script"
    client: str | None = None
    """The name of the agent's client or of the notebook."""
    session: str | None = None
    """Tells apart agents that run the same client. The host gives each a name and a terminal."""
    session_pid: int | None = None
    """A process of the host's machine with which the session ends."""
    terminal: str
    """The terminal that is meant when none is named."""
    cwd: str
    """Where a terminal that this caller creates starts."""
    env: dict[str, str] = field(default_factory=dict, repr=False)
    """The variables that such a terminal inherits."""
    path_first: str | None = None
    """A folder to put first on its PATH after the rc files have run: a kernel's environment."""
    keeps_env: bool = False
    """`env` is set again after the rc files, which may activate another environment."""
    owner_pid: int | None = None
    """A process with which the default terminal ends: a kernel that has no notebook."""
    server_url: str | None = None
    """The Jupyter server through which the call came. A person's then came from a browser."""
    stock: str | None = None
    """The server's key for the terminal that it creates as one of its own."""
    sandbox: str | None = None
    """The sandbox to which an agent is confined."""
    sandbox_id: str | None = None
    """Which one of that name. Once it is removed, the agent is refused everything."""
    hides_secrets: bool = False
    """The reply is for a saved notebook. An agent's has its secrets hidden in any case."""
    is_onlooker: bool = False
    """It reads with an agent's rights, but the agent is not shown the reply."""
    process: ProcessSettings | None = field(default=None, repr=False)
    """The umask, niceness, limits and CPUs of such a terminal. The client sends its own."""
    is_new_request: bool = False
    """The client has just made this call's `request_id`, so no command need be searched for it."""
    reads_only: bool = True
    """Whether the operation only reads. The host sets this, whatever the client says."""

    @property
    def sender(self) -> tuple[Source, str | None]:
        return self.source, self.client

    @property
    def sees_secrets(self) -> bool:
        return self.source != "agent" and not self.hides_secrets

    @classmethod
    def here(cls, source: Source = "script", client: str | None = None) -> "Caller":
        """This process, with its present folder as the project."""
        try:
            cwd = os.getcwd()
        except FileNotFoundError:
            cwd = os.path.expanduser("~")
        return cls(
            source=source, client=client, terminal=name_for_path(cwd), cwd=cwd, env=dict(os.environ)
        )
