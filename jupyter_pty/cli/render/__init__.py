"""Results for people and for pipes, shared by the CLI and the magics."""

from typing import TYPE_CHECKING

from jupyter_pty.cli.render.footnotes import footnote, steps_of
from jupyter_pty.cli.render.plain_text import plain

if TYPE_CHECKING:
    from rich.console import RenderableType

__all__ = ["footnote", "plain", "renderable", "steps_of"]


def renderable(result: object) -> "RenderableType":
    """The result for a rich console, with its footnote."""
    # Importing rich takes as long as the rest of a call, so a pipe is spared it.
    from jupyter_pty.cli.render.rich_text import draw

    return draw(result)
