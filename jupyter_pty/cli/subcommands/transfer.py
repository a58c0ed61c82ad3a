"""`export`, `import` and `accept`. A path of `-` is stdout or stdin."""

import contextlib
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

from jupyter_pty import models
from jupyter_pty.cli import statuses
from jupyter_pty.cli.invocation import Invocation, has_keyboard, tell
from jupyter_pty.client.bodies import decode
from jupyter_pty.errors import PtyError
from jupyter_pty.ops.table import EXPORT, IMPORT

if TYPE_CHECKING:
    from jupyter_pty.client.transfer import FileCall


def export(invocation: Invocation) -> int:
    arguments = invocation.arguments
    if arguments.get("path") != "-":
        with _file_call(invocation, "Exporting", has_bar=True) as call:
            reply = call.run(EXPORT, arguments)
        invocation.show(decode(models.Exported, reply))
        return 0
    if invocation.json:
        raise PtyError("invalid", "With the path '-' the file takes stdout: leave out --json.")
    if sys.stdout.isatty() and arguments.get("format", "bundle") == "bundle":
        raise PtyError("invalid", "A bundle is not text. Redirect it, or give --format.")
    with _file_call(invocation, "Exporting", has_bar=not sys.stdout.isatty()) as call:
        reply = call.export_to(sys.stdout.buffer, arguments)
    sys.stdout.flush()
    tell(reply["notice"])
    return 0


def import_(invocation: Invocation) -> int:
    arguments = invocation.arguments
    if "path" not in arguments:
        raise PtyError("invalid", "import needs PATH: a file, or '-' for stdin.")
    with _file_call(invocation, "Importing", has_bar=True) as call:
        if arguments["path"] == "-":
            reply = call.import_from(sys.stdin.buffer, arguments)
        else:
            reply = call.run(IMPORT, arguments)
    invocation.show(decode(models.Imported, reply))
    return 0


def accept(invocation: Invocation) -> int:
    client = invocation.client
    terminal = client.terminal_status(invocation.arguments["terminal"])
    can_ask = has_keyboard() and sys.stdout.isatty() and not invocation.json
    if can_ask and not terminal.accepted and not invocation.arguments.get("yes"):
        invocation.show(client.review_import(terminal.id))
        print("Let it start shells with all of this? [y/N] ", end="", flush=True)
        if sys.stdin.readline().strip().lower() not in ("y", "yes"):
            tell(f"{terminal.name!r} was not accepted.")
            return statuses.FAILED
    invocation.show_receipt(client.accept_import(terminal.id))
    return 0


@contextlib.contextmanager
def _file_call(invocation: Invocation, doing: str, *, has_bar: bool) -> Iterator["FileCall"]:
    from jupyter_pty.client.transfer import FileCall

    client = invocation.client
    if not (has_bar and sys.stderr.isatty()):
        yield FileCall(client.host, client.caller)
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        doing,
        progress.BarColumn(),
        progress.FileSizeColumn(),
        progress.TaskProgressColumn(),
        progress.TransferSpeedColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(doing, total=None)
        yield FileCall(
            client.host,
            client.caller,
            lambda done, total: bar.update(task, completed=done, total=total),
        )
