"""`redact_output`: first what the host holds in memory, so that none of it is stored again."""

from jupyter_pty import models
from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.masking import Mask
from jupyter_pty.history.records import TerminalRecord
from jupyter_pty.history.redaction import cover_command
from jupyter_pty.host.events import unread
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.shared.changes import uninterrupted
from jupyter_pty.host.terminal.access import is_hidden, may_change
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.index import Listed
from jupyter_pty.host.terminal.services import Services
from jupyter_pty.host.terminal.terminals import Terminals

ALL = "*"


class Redactor:
    def __init__(self, services: Services, terminals: Terminals, jobs: Monitor) -> None:
        self._services, self._terminals, self._jobs = services, terminals, jobs

    @uninterrupted
    async def redact(
        self, caller: Caller, name: str, text: str | None, variable: str | None
    ) -> models.Redacted:
        terminals = self._terminals
        if name == ALL:
            chosen = [each for each in terminals.seen_by(caller) if may_change(each, caller)]
        else:
            chosen = [terminals.find(name, caller).record]
            name = chosen[0].name
        text = self._text(chosen, caller, text, variable)
        mask = Mask(text)
        # Where the text was typed as an argument, this very call has recorded it anew.
        chosen += [
            each.record
            for each in terminals.loaded
            if each.record.id == caller.env.get("JUPYTER_PTY_TERMINAL")
            and each.record not in chosen
            if may_change(each.record, caller) and not is_hidden(each.record, caller)
            if each.commands.current and mask.is_in(each.commands.current.command)
        ]
        counts = {
            t.name: await _cover(t, caller, Mask(text), self._jobs)
            for t in terminals.get_each(chosen)
        }
        await self._services.history.scrub(each.id for each in chosen)
        found_in = [name for name, count in counts.items() if count]
        return models.Redacted(terminal=name, count=sum(counts.values()), found_in=found_in)

    def _text(
        self, terminals: list[Listed], caller: Caller, text: str | None, variable: str | None
    ) -> str:
        if variable is None and text is not None:
            return text
        if variable is None or text is not None:
            raise PtyError("invalid", "Give either the text or a variable that holds it.")
        known = (self._services.secrets.latest_value(each.id, variable) for each in terminals)
        if values := {*filter(None, [caller.env.get(variable), *known])}:
            return "\n".join(values)
        raise PtyError(
            "invalid",
            "Neither the caller's environment nor a terminal's secrets have that variable. "
            "Give its name without a $, and export it; or give the text itself.",
        )


async def _cover(terminal: HostedTerminal, caller: Caller, mask: Mask, jobs: Monitor) -> int:
    recorder, commands = terminal.recorder, terminal.commands
    history = terminal.services.history
    async with terminal.lock:
        if terminal.deleted:
            return 0
        recorder.redact(mask)
        for command in filter(None, [*commands.recent, commands.latest]):
            # One that the shell has yet to take must still run as it was given.
            if commands.begun or command is not commands.latest:
                cover_command(mask, command)
        _cover_profile(mask, terminal.record)
        unread.cover_alerts(terminal, mask.text)
        jobs.cover(terminal, mask.text)
        if (live := terminal.live) and (shell := live.shell):
            for prompt in (session.prompt for session in shell.state.sessions):
                prompt.prefixes = {line: mask.text(text) for line, text in prompt.prefixes.items()}
            shell.state.startup = [_disarmed(mask, each) for each in shell.state.startup]
        terminal.last_variables = None
        terminal.save()
        count = await history.redact(terminal.record.id, mask)
        recorder.repaint()
        if count:
            terminal.note("redacted", caller.sender)
    return count


def _disarmed(mask: Mask, command: str) -> str:
    """One that held the text becomes a comment, since a shell takes stars for all files."""
    covered = mask.text(command)
    return command if covered == command else "# " + covered.replace("\n", "\n# ")


def _without_stars(mask: Mask, value: str) -> str:
    """A shell expands those of a variable too."""
    covered = mask.text(value)
    return value if covered == value else covered.replace("*", "x")


def _cover_profile(mask: Mask, record: TerminalRecord) -> None:
    record.program = record.program and _disarmed(mask, record.program)
    record.startup_commands = [_disarmed(mask, command) for command in record.startup_commands]
    record.env = {name: _without_stars(mask, value) for name, value in record.env.items()}
    # An inherited one is then a secret like any other, and comes from whoever restarts it.
    record.inherited_env = {
        name: value if value is None or mask.text(value) == value else None
        for name, value in record.inherited_env.items()
    }
