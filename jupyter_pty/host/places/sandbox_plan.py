"""The program that leads into a sandbox. It gets none of a terminal's own variables."""

import os
import shlex
import shutil
import sys
from collections.abc import Mapping

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.host.link.launch import Inside, Launch
from jupyter_pty.host.places import bubblewrap, launch, sandbox_script
from jupyter_pty.host.places.profiles import Profile
from jupyter_pty.host.places.sandbox_record import SandboxRecord
from jupyter_pty.state.paths import StateFolder
from jupyter_pty.term.shell.dialects import DIALECTS, dialect_of

_PLACEHOLDER = "{}"
# The first value of an option counts, so the sandbox's own options go before these.
_SSH_DEFAULTS = ("ServerAliveInterval=15", "ServerAliveCountMax=4", "RemoteCommand=none")


def find_program(sandbox: SandboxRecord, env: Mapping[str, str]) -> str:
    if sandbox.kind == "bubblewrap" and sys.platform != "linux":
        raise PtyError("invalid", "bubblewrap needs Linux. Use a container, as kind 'command'.")
    name = {"bubblewrap": "bwrap", "ssh": "ssh"}.get(sandbox.kind) or sandbox.argv[0]
    if "/" in name:
        name = os.path.join(sandbox.cwd, os.path.expanduser(name))
    # The system's bwrap comes first: PATH often begins in a project that the sandbox can change.
    found = shutil.which(name, path=os.defpath) if sandbox.kind == "bubblewrap" else None
    found = found or shutil.which(name, path=env.get("PATH", os.defpath))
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
    inherited = caller.env
    program, is_remote = find_program(sandbox, inherited), sandbox.kind != "bubblewrap"
    shell = launch.words_of(profile.shell, "shell") if profile.shell else []
    if record.program is not None:
        launch.program_words(record.program, "sh")
    if "\0" in record.cwd:
        raise PtyError("invalid", "The cwd holds a NUL character. Name another.")
    # Which shell the inside has is not known yet. `Entry` corrects the dialect when it is.
    dialect = None if record.program else dialect_of(shell) if shell else DIALECTS["sh"]
    passed_on = {} if is_remote else bubblewrap.variables(inherited)
    for name in record.unset:
        passed_on.pop(name, None)
    inside = Inside(
        greeting=os.urandom(8).hex(),
        is_remote=is_remote,
        logs_in=sandbox.kind == "ssh",
        shell=shell,
        program=record.program,
        env={"TERM": "xterm-256color"} | launch.terminal_variables(record, passed_on, profile),
        own_env=profile.env,
        first_folder="" if is_remote else _first_folder(sandbox, caller),
        folder=record.cwd,
        needs_folder=is_new,
    )
    stub = sandbox_script.stub(inside.greeting)
    if sandbox.kind == "ssh":
        defaults = [word for option in _SSH_DEFAULTS for word in ("-o", option)]
        argv = [program, "-tt", "-e", "none", *sandbox.options, *defaults]
        argv += ["--", sandbox.host or "", _as_one_word(stub)]
    elif sandbox.kind == "command":
        words = [_as_one_word(stub) if w == _PLACEHOLDER else w for w in sandbox.argv[1:]]
        argv = [program, *words, *([] if _PLACEHOLDER in sandbox.argv else ["sh", "-c", stub])]
    else:
        # The tty's session begins inside, so that a job's signals do not end bubblewrap itself.
        argv = ["/usr/bin/env", "-i", program, *bubblewrap.arguments(sandbox, folder, inherited)]
        argv += ["--", "setsid", "-c", "/bin/sh", "-c", stub]
    return Launch(
        argv,
        launch.without_outer_terminal(inherited) if is_remote else {},
        launch.nearest_folder(sandbox.cwd),
        dialect,
        os.urandom(8).hex(),
        inside,
    )


def _as_one_word(stub: str) -> str:
    return f"exec sh -c {shlex.quote(stub)}"


def _first_folder(sandbox: SandboxRecord, caller: Caller) -> str:
    if bubblewrap.shows(sandbox, caller.cwd):
        return os.path.realpath(caller.cwd)
    return next((path for path in sandbox.writable if os.path.isdir(path)), "")
