"""Reattaching cells to the jobs that a notebook's earlier kernels left running.

A cell takes up a job that it would otherwise start again. While that job holds the notebook's
shell, the cells before it run in a spare one.
"""

import contextlib
import hashlib
import re
from dataclasses import dataclass
from typing import NamedTuple

from jupyter_pty.cli.render.wording import ago
from jupyter_pty.models import Command, Terminal
from jupyter_pty.notebook.kernel import KernelClient, left_running, running_cell
from jupyter_pty.notebook.options import RunOptions
from jupyter_pty.notebook.results import quote
from jupyter_pty.notebook.variables import Value
from jupyter_pty.state.notebook_index import UNUSABLE, JobOrigin, digest_of, open_index

_MOST_RUNS = 1000


class Start(NamedTuple):
    """A command that a cell is about to run, with what identifies it across kernels."""

    options: RunOptions
    folder: str
    """That of the notebook's shell, or of the kernel while there is none."""
    details: str
    """A digest of the `--var` values and the place, which tell a sweep's jobs apart."""

    @classmethod
    def of(cls, client: KernelClient, options: RunOptions, values: dict[str, Value]) -> "Start":
        shell = client.own_shell()
        details = sorted(values.items()), options.workspace, options.sandbox, options.cwd
        digest = hashlib.sha256(ascii(details).encode()).hexdigest() if any(details) else ""
        return cls(options, shell.cwd if shell else client.caller.cwd, digest)

    def has_text_of(self, command: Command) -> bool:
        return command.command.replace("\r\n", "\n") == self.options.command.replace("\r\n", "\n")


@dataclass
class Job:
    terminal: Terminal
    command: Command
    origin: JobOrigin
    kind: str | None
    """Of its terminal: one of the notebook's `shell`s, a `job`'s own, or None for a named one."""
    is_announced: bool = False

    def is_wanted_by(self, start: Start) -> bool:
        if not start.has_text_of(self.command) or start.details != self.origin.details:
            return False
        if start.options.terminal is not None:
            return start.options.terminal in (self.terminal.name, self.terminal.id)
        return self.kind is not None and self.began_in(start.folder)

    def began_in(self, folder: str) -> bool:
        # They differ if the shell started elsewhere than the kernel, as in a sandbox.
        return folder in (self.command.cwd, self.origin.folder)


_left: dict[tuple[str | None, str], list[Job]] = {}
"""For each host. Listed before this kernel starts a job there, so a loop's are never among them."""


class EarlierJobs:
    def __init__(self, client: KernelClient) -> None:
        key = client.server, client.identity.terminal
        if key not in _left:
            _left[key] = _find_jobs(client) if client.identity.notebook else []
        self._client, self._jobs = client, _left[key]

    def reattach(self, start: Start) -> Job | None:
        """The job that this would start again. Each is given out once."""
        wanted = (job for job in self._jobs if job.is_wanted_by(start))
        job = next(filter(self._still_runs, wanted), None)
        if job is None:
            return None
        self._jobs.remove(job)
        if job.kind == "shell":
            spare = self._client.own_shell()
            self._client.use_shell(job.terminal)
            if spare is not None:
                self._client.end_unless_busy(spare.id)
        print(
            f"[Reattached to this job, started {ago(job.command.started)} in {job.terminal.name}]"
        )
        return job

    def make_way(self, start: Start) -> None:
        """While a job holds the notebook's shell, give a repeated cell a spare one.

        Any other command is refused: it may be the job's cell, edited, and must not run beside it.
        """
        self._jobs[:] = [job for job in self._jobs if job.kind != "shell" or self._still_runs(job)]
        holders = [job for job in self._jobs if job.kind == "shell"]
        if not holders:
            return
        job = holders[0]
        shown = self._client.for_display().terminal_status(job.terminal.id).command
        what = f"{quote(shown or 'a job')} in {job.command.cwd}"
        if not any(self._has_run_before(start, each) for each in holders):
            raise left_running(job.terminal, what, "Run All reattaches to it, and ")
        for each in holders:
            if each.terminal.name == self._client.caller.terminal:
                self._client.use_shell(self._client.create_spare_shell(each.terminal))
        if not job.is_announced:
            job.is_announced = True
            print(
                f"[{job.terminal.name} is still running {what}. Until its cell reattaches, "
                f"commands run in {self._client.caller.terminal}]"
            )

    def note(self, start: Start, terminal: Terminal, command_id: int) -> None:
        """Record what a later kernel or page needs to recognize this command."""
        client = self._client
        if client.identity.notebook and terminal.record:
            cell_id, source = running_cell()
            cell = ("", "") if start.options.captures else (cell_id, digest_of(source))
            origin = JobOrigin(client.identity.terminal, start.folder, start.details, *cell)
            with contextlib.suppress(*UNUSABLE), open_index() as index:
                index.add_job(terminal.id, command_id, origin)

    def _still_runs(self, job: Job) -> bool:
        now = self._client.find(job.terminal.id)
        return now is not None and now.busy and now.command_id == job.command.id

    def _has_run_before(self, start: Start, job: Job) -> bool:
        text = start.options.command.strip().splitlines()[0][:200]
        runs = self._client.list_commands(job.terminal.id, query=text, limit=_MOST_RUNS)
        return any(
            start.has_text_of(each)
            and each.id != job.command.id
            and (each.cwd == start.folder or not start.has_text_of(job.command))
            for each in runs
        )


def _find_jobs(client: KernelClient) -> list[Job]:
    notebook, own = client.identity
    busy = [each for each in client.list_terminals() if each.busy]
    origins: dict[tuple[str, int | None], JobOrigin] = {}
    with contextlib.suppress(*UNUSABLE), open_index() as index:
        origins |= index.jobs()
    jobs = []
    for terminal in busy:
        family = re.fullmatch(rf"{re.escape(own)}(?:-(shell|job)\d+)?", terminal.name)
        origin = origins.get((terminal.id, terminal.command_id))
        if not family and (origin.notebook != own if origin else terminal.client != notebook):
            continue
        for command in client.list_commands(terminal.id, limit=1):
            if command.id == terminal.command_id and command.source == "notebook":
                kind = (family[1] or "shell") if family else None
                jobs.append(Job(terminal, command, origin or JobOrigin(own, command.cwd, ""), kind))
    return jobs
