"""What has ended a command. An exit code is weak evidence: `git` exits with 129 by itself."""

from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.jobs import notes
from jupyter_pty.host.output.command_log import Interruption
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.process import TerminalProcess
from jupyter_pty.models import Job
from jupyter_pty.system.signals import Signal, numbered

OUT_OF_MEMORY = "out of memory"

_STOPPING = (Signal.SIGTSTP, Signal.SIGSTOP, Signal.SIGTTIN, Signal.SIGTTOU)
_CTRL_C = 0xC000013A
_CRASHES = {0xC0000005: "access violation", 0xC00000FD: "stack overflow", _CTRL_C: "SIGINT"}
"""Exit codes that Windows gives."""
_ASKING = (Signal.SIGINT, Signal.SIGTERM, Signal.SIGHUP)
"""A program may catch these, tidy up and exit with a code of its own."""
_TIME_TO_REACT = 5.0
_LAST_CHARS = 2000
_WORDS = {
    "SIGHUP": ("hangup",),
    "SIGQUIT": ("quit",),
    "SIGILL": ("illegal instruction", "illegal hardware instruction"),
    "SIGTRAP": ("trace/b", "trace trap"),
    "SIGABRT": ("abort", "iot instruction"),
    "SIGFPE": ("floating point exception",),
    "SIGKILL": ("killed",),
    "SIGBUS": ("bus error",),
    "SIGSEGV": ("segmentation fault",),
    "SIGALRM": ("alarm",),
    "SIGTERM": ("terminated",),
    "SIGXCPU": ("limit exceeded",),
    "SIGXFSZ": ("limit exceeded",),
    "SIGUSR1": ("defined signal 1",),
    "SIGUSR2": ("defined signal 2",),
}
"""What shells say when a signal has ended their job."""
_TACIT = ("zsh", "fish", "powershell")
"""These say nothing about a command that was sent: 128 plus the signal is their only report."""


def job_of(terminal: HostedTerminal, command: CommandRecord) -> Job:
    note, code = notes.read(terminal.record, command.id), command.exit_code
    return Job(
        command_id=command.id,
        terminal=terminal.name,
        command=command.command,
        state="lost" if code is None else "failed" if code or "ended_by" in note else "finished",
        exit_code=code,
        duration=command.duration or 0,
        peak_memory=note.get("peak_memory"),
        ended_by=note.get("ended_by"),
    )


def is_suspended(terminal: HostedTerminal, command: CommandRecord) -> bool:
    """A shell gives an exit code also for a job that has only been stopped."""
    return _signal_of(terminal, command) in _STOPPING


async def ended_by(
    terminal: HostedTerminal,
    live: TerminalProcess | None,
    command: CommandRecord,
    sent: Interruption | None,
) -> str | None:
    """`live` is the process in which it ran, and `sent` the last signal that it was sent."""
    code, signal = command.exit_code, _signal_of(terminal, command)
    if sent is not None:
        delay = command.started + (command.duration or 0) - sent.time
        is_the_end = live is not None and live.is_being_ended
        # A shell that is hung up on may exit with 0, and so give that to its command.
        is_its_effect = signal == sent.signal if sent.signal else is_the_end
        if is_its_effect or (code and delay < _TIME_TO_REACT and sent.signal in _ASKING):
            return f"interrupted by {sent.sender[1] or sent.sender[0]}"
    if code == 0:
        return None
    if crash := _CRASHES.get(code or 0):
        return crash
    name = signal.name if signal else None
    is_near = live is not None and command.login is None
    if name == "SIGKILL" and live and is_near and await live.link.was_killed_for_memory():
        return OUT_OF_MEMORY
    if name in ("SIGKILL", "SIGTERM"):
        await terminal.await_explained_end()
    has_ended_too = terminal.live is None and terminal.commands.latest is command
    if has_ended_too and (cause := terminal.record.cause):
        return OUT_OF_MEMORY if OUT_OF_MEMORY in cause else cause
    if name is None or (has_ended_too and (terminal.record.exit_code or 0) < 0):
        return name
    if live and live.shell and live.shell.session.state.dialect in _TACIT:
        return name if name in _WORDS and name != "SIGHUP" else None
    last = command.last_line or 0
    first = max(command.first_line, last - 2)
    said = (await terminal.recorder.lines().tail(first, last, _LAST_CHARS))[0].lower()
    return name if any(word in said for word in (name.lower(), *_WORDS.get(name, ()))) else None


def _signal_of(terminal: HostedTerminal, command: CommandRecord) -> Signal | None:
    code, is_far = command.exit_code or 0, bool(terminal.record.sandbox or command.login)
    if code == _CTRL_C:
        return Signal.SIGINT
    return numbered(code - 128, is_far=is_far) if code > 128 else None
