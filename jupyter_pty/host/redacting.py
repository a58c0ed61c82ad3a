"""`redact_output`: first what the host holds in memory, so that none of it is stored again."""

from functools import partial

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.masking import Mask
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.history.redaction import cover_command
from jupyter_pty.host.changes import uninterrupted
from jupyter_pty.host.terminal import HostedTerminal
from jupyter_pty.host.watches import alerts


@uninterrupted
async def redact(terminal: HostedTerminal, caller: Caller, text: str) -> models.Redacted:
    mask, recorder, commands = Mask(text), terminal.recorder, terminal.commands
    history = terminal.services.history
    async with terminal.lock:
        if terminal.deleted:
            raise PtyError("not_found", f"The terminal {terminal.name!r} has just been deleted.")
        recorder.redact(mask)
        for command in filter(None, [*commands.recent, commands.latest]):
            # One that the shell has yet to take must still run as it was given.
            if commands.begun or command is not commands.latest:
                cover_command(mask, command)
        _cover_profile(mask, terminal.record)
        alerts.cover(terminal, mask.text)
        if (live := terminal.live) and live.shell and live.setup:
            live.shell.prompt.cover(mask.text)
            live.setup.rewrite_commands(partial(_disarmed, mask))
        terminal.last_variables = None
        terminal.save()
        count = await history.redact(terminal.record.id, mask)
        recorder.repaint()
        terminal.note("redacted", (caller.source, caller.client))
    return models.Redacted(terminal=terminal.name, count=count)


def _disarmed(mask: Mask, command: str) -> str:
    """One that held the text becomes a comment, since a shell takes stars for all files."""
    covered = mask.text(command)
    return command if covered == command else "# " + covered.replace("\n", "\n# ")


def _without_stars(mask: Mask, value: str) -> str:
    """A shell expands those of a variable too."""
    covered = mask.text(value)
    return value if covered == value else covered.replace("*", "x")


def _cover_profile(mask: Mask, record: TerminalRecord) -> None:
    record.resume.pop("screen", None)  # Left for a next host that found the terminal lost.
    record.program = record.program and _disarmed(mask, record.program)
    record.startup_commands = [_disarmed(mask, command) for command in record.startup_commands]
    record.env = {name: _without_stars(mask, value) for name, value in record.env.items()}
    # An inherited one is then a secret like any other, and comes from whoever restarts it.
    record.inherited_env = {
        name: value if value is None or mask.text(value) == value else None
        for name, value in record.inherited_env.items()
    }
