"""The program that leads into a sandbox. It gets none of a terminal's own variables."""

import dataclasses
import os
import shlex
import shutil
import sys
from collections.abc import Mapping

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link import local, programs
from jupyter_pty.host.link.launch import EntryState, Launch
from jupyter_pty.host.places import bubblewrap, launch, scripts
from jupyter_pty.host.places.profiles import Profile
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.term.shell.dialects import DIALECTS, dialect_of
from jupyter_pty.term.shell.marks import MarkScanner

_PLACEHOLDER = "{}"
_PYTHONS = ("python3", "python", "/usr/libexec/platform-python")
# The first value of an option counts, so the sandbox's own options go before these.
_SSH_DEFAULTS = ("-oServerAliveInterval=15", "-oServerAliveCountMax=4", "-oRemoteCommand=none")
_UNATTENDED = ("-oBatchMode=yes", "-oConnectTimeout=20")


def find_program(sandbox: SandboxRecord, env: Mapping[str, str]) -> str:
    if sandbox.kind == "bubblewrap" and sys.platform != "linux":
        raise PtyError("invalid", "bubblewrap needs Linux. Use a container, as kind 'command'.")
    name = "ssh" if sandbox.host else {"bubblewrap": "bwrap", "slurm": "sbatch"}.get(sandbox.kind)
    name = name or sandbox.argv[0]
    # The system's bwrap comes first: PATH often begins in a project that the sandbox can change.
    found = shutil.which(name, path=os.defpath) if sandbox.kind == "bubblewrap" else None
    found = found or local.programs.find(name, env, sandbox.cwd)
    if found is None:
        raise PtyError(
            "invalid",
            f"The sandbox {sandbox.name!r} needs the program '{name}', which does not exist or "
            "is not executable. Install it. Nothing was started outside the sandbox.",
        )
    return found


def plan_entry(
    sandbox: SandboxRecord,
    record: TerminalRecord,
    profile: Profile,
    caller: Caller,
    folder: StateFolder,
    *,
    is_new: bool,
) -> Launch:
    # `Entry` uses these when the stub asks for them, which is too late for an error.
    shell = programs.words_of(profile.shell, "shell") if profile.shell else []
    if record.program is not None:
        launch.check_command(record.program)
        programs.program_words(record.program, "sh")
    if "\0" in record.cwd:
        raise PtyError("invalid", "The cwd holds a NUL character. Name another.")
    is_remote, greeting = sandbox.kind != "bubblewrap", os.urandom(8).hex()
    entry = EntryState(scanner=MarkScanner(greeting), is_remote=is_remote, needs_folder=is_new)
    if is_remote:
        way = plan_login(sandbox, caller.env, greeting)
    else:
        entry.first_folder = _first_folder(sandbox, caller)
        # The tty's session begins inside, so that a job's signals do not end bubblewrap itself.
        argv = ["/usr/bin/env", "-i", find_program(sandbox, caller.env)]
        argv += bubblewrap.arguments(sandbox, folder, caller.env)
        argv += ["--", "setsid", "-c", "/bin/sh", "-c", scripts.stub(greeting)]
        way = Launch(argv, {}, launch.nearest_folder(sandbox.cwd))
    # Which shell the inside has is not known yet. `Entry` corrects the dialect when it is.
    dialect = None if record.program else dialect_of(shell) if shell else DIALECTS["sh"]
    return dataclasses.replace(way, dialect=dialect, nonce=os.urandom(8).hex(), entry=entry)


def plan_login(
    sandbox: SandboxRecord, env: Mapping[str, str], greeting: str, *, is_unattended: bool = False
) -> Launch:
    program = find_program(sandbox, env)
    pythons = [*_PYTHONS, *[sys.executable] * sandbox.is_own_cluster]
    stub = scripts.stub(greeting, pythons, holds_jobs=sandbox.kind != "slurm")
    if sandbox.host is not None:
        own = sandbox.ssh_options if sandbox.kind == "slurm" else sandbox.options
        argv = [program, "-tt", "-e", "none", *_UNATTENDED * is_unattended, *own, *_SSH_DEFAULTS]
        argv += ["--", sandbox.host, _as_one_word(stub)]
    elif sandbox.is_own_cluster:
        argv = ["/bin/sh", "-c", stub]
    else:
        words = [_as_one_word(stub) if w == _PLACEHOLDER else w for w in sandbox.argv[1:]]
        argv = [program, *words, *([] if _PLACEHOLDER in sandbox.argv else ["sh", "-c", stub])]
    folder = launch.nearest_folder(sandbox.cwd)
    env = local.programs.variables(launch.without_outer_terminal(env), folder)
    return Launch(argv, env, folder, is_login=True)


def _as_one_word(stub: str) -> str:
    return f"exec sh -c {shlex.quote(stub)}"


def _first_folder(sandbox: SandboxRecord, caller: Caller) -> str:
    if bubblewrap.shows(sandbox, caller.cwd):
        return os.path.realpath(caller.cwd)
    return next((path for path in sandbox.writable if os.path.isdir(path)), "")
