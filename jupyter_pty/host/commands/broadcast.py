"""One command in many terminals at once."""

import asyncio

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.commands.runner import Runner
from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.places import launch
from jupyter_pty.host.registries.workspaces import Workspaces
from jupyter_pty.host.terminal import access
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import Broadcast, BroadcastResult, Refusal


class Broadcaster:
    def __init__(
        self, terminals: Terminals, workspaces: Workspaces, runner: Runner, watches: Watches
    ) -> None:
        self._watches = watches
        self._terminals, self._workspaces, self._runner = terminals, workspaces, runner

    async def run(
        self,
        caller: Caller,
        command: str,
        terminals: list[str] | None,
        workspace: str | None,
        *,
        timeout: float | None,
        max_chars: int,
        request_id: str | None,
    ) -> Broadcast:
        async def run_in(name: str) -> BroadcastResult:
            try:
                # A misspelt name is refused, where run_command would make a terminal of it.
                terminal = self._terminals.find(name, caller)
                outcome = await self._runner.run(
                    caller,
                    terminal.record.id,
                    command,
                    timeout=timeout,
                    max_chars=max_chars,
                    request_id=request_id,
                )
                # The user may have closed it to agents during a long wait.
                access.check_access(terminal, caller)
            except PtyError as error:
                refusal = Refusal(code=error.code, message=error.message, steps=error.steps)
                return BroadcastResult(terminal=name, error=refusal)
            terminal.recorder.store_tail()
            await self._watches.mention(outcome, caller, terminal)
            return BroadcastResult(terminal=terminal.name, outcome=outcome)

        launch.check_command(command)
        names = self._targets(caller, terminals, workspace)
        return Broadcast(results=await asyncio.gather(*map(run_in, names)))

    def _targets(
        self, caller: Caller, terminals: list[str] | None, workspace: str | None
    ) -> list[str]:
        if bool(terminals) == (workspace is not None):
            raise PtyError("invalid", "Name either terminals or a workspace.")
        if workspace is not None:
            access.check_unconfined(caller, "use a workspace")
            return self._workspaces.describe(self._workspaces.find(workspace), caller).members
        # Named twice, by name and by id say, a terminal still runs the command once.
        return list({self._terminals.get(name) or name: name for name in terminals or []}.values())
