"""Finding out which variables a terminal's shell exports."""

import re

from jupyter_pty.host.places.profiles import profile_of
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.process import TerminalProcess
from jupyter_pty.term.shell.session import Phase

_TIMEOUT = 5.0
_PAGERS = ("PAGER", "GIT_PAGER", "MANPAGER", "SYSTEMD_PAGER", "AWS_PAGER", "GH_PAGER")
# Those that the terminal, the shell, our hooks or the awk that reports them set by themselves.
_AUTOMATIC = re.compile(
    r"_|(OLD)?PWD|SHLVL|(COLOR)?TERM|LINES|COLUMNS|PS[0-4]|AWK(LIB)?PATH|__pty_.*|READLINE_.*"
    r"|SSH_(CLIENT|CONNECTION|TTY)"
    r"|JUPYTER_PTY_(TERMINAL|NONCE|HOOKS|SHELL_COUNT|PRIVATE|NO_PAGER|OLD_.*)"
)


async def exported(terminal: HostedTerminal) -> dict[str, str]:
    """The shell's own answer; while it is busy, what its job started with; else the last known."""
    async with terminal.lock:
        found = terminal.live and await _ask(terminal, terminal.live)
    if found:
        terminal.last_variables = found
    known = terminal.last_variables
    if known is None:
        profile = profile_of(terminal.record, terminal.services.workspaces)
        forgotten = {} if terminal.record.sandbox else terminal.record.inherited_env
        known = dict.fromkeys(forgotten, "") | terminal.inheritance.known() | profile.env
    return {name: value for name, value in known.items() if not _AUTOMATIC.fullmatch(name)}


async def _ask(terminal: HostedTerminal, live: TerminalProcess) -> dict[str, str] | None:
    shell = None if terminal.commands.nested else live.shell  # To its own, that is a job.
    if live.is_entering:
        return None
    if shell is not None:
        await terminal.recorder.changes.until(
            lambda: shell.phase in (Phase.PROMPT, Phase.RUNNING) and not shell.is_entered, _TIMEOUT
        )
        if variables := await shell.editor.variables():
            return variables
    if shell is not None and live.link.shell_has_tty():
        return None
    return _with_own_pagers(live.link.sight.job_variables or {})


def _with_own_pagers(env: dict[str, str]) -> dict[str, str]:
    """Undo what the hooks set for a sent command."""
    for name in _PAGERS:
        if "JUPYTER_PTY_NO_PAGER" in env and env.get(name) == "cat":
            del env[name]
            if (own := env.get(f"JUPYTER_PTY_OLD_{name}")) is not None:
                env[name] = own
    return env
