"""A terminal's profile as its shell gets it: the workspace's values, then its own."""

from dataclasses import dataclass, field

from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.shared.named import Named


@dataclass(kw_only=True)
class WorkspaceRecord:
    name: str
    env: dict[str, str] = field(default_factory=dict)
    cwd: str | None = None
    shell: str | None = None
    startup_commands: list[str] = field(default_factory=list)
    sandbox: str | None = None


@dataclass(frozen=True, kw_only=True)
class Profile:
    env: dict[str, str]
    startup_commands: list[str]
    shell: str
    cwd: str | None
    """The workspace's, unless the terminal was given a folder of its own."""


def profile_of(record: TerminalRecord, workspaces: Named[WorkspaceRecord]) -> Profile:
    shared = workspaces.by_name.get(record.workspace or "") or WorkspaceRecord(name="")
    own = record.own
    # `record.shell` is the latest that it ran, which may have been a workspace's.
    default_shell = record.shell if record.default_shell is None else record.default_shell
    return Profile(
        env=shared.env | record.env,
        startup_commands=shared.startup_commands + record.startup_commands,
        shell=record.shell if "shell" in own else shared.shell or default_shell,
        cwd=None if "cwd" in own else shared.cwd,
    )
