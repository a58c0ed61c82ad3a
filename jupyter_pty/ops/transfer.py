"""Exporting, importing and replaying terminals."""

from typing import TYPE_CHECKING, Annotated

from annotated_types import Ge, Le

from jupyter_pty.caller import Caller
from jupyter_pty.models import Exported, ExportFormat, Imported, ImportReview, Recording, Terminal
from jupyter_pty.ops.types import Count

if TYPE_CHECKING:
    from jupyter_pty.host.terminal.terminals import Terminals
    from jupyter_pty.host.transfer import Transfer


async def export_terminal(
    transfer: "Transfer",
    terminals: "Terminals",
    caller: Caller,
    terminal: str | None = None,
    path: str | None = None,
    *,
    format: ExportFormat | None = None,
    cast_version: Annotated[int, Ge(2), Le(3)] = 2,
    overwrite: bool = False,
    keep_secrets: bool = False,
) -> Exported:
    """Write a terminal to a file: a bundle, an asciicast, text, a web page or a notebook.

    Known secrets are hidden, and the result says how many. REST answers with the file itself.

    Args:
        terminal: Name or id. Default: this project's.
        path: A file or folder of the caller's. Default: named after the terminal.
        format: Default: by the ending of the path, or else a bundle.
        cast_version: Of asciicast: 2 or 3.
        overwrite: Replace a file that exists.
        keep_secrets: Write the output as it was printed. Only the user may.
    """
    return await transfer.export(
        terminals.find(terminal, caller), caller, path, format, cast_version, keep_secrets
    )


async def import_terminal(
    transfer: "Transfer", caller: Caller, path: str | None = None, *, name: str | None = None
) -> Imported:
    """Make an ended terminal from a bundle, an asciicast or a bundle of i4z-terminal-mcp.

    It runs nothing, and can start nothing before accept_import. REST takes the file as the body.

    Args:
        path: A file of the caller's. REST needs none.
        name: Default: the one in the file, or the file's own. If it is taken, it gets a number.
    """
    return await transfer.receive(caller, path, name)


async def review_import(
    transfer: "Transfer", terminals: "Terminals", caller: Caller, terminal: str
) -> ImportReview:
    """Show the programs, variables and startup commands that an import brought with it.

    Args:
        terminal: Name or id.
    """
    return await transfer.review(terminals.find(terminal, caller), caller)


async def accept_import(
    terminals: "Terminals", transfer: "Transfer", caller: Caller, terminal: str
) -> Terminal:
    """Let an imported terminal and its checkpoints start shells, and create its workspace.

    Read review_import first: a variable can run code too. Accepting starts nothing by itself.

    Args:
        terminal: Name or id.
    """
    target = terminals.find(terminal, caller)
    transfer.accept(target, caller)
    return terminals.describe(target)


async def read_recording(
    terminals: "Terminals",
    transfer: "Transfer",
    caller: Caller,
    terminal: str | None = None,
    *,
    command_id: Count | None = None,
    offset: Count = 0,
    max_bytes: Annotated[int, Ge(1), Le(2**22)] = 2**18,
) -> Recording:
    """Read a terminal's raw output with its timing, as a player needs it.

    Args:
        terminal: Name or id. Default: this project's.
        command_id: Only this command's output.
        offset: The byte of the recording at which the page starts.
        max_bytes: About the size of the page.
    """
    target, command = await terminals.find_with_command(terminal, command_id, caller)
    return await transfer.recording(target, caller, command, offset, max_bytes)
