"""Places where terminals run."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import Sandbox, Sandboxes, SandboxKind, SandboxLogin, SandboxTrial, SshHosts
from jupyter_pty.ops.types import Seconds

if TYPE_CHECKING:
    from jupyter_pty.host.commands.trials import Trials
    from jupyter_pty.host.registries.sandboxes import Sandboxes as SandboxesService


async def create_sandbox(
    sandboxes: "SandboxesService",
    caller: Caller,
    name: str,
    kind: SandboxKind = "ssh",
    *,
    writable: list[str] | None = None,
    readable: list[str] | None = None,
    network: bool = False,
    gpus: bool = False,
    host: str | None = None,
    options: list[str] | None = None,
    argv: list[str] | None = None,
    ssh_options: list[str] | None = None,
    idle_minutes: float | None = None,
) -> Sandbox:
    """Store a named place where terminals can run, for create_terminal's `sandbox`.

    Args:
        name: The sandbox's.
        kind: `bubblewrap` isolates on this machine, `ssh` logs in to another, `command`
            is any prefix, such as docker exec, and in `slurm` each terminal is a Slurm job.
        writable: bubblewrap: the folders that can be changed.
        readable: bubblewrap: paths to show read-only, besides the system's.
        network: bubblewrap: share this machine's network.
        gpus: bubblewrap: give it this machine's GPUs.
        host: ssh: the destination, as ssh takes it. Default: the name. slurm: the login node,
            unless it is this machine.
        options: ssh: more of its arguments. slurm: those of sbatch.
        argv: command: the words before the shell.
        ssh_options: slurm: more arguments for the ssh to `host`.
        idle_minutes: slurm: a shell that is idle for this long ends its job. Default: 15.
    """
    return sandboxes.create(
        caller,
        name,
        kind,
        writable=writable,
        readable=readable,
        network=network,
        gpus=gpus,
        host=host,
        options=options,
        argv=argv,
        ssh_options=ssh_options,
        idle_minutes=idle_minutes,
    )


async def configure_sandbox(
    sandboxes: "SandboxesService",
    caller: Caller,
    name: str,
    *,
    writable: list[str] | None = None,
    readable: list[str] | None = None,
    network: bool | None = None,
    gpus: bool | None = None,
    host: str | None = None,
    options: list[str] | None = None,
    argv: list[str] | None = None,
    ssh_options: list[str] | None = None,
    idle_minutes: float | None = None,
) -> Sandbox:
    """Change a sandbox. It keeps its kind, its home folder, its tokens and its ended terminals.

    While a terminal runs in it, only what slurm asks for later jobs can change.

    Args:
        name: The sandbox's.
        writable: bubblewrap: the folders that can be changed.
        readable: bubblewrap: paths to show read-only, besides the system's.
        network: bubblewrap: share this machine's network.
        gpus: bubblewrap: give it this machine's GPUs.
        host: ssh: the destination. slurm: the login node; empty for this machine.
        options: ssh: more of its arguments. slurm: those of sbatch.
        argv: command: the words before the shell.
        ssh_options: slurm: more arguments for the ssh to `host`.
        idle_minutes: slurm: a shell that is idle for this long ends its job.
    """
    return sandboxes.configure(
        caller,
        name,
        writable=writable,
        readable=readable,
        network=network,
        gpus=gpus,
        host=host,
        options=options,
        argv=argv,
        ssh_options=ssh_options,
        idle_minutes=idle_minutes,
    )


async def list_sandboxes(sandboxes: "SandboxesService", caller: Caller) -> Sandboxes:
    """List the sandboxes, with their terminals."""
    return sandboxes.listing(caller)


async def list_ssh_hosts(sandboxes: "SandboxesService", caller: Caller) -> SshHosts:
    """List the hosts in ~/.ssh/config. create_sandbox needs only the name of one."""
    return await sandboxes.ssh_hosts(caller)


async def test_sandbox(
    trials: "Trials", caller: Caller, name: str, *, timeout: Seconds = 30
) -> SandboxTrial:
    """Log in to a sandbox and describe it, or say why that fails. It leaves no terminal.

    Args:
        name: The sandbox's.
        timeout: Seconds to wait for its shell.
    """
    return await trials.run(caller, name, timeout)


async def reconnect_sandbox(
    sandboxes: "SandboxesService", caller: Caller, name: str
) -> SandboxLogin:
    """Log in to a sandbox whose terminals are cut off, where that takes a person's answer.

    Args:
        name: The sandbox's.
    """
    return await sandboxes.reconnect(caller, name)


async def remove_sandbox(sandboxes: "SandboxesService", caller: Caller, name: str) -> Sandboxes:
    """Remove a sandbox that is not in use, and list those that are left.

    A bubblewrap sandbox's own home folder and /tmp are deleted. Its writable folders stay.
    Its tokens are revoked. Its ended terminals can still be read, and never start again.

    Args:
        name: The sandbox's.
    """
    await sandboxes.remove(name)
    return sandboxes.listing(caller)
