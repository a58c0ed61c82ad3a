"""Which command a wait means, and which of the terminal's lines count for it."""

import asyncio
from typing import Self

from jupyter_pty.caller import Caller
from jupyter_pty.history.records import CommandRecord
from jupyter_pty.host.jobs.tracker import PATIENCE
from jupyter_pty.host.output import bookmarks
from jupyter_pty.host.output.lines import Lines
from jupyter_pty.host.terminal.hosted import HostedTerminal
from jupyter_pty.host.terminal.keyboard import Typed


class Focus:
    """It follows the command that it was given, or else the first that it sees."""

    def __init__(
        self,
        terminal: HostedTerminal,
        caller: Caller,
        command: CommandRecord | None = None,
        since: int | None = None,
        *,
        meant: CommandRecord | None = None,
        is_for_input: bool = False,
    ) -> None:
        """With `meant`, it follows that or a later one of the caller's, and no one else's.

        `is_for_input`: it is about the effect of keys, which is no command that had ended before.
        """
        self.terminal, self._commands, self.caller = terminal, terminal.commands, caller
        self.is_named = command is not None
        self.is_open_ended = not self.is_named
        """Lines after the command's end may count too."""
        self._meant, self._is_for_input = meant, is_for_input
        mark = None if self.is_named else bookmarks.of(terminal.record, caller)
        self.followed = command or self._if_meant(self._commands.current)
        """The command that it was given, or has seen running."""
        if mark is not None and mark.told != "ended":
            self.followed = self.followed or meant
        self._mark = mark if since is None else None
        self.seen = self._mark.line if self._mark else None
        self.old = self._commands.latest if is_for_input and not self.followed else None
        self._typed = None if self.is_named or since is not None else terminal.keyboard.last
        self.since = since
        self._redrawn: int | None = None
        """The first line above the last input that the program has drawn anew."""
        self._final_at_look = 0

    @classmethod
    async def of_wait(
        cls,
        terminal: HostedTerminal,
        caller: Caller,
        command: CommandRecord | None,
        since: int | None,
    ) -> Self:
        """An agent means its own command. One that only watches moves on as each ends."""
        mark = None if command else bookmarks.of(terminal.record, caller)
        meant = await terminal.commands.find(mark.command) if mark else None
        if mark and meant and mark.told == "ended" and not bookmarks.is_by(meant, caller):
            meant = None
        return cls(terminal, caller, command, since, meant=meant)

    @classmethod
    def of_input(
        cls, terminal: HostedTerminal, caller: Caller, typed_into: CommandRecord | None
    ) -> Self:
        meant = typed_into if bookmarks.of(terminal.record, caller) else None
        return cls(terminal, caller, meant=meant, is_for_input=True)

    @classmethod
    def of_signal(cls, terminal: HostedTerminal, caller: Caller) -> Self:
        """To be made before the signal, which may end the command."""
        since, running = terminal.recorder.transcript.settled, terminal.commands.current
        if running and (mark := bookmarks.of(terminal.record, caller)):
            since = max(mark.line, running.first_line - 1)
        return cls(terminal, caller, since=since, is_for_input=True)

    def follow_current(self) -> None:
        self.followed = self.followed or self._if_meant(self._commands.current)

    @property
    def command(self) -> CommandRecord | None:
        latest = self._commands.latest
        if self.followed or latest is self.old or self.is_entering:
            return self.followed
        return self._if_meant(latest) or self._meant

    def _if_meant(self, command: CommandRecord | None) -> CommandRecord | None:
        if command is None or self._meant is None or command.id == self._meant.id:
            return command
        return command if bookmarks.is_by(command, self.caller) else None

    @property
    def is_overtaken(self) -> bool:
        """Another command has come after the one that it means."""
        command, latest = self.command, self._commands.latest
        means_one = self.is_named or self._meant is not None
        return bool(means_one and command and latest and command.id != latest.id)

    async def has_jobs(self) -> bool | None:
        """Whether the shell that takes commands has any. None while that is not yet known."""
        live, nested = self.terminal.live, self._commands.nested
        if live is None:
            return False
        ready_at = live.shell.state.ready_at if live.shell else 0
        try:
            async with asyncio.timeout(PATIENCE):
                return await live.view.has_jobs(nested.group if nested else None, ready_at)
        except TimeoutError:
            return None

    @property
    def is_entering(self) -> bool:
        return self.terminal.live is not None and self.terminal.live.is_entering

    @property
    def is_finished(self) -> bool:
        command, live = self.command, self.terminal.live
        if self.is_entering if command is None else command.duration is None:
            return False
        return bool(self.followed) or not (live and live.shell and live.shell.is_entered)

    @property
    def last_input(self) -> Typed | None:
        """The input from which output counts, unless a command has begun since."""
        command, typed = self.command, self._typed
        if typed is None or (command is not None and typed.time < command.started):
            return None
        if self.is_overtaken and not self._is_for_input:
            return None
        return typed if self._commands.begun else None

    def range(self, lines: Lines, *, beyond: bool, for_pattern: bool) -> tuple[int, int]:
        """The lines that count. With `beyond`, also those after the command's end."""
        command = self.command
        first, last = self._commands.lines_of(command, lines) if command else (1, lines.total)
        if command is not None and command.last_line is None and not self._commands.begun:
            return first, last
        typed = self.last_input
        beyond |= bool(typed and command and typed.time > command.started + command.time_taken)
        if beyond and not self.is_overtaken:
            last = lines.total
        elif beyond and for_pattern and self.seen is not None and max(first - 1, self.seen) >= last:
            # It has all of its own command's lines, and its jobs' come after the other's.
            other = self._commands.latest
            if other is not None and other.last_line is not None:
                first, last = other.last_line + 1, lines.total
        if self.since is not None:
            first = max(first, self.since + 1) if self.is_named else self.since + 1
        elif self.seen is not None and command is not None:
            first = max(first, self.seen + 1)
            if typed is not None and self._is_for_input:
                first = min(first, self._redrawn or typed.line)
        elif typed is not None:
            first = self._redrawn or typed.line
        return min(first, last + 1), last

    async def look_for_redrawing(self) -> None:
        typed = self.last_input
        is_news = self.seen is None or self._is_for_input or not self.is_finished
        if typed is not None and is_news and self._final_at_look < typed.line - 1:
            lines = self.terminal.recorder.lines()
            self._redrawn, self._final_at_look = await typed.first_redrawn(lines), lines.final

    async def earlier(self) -> list[tuple[int, int]]:
        """Lines before the bookmark in which a pattern counts too."""
        if (mark := self._mark) is None or (command := self.command) is None:
            return []
        first, last = mark.unsearched or (1, 0)
        # Where no new line can come, the agent can only mean one that it has been given.
        if self.is_finished and not await self.has_jobs():
            first, last = 1, min(mark.line, command.last_line or 0)
        elif mark.was_glance:
            first, last = self.last_input.line if self.last_input else 1, mark.line
        first = max(first, command.first_line)
        return [(first, last)] if first <= last else []

    def with_context(self, first: int, lines: Lines) -> int:
        """A menu may redraw only the lines that change, which make no sense without the rest."""
        if self._redrawn is None or (typed := self.last_input) is None:
            return first
        own = self._commands.lines_of(self.command, lines)[0] if self.command else first
        return min(first, max(own, typed.top))
