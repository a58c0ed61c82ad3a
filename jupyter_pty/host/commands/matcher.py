"""Looking for a pattern in a terminal's lines as they come, each final line once."""

import asyncio

from jupyter_pty.history import History, Pattern
from jupyter_pty.host.output.lines import Lines
from jupyter_pty.host.terminal.keyboard import Typed

_BATCH_CHARS = 2**18
_SMALL = 2**14


class Matcher:
    def __init__(self, pattern: Pattern, history: History, terminal_id: str) -> None:
        self._pattern, self._history, self._terminal_id = pattern, history, terminal_id
        self._next = 1
        self.behind = False
        """There are final lines that it has yet to look at."""

    async def advance(
        self, lines: Lines, first: int, last: int, typed: Typed | None
    ) -> tuple[int, str] | None:
        """Look at one more batch of the range. The number and text of a line that matches."""
        start = max(first, self._next)
        text = await lines.forward(start, last, _BATCH_CHARS)
        after = start + text.count("\n")
        self.behind = after <= min(last, lines.final)
        self._next = min(after, lines.final + 1)
        searched = text
        if typed is not None and typed.line == start:
            searched = _after_echo(text, typed)
        data = searched.encode()
        while data:
            if len(data) < _SMALL:
                found = self._pattern.first_line(data)
            else:
                found = await asyncio.to_thread(self._pattern.first_line, data)
            if found is None:
                break
            number = start + found[0]
            command = await self._history.command_at(self._terminal_id, number)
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
