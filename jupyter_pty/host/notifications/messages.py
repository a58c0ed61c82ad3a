"""The words of a message. They are read from history as it is sent, with secrets hidden."""

import re
from typing import NamedTuple
from urllib.parse import urlencode

from jupyter_pty.caller import Caller
from jupyter_pty.errors import PtyError
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.events.activity import Activity
from jupyter_pty.host.jobs.monitor import Monitor
from jupyter_pty.host.notifications.outbox import Notice
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.terminals import Terminals
from jupyter_pty.models import NotificationKind
from jupyter_pty.state import servers

_OUTSIDER = Caller(terminal="", cwd="/", hides_secrets=True)
_HEADLINES: dict[NotificationKind, str] = {
    "failed": "failed",
    "waiting": "waits for input",
    "disconnected": "is disconnected",
    "stalled": "has stalled",
    "watch": "matched a watch",
    "finished": "finished",
}
"""The most urgent first."""
# Discord takes 2,000 characters.
_ABOUT_CHARS, _OUTPUT_CHARS, _LINE_CHARS, _LAST_LINES = 800, 700, 200, 10
_FOLDED_CHARS = 1400
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Message(NamedTuple):
    kind: str
    title: str
    text: str
    """Any of it may be a job's, so it must be shown as it is."""
    link: str


class Composer:
    def __init__(self, terminals: Terminals, activity: Activity, jobs: Monitor) -> None:
        self._terminals, self._activity, self._jobs = terminals, activity, jobs

    async def compose(self, notices: list[Notice], left_out: int) -> Message | None:
        """None if their terminals have been deleted."""
        if len(notices) == 1 and not left_out:
            terminal = self._terminals.get(notices[0].terminal_id)
            return await self._about_one(terminal, notices[0]) if terminal else None
        notices = [each for each in notices if self._terminals.listed(each.terminal_id)]
        notices.sort(key=lambda each: [*_HEADLINES].index(_kind(each)))
        rows: list[str] = []
        for notice in notices:
            if sum(map(len, rows)) > _FOLDED_CHARS - _LINE_CHARS:
                break
            if terminal := self._terminals.get(notice.terminal_id):
                causes = " ".join(await self._causes(terminal, notice))
                command = await self._command(terminal, notice)
                causes += f" $ {command.command}" if command else ""
                rows.append(_line(terminal, f"{_headline(terminal, notice)}. {causes}") + "\n")
        if not (first := notices and self._terminals.get(notices[0].terminal_id)):
            return None
        total = len(notices) + left_out
        more = f"And {total - len(rows)} more: `jupyter pty jobs`" * (total > len(rows))
        text = "".join(rows) + more
        return Message(_kind(notices[0]), f"News of {total} jobs", text.rstrip(), _link(first))

    async def _about_one(self, terminal: HostedTerminal, notice: Notice) -> Message:
        about, output = await self._causes(terminal, notice), ""
        if not notice.private:
            command = await self._command(terminal, notice)
            if command is not None:
                variables = self._jobs.variables(terminal, command.id)
                values = " ".join(f"{name}={value}" for name, value in variables.items())
                about[:0] = filter(None, [f"$ {command.command}", values])
                if all(fact.kind == "watch" for fact in notice.facts.values()):
                    about.append(_standing(command))
            if _kind(notice) != "disconnected":
                output = await _last_lines(terminal, command, notice.last_line)
        text = "\n".join(_line(terminal, each) for each in about)[:_ABOUT_CHARS]
        text += f"\n\n{output}" * bool(output)
        return Message(_kind(notice), _headline(terminal, notice), text, _link(terminal))

    async def _command(self, terminal: HostedTerminal, notice: Notice) -> CommandRecord | None:
        if notice.private:
            return None
        try:
            found = self._terminals.find_with_command(
                terminal.record.id, notice.command_id, _OUTSIDER
            )
            return (await found)[1]
        except PtyError:  # It has been pruned.
            return None

    async def _causes(self, terminal: HostedTerminal, notice: Notice) -> list[str]:
        causes = []
        for fact in sorted(notice.facts.values(), key=lambda fact: [*_HEADLINES].index(fact.kind)):
            if fact.event_id is None:
                causes.append(fact.cause)
                continue
            found = await self._activity.list(
                _OUTSIDER, terminal=terminal, after_id=fact.event_id - 1, limit=1
            )
            await self._activity.read_matches(found.events, _OUTSIDER)
            causes += [
                f"The watch {each.label} matched{'.' if notice.private else f': {each.text}'}"
                for each in found
                if each.id == fact.event_id
            ]
        return causes or ["A watch matched."]


def _kind(notice: Notice) -> NotificationKind:
    return min((fact.kind for fact in notice.facts.values()), key=[*_HEADLINES].index)


def _headline(terminal: HostedTerminal, notice: Notice) -> str:
    is_cut_off = _kind(notice) == "disconnected"
    name = (is_cut_off and terminal.record.sandbox) or terminal.name
    # A title has no way to be quoted, and an agent may have chosen the name.
    name = re.sub(r"[^\w .=,+-]", "?", _line(terminal, name))
    return f"{name} {_HEADLINES[_kind(notice)]}"


def _standing(command: CommandRecord) -> str:
    if command.duration is None:
        return "It is still running."
    return (
        "It was lost."
        if command.exit_code is None
        else f"It ended with exit code {command.exit_code}."
    )


def _line(terminal: HostedTerminal, text: str) -> str:
    """Hidden before it is cut, or a piece of a secret would be left."""
    hider = terminal.hider_for(_OUTSIDER)
    assert hider is not None
    return _clipped(" ".join(hider.text(text).split()))


def _clipped(line: str) -> str:
    line = _UNPRINTABLE.sub("", line)
    return line if len(line) <= _LINE_CHARS else f"{line[:_LINE_CHARS]}…"


async def _last_lines(terminal: HostedTerminal, command: CommandRecord | None, last: int) -> str:
    lines = terminal.lines(_OUTSIDER)
    first, end = terminal.commands.lines_of(command, lines) if command else (1, lines.total)
    # What a job in the background prints comes after its command's end.
    last = end if command and first <= end and command.duration else min(last, lines.total)
    text, _ = await lines.tail(max(first, last - 4 * _LAST_LINES), last, 100 * _LINE_CHARS)
    kept = [_clipped(line.rstrip()) for line in text.split("\n") if line.strip()][-_LAST_LINES:]
    while sum(map(len, kept)) > _OUTPUT_CHARS:
        del kept[0]
    return "\n".join(kept)


def _link(terminal: HostedTerminal) -> str:
    server = servers.best_url(terminal.services.folder, terminal.record.cwd)
    if server is None:
        return f"jupyter pty attach {terminal.record.id}"
    return f"{server.rstrip('/')}/lab?{urlencode({'pty': terminal.record.id})}"
