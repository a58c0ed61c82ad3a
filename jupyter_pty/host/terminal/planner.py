"""Deciding where, in what and with which variables a terminal starts."""

import dataclasses
import os
import time
from dataclasses import dataclass, field

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link import local
from jupyter_pty.host.link.launch import Launch
from jupyter_pty.host.places import launch
from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.places.sandbox_plan import plan_entry
from jupyter_pty.host.places.sandbox_record import find_sandbox
from jupyter_pty.host.terminal import access
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.models import names


@dataclass(frozen=True, kw_only=True)
class TerminalOptions:
    """What a caller asks of a new terminal. What it leaves out has a default."""

    shell: str | None = None
    program: str | None = None
    cwd: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    startup_commands: list[str] = field(default_factory=list)
    cols: int | None = None
    rows: int | None = None
    private: bool = False
    workspace: str | None = None
    sandbox: str | None = None


def new_record(
    name: str, options: TerminalOptions, caller: Caller, services: Services
) -> TerminalRecord:
    launch.check_variables(options.env)
    launch.check_startup(options.startup_commands, options.program)
    settings, sandbox = services.settings, _sandbox_for(options, caller, services)
    record = TerminalRecord(
        id=names.new_id(),
        name=name,
        state="running",
        created=time.time(),
        last_activity=time.time(),
        cwd="",
        cols=options.cols or settings.cols,
        rows=options.rows or settings.rows,
        shell=options.shell or "",
        program=options.program,
        env=dict(options.env),
        startup_commands=list(options.startup_commands),
        agent_access=access.first_access(caller),
        stock=caller.stock,
        private=options.private,
        workspace=options.workspace,
        sandbox=sandbox,
        own=[part for part in ("cwd", "shell") if getattr(options, part)],
    )
    profile = profile_of(record, services.workspaces)
    # A sandbox has its own defaults, which only its inside can tell.
    default_shell = "" if sandbox else settings.shell or local.programs.default_shell(caller.env)
    record.default_shell = default_shell
    record.shell, record.cwd = profile.shell or default_shell, options.cwd or profile.cwd or ""
    if sandbox is None:
        record.cwd = launch.check_folder(record.cwd or ".", caller.cwd)
    elif find_sandbox(services.sandboxes, sandbox).is_own_cluster and record.cwd[:1] != "~":
        record.cwd = os.path.normpath(os.path.join(caller.cwd, record.cwd))  # As with sbatch.
    return record


def folder_for_restart(terminal: HostedTerminal, caller: Caller, *, fresh: bool) -> str:
    record = terminal.record
    shared = profile_of(record, terminal.services.workspaces).cwd if fresh else None
    if record.sandbox is not None:
        return (shared or "") if fresh else terminal.cwd()
    return launch.nearest_folder((shared or caller.cwd) if fresh else terminal.cwd())


def plan(record: TerminalRecord, caller: Caller, services: Services, *, is_new: bool) -> Launch:
    profile = profile_of(record, services.workspaces)
    if record.sandbox is None:
        planned = launch.plan_launch(
            record, profile, caller.env, services.hooks, caller.path_first, caller.keeps_env
        )
    else:
        sandbox = find_sandbox(services.sandboxes, record.sandbox)
        planned = plan_entry(sandbox, record, profile, caller, services.folder, is_new=is_new)
    return dataclasses.replace(planned, process=caller.process)


def _sandbox_for(options: TerminalOptions, caller: Caller, services: Services) -> str | None:
    name = options.sandbox or caller.sandbox
    if caller.sandbox is not None and name != caller.sandbox:
        raise PtyError(
            "forbidden", f"This agent is confined to the sandbox {caller.sandbox!r}. Use that one."
        )
    if options.workspace is not None:
        access.check_unconfined(caller, "use a workspace")
        shared = services.workspaces.find(options.workspace).sandbox
        name = name or shared
    return None if name is None else find_sandbox(services.sandboxes, name).name
