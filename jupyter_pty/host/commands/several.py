"""Several terminals at once: one command in all of them, or a wait for their jobs."""

import asyncio
import contextlib
from collections.abc import Awaitable
from typing import Any, Literal, NamedTuple

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.host.commands.runner import Runner
from jupyter_pty.host.events.watches import Watches
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.places.launch import check_command
from jupyter_pty.host.registries.workspaces import Workspaces
from jupyter_pty.host.terminal import access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import Broadcast, BroadcastResult, Outcome, Refusal, Waited

_LOOK_PAST_GUESS = 1.0
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 2.0


class _Job(NamedTuple):
    terminal_id: str
    command_id: int


class Several:
    def __init__(
        self,
        terminals: Terminals,
        workspaces: Workspaces,
        runner: Runner,
        watches: Watches,
        jobs: Monitor,
    ) -> None:
        self._terminals, self._workspaces = terminals, workspaces
        self._runner, self._watches, self._jobs = runner, watches, jobs

    async def run(
        self,
        caller: Caller,
        command: str,
        names: list[str] | None,
        workspace: str | None,
        **options: Any,
    ) -> Broadcast:
        """`options` are those of `Runner.run`."""

        async def run_in(name: str) -> Outcome:
            # A misspelt name is refused, where run_command would make a terminal of it.
            terminal = self._terminals.find(name, caller)
            outcome = await self._runner.run(caller, terminal.record.id, command, **options)
            # The user may have closed it to agents during a long wait.
            access.check_access(terminal, caller)
            await self._mention(caller, terminal, outcome)
            return outcome

        check_command(command)
        if bool(names) == (workspace is not None):
            raise PtyError("invalid", "Name either terminals or a workspace.")
        # Named twice, by name and by id say, a terminal still runs the command once.
        once = {self._terminals.get(n) or n: n for n in names or self._members(caller, workspace)}
        runs = (_result(name, run_in(name)) for name in once.values())
        return Broadcast(results=await asyncio.gather(*runs))

    async def wait(
        self,
        caller: Caller,
        terminals: list[str],
        command_ids: list[int],
        workspace: str | None,
        *,
        until: Literal["all", "any"],
        timeout: float | None,
        max_chars: int,
    ) -> Waited:
        jobs = await self._find(caller, terminals, command_ids, workspace)
        loop = asyncio.get_running_loop()
        deadline = None if timeout is None else loop.time() + timeout
        while True:
            # All are looked at each time, since one that asked may have been answered.
            looks = (
                _result(name, self._look(caller, job, max_chars)) for job, name in jobs.items()
            )
            results = dict(zip(jobs, await asyncio.gather(*looks), strict=True))
            pending = [
                job
                for job, result in results.items()
                if _goes_on(result.outcome) or await self._runs_behind(job, result.outcome)
            ]
            is_met = not pending or (until == "any" and len(pending) < len(jobs))
            left = None if deadline is None else deadline - loop.time()
            if is_met or (left is not None and left <= 0):
                break
            waits = [asyncio.create_task(self._settle(caller, job)) for job in pending]
            when = asyncio.FIRST_COMPLETED if until == "any" else asyncio.ALL_COMPLETED
            try:
                await asyncio.wait(waits, timeout=left, return_when=when)
            finally:
                for each in waits:
                    each.cancel()
        for job, result in results.items():
            if result.outcome and (terminal := self._terminals.get(job.terminal_id)):
                await self._mention(caller, terminal, result.outcome)
        return Waited(
            results=[*results.values()],
            pending=[job.command_id for job in pending],
            timed_out=not is_met,
        )

    async def _find(
        self, caller: Caller, names: list[str], command_ids: list[int], workspace: str | None
    ) -> dict[_Job, str]:
        """Each job once, with the name of its terminal."""
        if not (names or command_ids or workspace):
            raise PtyError(
                "invalid", "Name the jobs by their terminals, their ids or their workspace."
            )
        jobs = {}
        for name in [*names, *self._members(caller, workspace)]:
            terminal = self._terminals.find(name, caller)
            latest = terminal.commands.latest
            if latest is None and name in names:
                raise PtyError("not_found", f"No command has been run in {terminal.name!r}.")
            # The latest command of the caller's own terminal is this wait.
            is_own = terminal.record.id == caller.env.get("JUPYTER_PTY_TERMINAL")
            if latest is not None and (name in names or not is_own):
                jobs[_Job(terminal.record.id, latest.id)] = terminal.name
        for command_id in command_ids:
            terminal, _ = await self._terminals.find_with_command(None, command_id, caller)
            jobs[_Job(terminal.record.id, command_id)] = terminal.name
        if not jobs:
            raise PtyError("not_found", f"No command has been run in the workspace {workspace!r}.")
        return jobs

    def _members(self, caller: Caller, workspace: str | None) -> list[str]:
        if workspace is None:
            return []
        access.check_unconfined(caller, "use a workspace")
        return self._workspaces.describe(self._workspaces.find(workspace), caller).members

    async def _mention(self, caller: Caller, terminal: HostedTerminal, outcome: Outcome) -> None:
        terminal.recorder.store_tail()
        await self._watches.mention(outcome, caller, terminal)

    async def _look(self, caller: Caller, job: _Job, max_chars: int) -> Outcome:
        outcome = await self._wait(caller, job, timeout=0, max_chars=max_chars)
        if outcome.reason == "timeout":  # Of this look, and not of the caller's wait.
            outcome.reason = None
        return outcome

    async def _settle(self, caller: Caller, job: _Job) -> None:
        with contextlib.suppress(PtyError):  # The next look meets it again.
            while _goes_on(outcome := await self._wait(caller, job, timeout=None, max_chars=1)):
                await self._wait(
                    caller, job, until="finished", timeout=_LOOK_PAST_GUESS, max_chars=1
                )
            pause = _FIRST_PAUSE
            while await self._runs_behind(job, outcome):  # No mark tells of its end.
                await asyncio.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)

    async def _runs_behind(self, job: _Job, outcome: Outcome | None) -> bool:
        """Whether it has succeeded in starting something that still runs, as with `&`."""
        terminal = self._terminals.get(job.terminal_id)
        if terminal is None or outcome is None or outcome.exit_code != 0:
            return False
        return await self._jobs.has_left_running(terminal, job.command_id)

    async def _wait(self, caller: Caller, job: _Job, **awaited: Any) -> Outcome:
        return await self._runner.wait(caller, job.terminal_id, job.command_id, **awaited)


async def _result(name: str, call: Awaitable[Outcome]) -> BroadcastResult:
    try:
        outcome = await call
    except PtyError as error:
        refusal = Refusal(code=error.code, message=error.message, steps=error.steps)
        return BroadcastResult(terminal=name, error=refusal)
    return BroadcastResult(terminal=outcome.terminal, outcome=outcome)


def _goes_on(outcome: Outcome | None) -> bool:
    """Whether it may get further without anyone's help."""
    if outcome is None or not outcome.is_under_way:
        return False
    return outcome.state != "waiting_input" or outcome.listening
