"""Which kind of shell will read a command, for those who have to quote for it."""

import contextlib
import os
import re
import sys

from jupyter_pty.client.clients import Client
from jupyter_pty.client.places import Place
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Terminal

_PROGRAM = re.compile(r"""(["']?)(.*?)\1( +[-+].*)?""", re.DOTALL)


def shell_of(terminal: Terminal) -> str:
    return terminal.nested.shell if terminal.nested else _name_in(terminal.shell)


def shells_of(client: Client, terminals: list[str] | None, workspace: str | None) -> set[str]:
    """Those of these terminals, or else of the workspace's members. One may not exist."""
    names = terminals or (client.workspace_status(workspace).members if workspace else [])
    shells = set()
    for name in names:
        with contextlib.suppress(PtyError):
            shells.add(shell_of(client.terminal_status(name)))
    return shells


def shell_for(client: Client, terminal: str | None, place: Place, *, is_remote: bool) -> str:
    """That of a terminal, or else the one that a new terminal gets in that place."""
    from jupyter_pty.settings import load_settings

    if terminal is not None:
        with contextlib.suppress(PtyError):
            return shell_of(client.terminal_status(terminal))
    shared = client.workspace_status(place.workspace) if place.workspace else None
    if shared and shared.shell:
        return _name_in(shared.shell)
    if is_remote or place.sandbox or (shared and shared.sandbox):
        return "sh"
    default = "powershell" if sys.platform == "win32" else os.environ.get("SHELL", "sh")
    return _name_in(load_settings().shell or default)


def _name_in(line: str) -> str:
    from jupyter_pty.term.shell.dialects import shell_name

    found = _PROGRAM.fullmatch(line)
    return shell_name(found[2] if found else line)
