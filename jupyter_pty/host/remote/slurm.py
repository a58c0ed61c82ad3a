"""A far keeper that is a Slurm job: submitting it, following it through the queue, and entering it.

Slurm's commands run on the machine that the sandbox's connection reaches.
"""

import asyncio
import contextlib
import re
import shlex
from typing import Any

from jupyter_pty.host.link.child import SUBMITTED
from jupyter_pty.host.link.far import program
from jupyter_pty.host.link.far.child import FarChild
from jupyter_pty.host.link.far.connection import Connection, Gone, Unreachable, last_words
from jupyter_pty.host.remote.keeper import RELEASE_TIMEOUT, RemoteKeeper
from jupyter_pty.keeper.portable.job_files import FOLDER, UNCLAIMED

# Many clusters put Slurm on the PATH of login shells alone. Inside a job, Slurm's variables would
# tie each command to that job.
_IN_A_SHELL = """
if [ -n "$SLURM_JOB_ID" ]; then
  unset $(env | sed -n '/^SLURM_CONF/d; s/^\\(SLURM_[A-Z0-9_]*\\)=.*/\\1/p')
fi
command -v squeue >/dev/null && exec sh -c "$0" slurm "$@"
exec bash -lc "$0" slurm "$@"
"""
# A user's defaults for these would hide a job, which would then be taken to have ended.
_NO_FILTERS = "unset $(env | sed -nE 's/^((SQUEUE|SCANCEL)_[A-Z_]*)=.*/\\1/p'); "
_ENDING = ("COMPLETING", "STAGE_OUT")
_CAUSES = {
    "TIMEOUT": ("reached its time limit", "DUE TO TIME LIMIT"),
    "PREEMPTED": ("was preempted", "DUE TO PREEMPTION"),
    "NODE_FAIL": ("lost its node", "DUE TO NODE FAILURE"),
    "OUT_OF_MEMORY": ("ran out of memory", r"oom.kill|[Ee]xceeded .*memory"),
    "CANCELLED": ("was cancelled", "CANCELLED AT"),
}
"""The words for a state, and what the job's log says of it once Slurm has forgotten the job.

The first that fits counts: a terminal outlives a command that ran out of memory."""
_ENDED = (*_CAUSES, "COMPLETED", "FAILED", "BOOT_FAIL", "DEADLINE", "FORGOTTEN")
_ENDING_POLLS = 80


class Queued(Unreachable):
    """It gives Slurm's reason."""


