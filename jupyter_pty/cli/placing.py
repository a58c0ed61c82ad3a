"""`run --workspace` and `--sandbox`, for the CLI and the magics."""

from jupyter_pty.client import Client
from jupyter_pty.errors import PtyError


def ensure_place(
    client: Client, name: str | None, workspace: str | None, sandbox: str | None
) -> None:
    """Create the terminal there. One that exists elsewhere is refused, never moved or used."""
    if workspace is None and sandbox is None:
        return
    try:
        terminal = client.terminal_status(name)
    except PtyError as error:
        if error.code != "not_found":
            raise
        wanted = client.caller.terminal if name is None else name
        client.call("create_terminal", {"name": wanted, "workspace": workspace, "sandbox": sandbox})
        return
    for kind, place in (("workspace", workspace), ("sandbox", sandbox)):
        if place is not None and getattr(terminal, kind) != place:
            raise PtyError(
                "conflict",
                f"The terminal {terminal.name!r} exists, and is not in the {kind} {place[:80]!r}. "
                "Name a new one with -t.",
            )
