"""What is stored about a sandbox."""

from dataclasses import dataclass, field
from pathlib import Path

from jupyter_pty.errors import PtyError
from jupyter_pty.host.shared.named import Named
from jupyter_pty.models import SandboxKind
from jupyter_pty.state.paths import StateFolder


@dataclass(kw_only=True)
class SandboxRecord:
    id: str
    name: str
    kind: SandboxKind
    cwd: str
    """Where ssh or the command is started. No later caller chooses it, since a project's files
    can tell a program such as `docker compose` what to do."""
    writable: list[str] = field(default_factory=list)
    readable: list[str] = field(default_factory=list)
    network: bool = False
    gpus: bool = False
    host: str | None = None
    options: list[str] = field(default_factory=list)
    argv: list[str] = field(default_factory=list)
    ssh_options: list[str] = field(default_factory=list)
    idle_minutes: float = 15.0

    @property
    def is_own_cluster(self) -> bool:
        """Slurm, with this machine as the login node."""
        return self.kind == "slurm" and self.host is None

    def own_files(self, folder: StateFolder) -> Path:
        """What bubblewrap shows as the home folder and as /tmp."""
        return folder.root / "sandboxes" / self.id


REMOVED = "/removed"
"""Added to a terminal's `sandbox` once that is gone. No name holds a slash, so none matches it."""


def find_sandbox(store: Named[SandboxRecord], name: str) -> SandboxRecord:
    """The one in which a terminal is to start."""
    if name.endswith(REMOVED):
        raise PtyError(
            "not_found",
            f"That terminal's sandbox {name.removesuffix(REMOVED)[:100]!r} was removed, so nothing "
            "starts from it. Use another terminal, or delete that one to free its name.",
        )
    return store.find(name)
