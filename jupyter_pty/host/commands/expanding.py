"""Working out what the text of a `.env` file means for a terminal, a workspace or a sandbox."""

from collections.abc import Mapping

from jupyter_pty import models, secrets
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.formats import dotenv
from jupyter_pty.host.commands import variables
from jupyter_pty.host.places.profiles import WorkspaceRecord
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals


class Expander:
    def __init__(self, services: Services, terminals: Terminals) -> None:
        self._workspaces, self._terminals = services.workspaces, terminals

    async def preview(
        self,
        caller: Caller,
        text: str,
        name: str | None,
        workspace: str | None,
        sandbox: str | None,
    ) -> models.Variables:
        shared = self._workspaces.find(workspace) if workspace else WorkspaceRecord(name="")
        sandbox = sandbox or shared.sandbox
        source = self._terminals.find(name, caller) if name else self._live_in(workspace, sandbox)
        known: Mapping[str, str] | None = None if sandbox else caller.env | shared.env
        if source is not None and ("$" in text or "~" in text):
            known = await variables.exported(source) or None
        env, used, unset = _expand(text, known)
        # What is made from a secret is shown with a mask in its place.
        shown, *_ = _expand(text, known and secrets.masked(known), masks=True)
        notes = [f"${each} is not set, so it is empty." for each in unset]
        if used and source:
            notes.insert(0, f"Values such as ${used[0]} are those in {source.name!r}.")
        return models.Variables(env=env, shown=shown, notice=" ".join(notes))

    def _live_in(self, workspace: str | None, sandbox: str | None) -> HostedTerminal | None:
        """A shell knows best, since its rc files have run. In a sandbox, nothing else can know."""
        live = [t for t in self._terminals.loaded if t.live and t.record.sandbox == sandbox]
        members = [each for each in live if workspace and each.record.workspace == workspace]
        return next(iter(members or (live if sandbox else [])), None)


def _expand(
    text: str, known: Mapping[str, str] | None, *, masks: bool = False
) -> tuple[dict[str, str], list[str], list[str]]:
    """The variables, the names that were taken from `known`, and those that it lacks."""
    env: dict[str, str] = {}
    used: list[str] = []
    unset: dict[str, None] = {}

    def look_up(name: str, default: str | None) -> str:
        if name in env and (masks or env[name] != secrets.MASK):  # A mask leaves it as it is.
            return env[name] or default or ""
        if known is None:
            raise PtyError(
                "invalid",
                f"What ${name} is in that sandbox is not known until a terminal runs there. "
                "Start one first, or write the value out.",
            )
        if name in known:
            used.append(name)
        elif default is None:
            unset[name] = None
        return known.get(name) or default or ""

    for name, value in dotenv.assignments(text, look_up):
        env |= secrets.masked({name: value}) if masks else {name: value}
    return env, used, [*unset]
