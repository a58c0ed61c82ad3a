"""Marking moments in a terminal's life, comparing them and going back to them."""

from typing import TYPE_CHECKING

from jupyter_pty.caller import Caller
from jupyter_pty.models import Checkpoint, Checkpoints, Diff, Restored

if TYPE_CHECKING:
    from jupyter_pty.host.commands.checkpoints import Checkpoints as CheckpointsService
    from jupyter_pty.host.terminal.terminals import Terminals


async def add_checkpoint(
    checkpoints: "CheckpointsService",
    terminals: "Terminals",
    caller: Caller,
    label: str | None = None,
    terminal: str | None = None,
    *,
    note: str = "",
) -> Checkpoint:
    """Mark this moment (line, screen, folder and variables), to read or compare from later.

    Args:
        label: Its name. Default: a number.
        terminal: Name or id. Default: this project's.
        note: Free text.
    """
    return await checkpoints.add(terminals.find(terminal, caller), label, note)


async def list_checkpoints(
    terminals: "Terminals",
    checkpoints: "CheckpointsService",
    caller: Caller,
    terminal: str | None = None,
) -> Checkpoints:
    """List checkpoints, oldest first.

    Args:
        terminal: Name or id. Default: all.
    """
    target = None if terminal is None else terminals.find(terminal, caller)
    return Checkpoints(checkpoints=await checkpoints.of(target, caller))


async def remove_checkpoint(
    checkpoints: "CheckpointsService", caller: Caller, checkpoint: str, terminal: str | None = None
) -> Checkpoints:
    """Remove a checkpoint, and list those that its terminal has left.

    Args:
        checkpoint: Label or id.
        terminal: Where to look for a label. Default: this project's.
    """
    target = await checkpoints.owner(checkpoint, terminal, caller)
    await checkpoints.remove(target, checkpoint)
    return Checkpoints(checkpoints=await checkpoints.of(target, caller))


async def diff_checkpoints(
    checkpoints: "CheckpointsService",
    caller: Caller,
    start: str,
    end: str | None = None,
    *,
    terminal: str | None = None,
) -> Diff:
    """Give the commands run between two checkpoints, and the changes of folder and variables.

    Args:
        start: Label or id.
        end: Label or id. Default: now.
        terminal: Name or id. Default: this project's.
    """
    target = await checkpoints.owner(start, terminal, caller)
    return await checkpoints.diff(target, start, end)


async def restore_checkpoint(
    checkpoints: "CheckpointsService",
    caller: Caller,
    checkpoint: str,
    terminal: str | None = None,
    *,
    name: str | None = None,
) -> Restored:
    """Open a new terminal with a checkpoint's folder and variables.

    It is in the same workspace, and runs nothing. Files and processes are not rolled back.

    Args:
        checkpoint: Label or id.
        terminal: Name or id. Default: this project's.
        name: Of the new terminal. Default: such as train-at-before.
    """
    target = await checkpoints.owner(checkpoint, terminal, caller)
    return await checkpoints.restore(target, checkpoint, name, caller)
