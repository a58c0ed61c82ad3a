"""Places where terminals run."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import Sandbox, Sandboxes, SandboxKind

if TYPE_CHECKING:
    from jupyter_pty.host.registries.sandboxes import Sandboxes as SandboxesService


async def create_sandbox(
    sandboxes: "SandboxesService",
    caller: Caller,
    name: str,
    kind: SandboxKind,
    *,
    writable: list[str] | None = None,
    readable: list[str] | None = None,
    network: bool = False,
    host: str | None = None,
    options: list[str] | None = None,
    argv: list[str] | None = None,
) -> Sandbox:
    """Store a named place where terminals can run, for create_terminal's `sandbox`.

    Args:
        name: The sandbox's.
        kind: `bubblewrap` isolates on this machine, `ssh` logs in to another, and `command`
            is any prefix, such as docker exec.
        writable: bubblewrap: the folders that can be changed.
        readable: bubblewrap: paths to show read-only, besides the system's.
        network: bubblewrap: share this machine's network.
        host: ssh: the destination, as ssh takes it.
        options: ssh: more of its arguments.
        argv: command: the words before the shell. They must give it a tty.
    """
    return sandboxes.create(
        caller,
        name,
        kind,
        writable=writable,
        readable=readable,
        network=network,
        host=host,
        options=options,
        argv=argv,
    )


async def list_sandboxes(sandboxes: "SandboxesService", caller: Caller) -> Sandboxes:
    """List the sandboxes, with their terminals."""
    return sandboxes.listing(caller)


async def remove_sandbox(sandboxes: "SandboxesService", caller: Caller, name: str) -> Sandboxes:
    """Remove a sandbox that is not in use, and list those that are left.

    A bubblewrap sandbox's own home folder and /tmp are deleted. Its writable folders stay.
    Its tokens are revoked. Its ended terminals can still be read, and never start again.

    Args:
        name: The sandbox's.
    """
    await sandboxes.remove(name)
    return sandboxes.listing(caller)
