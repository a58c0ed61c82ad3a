"""Looking for a pattern in a terminal's lines as they come, each final line once."""

import asyncio

from jupyter_pty.history import Pattern
from jupyter_pty.host.commands.focus import Focus
from jupyter_pty.host.output.lines import Lines
from jupyter_pty.host.terminal.keyboard import Typed

_BATCH_CHARS = 2**18
_SMALL = 2**14


class Matcher:
    def __init__(self, pattern: Pattern, focus: Focus) -> None:
        self._pattern, self._focus = pattern, focus
        self._earlier: list[tuple[int, int]] | None = None
        self._next = 1
        self.behind = False
        """There are final lines that it has yet to look at."""
        self.found: tuple[int, str] | None = None
        """The number and text of the line that matches."""

    async def advance(self) -> bool:
        """Look at one more batch of the lines that count. Whether one matches."""
        focus, terminal = self._focus, self._focus.terminal
        if self._earlier is None:
            self._earlier = await focus.earlier()
        await focus.look_for_redrawing()
        # A match must not confirm to an agent what is hidden from it.
        is_agent = focus.caller.source == "agent"
        lines = terminal.lines(focus.caller) if is_agent else terminal.recorder.lines()
        current = focus.range(lines, beyond=focus.is_open_ended, for_pattern=True)
        for first, last in [*self._earlier, current]:
            self.found = await self._search(lines, first, last)
            if self.found or self.behind:
                break
        return self.found is not None

    async def _search(self, lines: Lines, first: int, last: int) -> tuple[int, str] | None:
        terminal, typed = self._focus.terminal, self._focus.last_input
        start = max(first, self._next)
        text = await lines.forward(start, last, _BATCH_CHARS)
        after = start + text.count("\n")
        self.behind = after <= min(last, lines.final)
        self._next = min(after, lines.final + 1)
        data = (_after_echo(text, typed) if typed and typed.line == start else text).encode()
        while data:
            if len(data) < _SMALL:
                found = self._pattern.first_line(data)
            else:
                found = await asyncio.to_thread(self._pattern.first_line, data)
            if found is None:
                break
            number = start + found[0]
            command = await terminal.services.history.command_at(terminal.record.id, number)
            if command is None or number >= command.first_line:
                return number, found[1]
            data, start = b"".join(data.split(b"\n", found[0] + 1)[found[0] + 1 :]), number + 1
        return None


def _after_echo(text: str, typed: Typed) -> str:
    """Of the line on which input was typed, only what came after it is new."""
    line, newline, rest = text.partition("\n")
    new = line.removeprefix(typed.old_text)
    new = "" if typed.echo.startswith(new) else new.removeprefix(typed.echo)
    return new + newline + rest
