"""Trying a sandbox as a user would: with a terminal there, and a command in it."""

import os
import time

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.commands.runner import Runner
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import Outcome, SandboxTrial

# The user's aliases and functions do not reach into another shell.
_COMMAND = "/bin/sh -c 'uname -n; uname -sm; id -un 2>/dev/null || id -u'"
_MOST_CHARS = 2000


class Trials:
    def __init__(self, services: Services, terminals: Terminals, runner: Runner) -> None:
        self._services, self._terminals, self._runner = services, terminals, runner

    async def run(self, caller: Caller, sandbox: str, timeout: float) -> SandboxTrial:
        self._services.sandboxes.find(sandbox)
        name, began = f"test-{os.urandom(4).hex()}", time.monotonic()
        trial = SandboxTrial(sandbox=sandbox)
        try:
            terminal = await self._terminals.create(caller, name, sandbox=sandbox, private=True)
            left = max(0, began + timeout - time.monotonic())
            outcome = await self._runner.run(
                caller, terminal.record.id, _COMMAND, timeout=left, max_chars=_MOST_CHARS
            )
            self._read(trial, terminal, outcome)
        except PtyError as error:
            trial.problem = error.message
        finally:
            if left_over := self._terminals.get(name):
                await self._terminals.delete(left_over, caller)
        trial.duration = round(time.monotonic() - began, 3)
        return trial

    def _read(self, trial: SandboxTrial, terminal: HostedTerminal, outcome: Outcome) -> None:
        lines = outcome.output.splitlines()
        said = " ".join((outcome.screen or outcome.output).split())[-_MOST_CHARS:]
        if outcome.exit_code == 0 and len(lines) >= 3:
            trial.machine, trial.system, trial.user = lines[-3:]
            described = self._terminals.describe(terminal)
            trial.shell, trial.durable = described.shell, described.durable
        elif outcome.state == "waiting_input":
            trial.problem = f"It asks a question. Open a terminal there to answer it: {said}"
        elif reason := self._terminals.describe(terminal).queued:
            trial.problem = (
                f"Slurm took the job, but it stayed pending ({reason}), so it was cancelled. "
                "A terminal there would wait for its turn."
            )
        elif outcome.is_under_way:
            trial.problem = f"No shell answered in time. {outcome.condition or said}".rstrip()
        else:
            trial.problem = f"A first command failed there. {said}".rstrip()
