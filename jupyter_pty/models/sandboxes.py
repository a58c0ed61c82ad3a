"""Places where terminals run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from jupyter_pty.models.listing import Listing

SandboxKind = Literal["bubblewrap", "ssh", "command", "slurm"]


@dataclass(kw_only=True)
class Sandbox:
    """A named place where terminals run. Only the fields of its kind are set."""

    id: str
    """It differs from that of a removed sandbox of the same name."""
    name: str
    kind: SandboxKind
    writable: list[str]
    readable: list[str]
    network: bool
    gpus: bool
    host: str | None
    options: list[str]
    argv: list[str]
    ssh_options: list[str]
    idle_minutes: float
    members: list[str]
    """The names of its terminals."""


@dataclass(kw_only=True)
class Sandboxes(Listing[Sandbox]):
    """Sandboxes, by name."""

    sandboxes: list[Sandbox]

    def _items(self) -> Sequence[Sandbox]:
        return self.sandboxes


@dataclass(kw_only=True)
class SandboxTrial:
    """What a first command in a sandbox has shown. Either `problem` is set, or the facts are."""

    sandbox: str
    problem: str | None = None
    machine: str | None = None
    """Its host name."""
    system: str | None = None
    """Such as Linux x86_64."""
    user: str | None = None
    shell: str | None = None
    durable: bool | None = None
    duration: float = 0.0


@dataclass(kw_only=True)
class SandboxLogin:
    """How a new login to a sandbox stands."""

    sandbox: str
    terminal: str | None
    """A private terminal in which the login asks its questions. None once it is connected."""


@dataclass(kw_only=True)
class SshHost:
    """A host that the user's ssh configuration names."""

    name: str
    sandbox: str | None
    """An ssh sandbox that leads there."""


@dataclass(kw_only=True)
class SshHosts(Listing[SshHost]):
    """In the order of the configuration, with the files that it includes."""

    hosts: list[SshHost]

    def _items(self) -> Sequence[SshHost]:
        return self.hosts
