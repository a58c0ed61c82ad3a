"""The result of a bare subcommand, short enough to be saved with the notebook."""

import io
from collections.abc import Mapping
from typing import Any

from jupyter_pty.cli.render import renderable, steps_of
from jupyter_pty.cli.render.wording import one_line
from jupyter_pty.client.saved import as_bundle
from jupyter_pty.notebook.displays import publish
from jupyter_pty.notebook.kernel import KernelClient, in_kernel
from jupyter_pty.notebook.private import leave_out_private
from jupyter_pty.notebook.summaries import abridged, summary
from jupyter_pty.ops.spelling import as_magic
from jupyter_pty.steps import advice

_WIDTH = 110
_LEFT_OUT = "Private terminals are left out, since this is saved. Name one, or assign the result."


def show(
    client: KernelClient, operation: str, arguments: Mapping[str, Any], result: object
) -> None:
    from rich.console import Console, Group
    from rich.text import Text

    notes = [_LEFT_OUT] if in_kernel() and leave_out_private(client, result, arguments) else []
    notes += advice(steps_of(result), as_magic)
    said = summary(operation, arguments, result)
    body = renderable(abridged(result)) if said is None else Text(one_line(said))
    whole = Group(body, *(Text(one_line(note), "dim") for note in notes))
    if not in_kernel():
        Console().print(whole)
        return
    drawn = io.StringIO()
    console = Console(
        file=drawn,
        width=_WIDTH,
        force_jupyter=False,
        force_terminal=True,
        color_system="truecolor",
        no_color=False,
    )
    console.print(whole)
    publish(as_bundle(drawn.getvalue(), wraps=False))
