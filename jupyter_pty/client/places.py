"""`run --workspace` and `--sandbox`, for the CLI and the magics."""

from typing import NamedTuple

from jupyter_pty.client.clients import Client
from jupyter_pty.errors import PtyError
from jupyter_pty.models import Terminal


class Place(NamedTuple):
    workspace: str | None = None
    sandbox: str | None = None

    def create(self, client: Client, name: str, cwd: str | None = None) -> Terminal:
        return client.create_terminal(name, cwd=cwd, workspace=self.workspace, sandbox=self.sandbox)

    def check(self, terminal: Terminal) -> None:
        """A terminal that is elsewhere is neither moved nor used."""
        for kind, wanted in self._asdict().items():
            if wanted is not None and getattr(terminal, kind) != wanted:
                raise PtyError(
                    "conflict",
                    f"The terminal {terminal.name!r} exists, and is not in the {kind} "
                    f"{wanted[:80]!r}. Name a new one with -t.",
                )

    def ensure(self, client: Client, name: str | None) -> None:
        try:
            self.check(client.terminal_status(name))
        except PtyError as error:
            if error.code != "not_found":
                raise
            self.create(client, client.caller.terminal if name is None else name)


ANYWHERE = Place()