class SlurmKeeper(RemoteKeeper):
    _was_seen_running = False

    @property
    def takes_terminals(self) -> bool:
        """Each terminal is a job of its own."""
        return False

    async def explain_end(self) -> str:
        """Nothing if it is not Slurm that has ended something."""
        with contextlib.suppress(Unreachable):
            for _ in range(_ENDING_POLLS if self.address.job and self.login.is_up else 0):
                login = await self.login.connection(lambda: False)
                if (state := (await self._state(login))[0]) not in _ENDING:
                    ended = await self._end(login, state) if state in _ENDED else None
                    return self._in_words(*ended) if ended and ended[0] in _CAUSES else ""
                await asyncio.sleep(0.5)
        return ""

    @property
    def _files(self) -> str:
        return f'"$HOME"/{FOLDER}/{self.address.name}'

    def _tell(self, child: FarChild, error: Unreachable) -> None:
        if isinstance(error, Queued):
            child.wait_in_queue(str(error))
        elif not child.state.has_started:
            child.wait_in_queue(f"{SUBMITTED}, but {error}")
        else:
            super()._tell(child, error)

    async def _find(self, login: Connection) -> Any:
        self._further = await self._enter(login)
        if (about := await self._greet(self._further)) is None:
            raise Unreachable("its Slurm job is ending")
        return about

    async def _enter(self, login: Connection) -> Connection:
        """A connection to its node. Raises Queued until it runs, and Gone once it has ended."""
        address = self.address
        if address.job is None:
            address.job = await self._look_up(login) or await self._submit(login)
            await self._owner.commit()
        # One that was never entered has nothing to give us, as after the loss of a private record.
        is_unwanted = address.released or not (self._waiting or address.process)
        if is_unwanted:
            await _run(login, 'scancel "$@"', *self._which())
        state, reason, node = await self._state(login)
        if state == "RUNNING" and not is_unwanted:
            self._was_seen_running = True
            step = [*self._which("--jobid="), f"--nodelist={node}", "-N1", "-n1", "-c1"]
            options = ["--overlap", "--unbuffered", "--quiet", "--job-name=jupyter-pty"]
            loader = ["sh", "-c", _loader(login)]
            return await login.go_on(_in_a_shell('exec srun "$@"', *step, *options, *loader))
        if state in _ENDING or state == "RUNNING":
            raise Unreachable("its Slurm job is ending")
        if state not in _ENDED:
            reason = reason if state == "PENDING" else state.capitalize()
            raise Queued(SUBMITTED if reason == "None" else reason)
        state, log = await self._end(login, state)
        if UNCLAIMED in log and state != "CANCELLED" and not self._was_seen_running:
            # Its turn came and went while we were away, so it is submitted again.
            address.job, address.process, address.folder = None, None, ""
            await self._owner.commit()
            await self._remove_files(login)
            raise Queued(SUBMITTED)
        raise Gone(self._in_words(state, log))

    async def _bury(self, cause: str) -> None:
        login = await self.login.connection(self._needs_login)
        for child in self._waiting:
            await self._read_remains(login, child)
            child.stream.finish(None, cause)
        for child in list(self.children.values()):
            await asyncio.wait([child.stream.exit], timeout=RELEASE_TIMEOUT)
        await self._owner.commit()
        await self._remove_files(login)
        await super()._bury(cause)

    async def _read_remains(self, login: Connection, child: FarChild) -> None:
        """Give a terminal the output that its keeper left behind."""
        channel = login.open(argv=["sh", "-c", f"exec cat {self._files}.remains 2>/dev/null"])
        child.stream.is_over = True  # So the end of the file is no lost connection.
        try:
            with contextlib.suppress(Unreachable):  # There may be no such file.
                child.stream.go_on_over(channel, await channel.read_reply())
            await channel.read_all()
        finally:
            child.stream.is_over = False

    async def _remove_files(self, login: Connection) -> None:
        await _run(login, f"rm -f {self._files}.remains {self._files}.log")

    async def _look_up(self, login: Connection) -> str | None:
        """The answer to an earlier submission may have been lost."""
        listed = await _run(login, 'squeue -h -u "$(id -un)" -o "job=%i=%k"')
        found = re.search(rf"^job=(\d+)=jupyter-pty-{self.address.name}$", listed[1], re.MULTILINE)
        return found and found[1]

    async def _submit(self, login: Connection) -> str:
        if not self._waiting:
            raise Gone("It was never submitted.")
        name = self.address.name
        keeper = program.job_keeper(name, 60 * self.login.sandbox.idle_minutes).decode()
        script = f"#!/bin/sh\n{_loader(login)} >/dev/null <<'END'\n{keeper}END\n"
        log = f"{self._files}.log"
        exit_code, said = await _run(
            login,
            f'mkdir -p "$HOME"/{FOLDER} && chmod 700 "$HOME"/{FOLDER} && script=$1 && shift && '
            f'printf %s "$script" | sbatch "$@" --output={log} --error={log} --open-mode=truncate',
            script,
            "--job-name=jupyter-pty",
            *self.login.sandbox.options,
            *("--parsable", "--no-requeue", f"--comment=jupyter-pty-{name}"),
        )
        if not exit_code and (ids := re.findall(r"^\d+(?:;\S+)?$", said, re.MULTILINE)):
            return str(ids[-1])
        if job := await self._look_up(login):  # A busy Slurm may take it after sbatch has given up.
            return job
        raise Gone(f"The job was refused: {last_words(said.encode()).rstrip('.')}.")

    async def _state(self, login: Connection) -> tuple[str, str, str]:
        """With the reason, and the node on which the keeper runs."""
        exit_code, said = await _run(
            login, 'squeue -h -t all -o "job=%T|%r|%B" "$@"', *self._which("--jobs=")
        )
        if found := re.search(r"^job=(\w+)\|(.*)\|(.*)$", said, re.MULTILINE):
            return found[1], found[2], found[3]
        if not exit_code or "Invalid job id" in said:
            return "FORGOTTEN", "", ""
        raise Unreachable(last_words(said.encode()))

    async def _end(self, login: Connection, state: str) -> tuple[str, str]:
        log = (await _run(login, f"tail -n 20 {self._files}.log 2>/dev/null"))[1]
        logged = (each for each, (_, sign) in _CAUSES.items() if re.search(sign, log))
        return next(logged, state), log

    def _in_words(self, state: str, log: str) -> str:
        what = _CAUSES[state][0] if state in _CAUSES else "has ended"
        if state in ("FAILED", "BOOT_FAIL", "DEADLINE"):
            what = f"failed: {last_words(log.encode()).rstrip('.') or state}"
        return f"The Slurm job {self._which()[0]} {what}."

    def _which(self, option: str = "") -> list[str]:
        number, _, cluster = (self.address.job or "").partition(";")
        return [option + number, *[f"--clusters={cluster}"] * bool(cluster)]


def _loader(login: Connection) -> str:
    """A node most likely has the login node's Python."""
    python, *arguments = map(shlex.quote, program.loader_argv(login.python))
    return f'exec "$(command -v {python} || echo python3)" {" ".join(arguments)}'


def _in_a_shell(script: str, *arguments: str) -> list[str]:
    return ["sh", "-c", _IN_A_SHELL, _NO_FILTERS + script, *arguments]


async def _run(login: Connection, script: str, *arguments: str) -> tuple[int, str]:
    return await login.open(argv=_in_a_shell(script, *arguments)).read_all()
