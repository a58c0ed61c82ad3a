"""`read_output` and `read_screen` for one terminal."""

import codecs
from functools import partial

from jupyter_pty import models
from jupyter_pty.errors import PtyError
from jupyter_pty.history import History
from jupyter_pty.history.records import CommandRecord, TerminalRecord
from jupyter_pty.history.transcript import MISSING_LINE
from jupyter_pty.host.output import hiding
from jupyter_pty.host.output.command_log import CommandLog
from jupyter_pty.host.output.digest import ends_with_errors
from jupyter_pty.host.output.lines import Excerpt, Lines, count_lines
from jupyter_pty.host.output.recorder import Recorder
from jupyter_pty.host.output.times import instant
from jupyter_pty.secrets.hider import Hider
from jupyter_pty.term.html import ansi_to_html
from jupyter_pty.term.screen import Screen

_CARET_VISIBLE = 25
_MISSING = MISSING_LINE.decode()


def as_printed(text: str, command: CommandRecord | None, last: int) -> str:
    """History ends every line with a newline, but a command's last line may have had none."""
    if command is not None and command.unterminated and last == command.last_line:
        return text.removesuffix("\n")
    return text


def caret_of(screen: Screen) -> models.Caret:
    row, col = screen.caret
    return models.Caret(row=row, col=col, visible=screen.mode(_CARET_VISIBLE))


def _gone(first: int, kept: int) -> str:
    lines = f"line {first} is" if kept == first + 1 else f"lines {first} to {kept - 1} are"
    return f"[{lines} gone: pruned, or lost to a full disk]\n"


class Reader:
    def __init__(
        self,
        record: TerminalRecord,
        recorder: Recorder,
        commands: CommandLog,
        history: History,
        hider: Hider | None,
        *,
        for_agent: bool,
    ) -> None:
        self._for_agent = for_agent
        self._record, self._recorder = record, recorder
        self._commands, self._history, self._hider = commands, history, hider

    async def screen(self, format: models.ScreenFormat) -> models.Screen:
        screen = await self._recorder.current_screen()
        text = screen.text() if format == "text" else screen.ansi()
        text = self._hider.screen(text) if self._hider else text
        return models.Screen(
            terminal=self._record.name,
            text=f"<pre>{ansi_to_html(text)}</pre>" if format == "html" else text,
            caret=caret_of(screen),
            cols=screen.cols,
            rows=screen.rows,
            alternate=screen.alternate,
        )

    async def cursor_at(self, when: str | float) -> int:
        """The `since` that gives what was printed from then on."""
        self._recorder.store_tail()
        total = self._recorder.lines().total
        line = await self._history.line_at(self._record.id, instant(when))
        return total if line is None else line - 1

    async def add_times(self, output: models.Output) -> None:
        """Its lines follow one another."""
        last = output.first_line + count_lines(output.text) - 1
        output.times = await self._recorder.times(output.first_line, last)

    async def read(
        self,
        command: CommandRecord | None,
        *,
        since: int | None,
        head: int | None,
        tail: int | None,
        max_chars: int,
        offset: int,
        raw: bool,
    ) -> models.Output:
        """A read that begins among lines that are gone says so in one line, and goes on after them.

        With `head` it gives a stand-in for each, since such a reader counts its lines.
        """
        read = partial(self._read, command, since, head, tail, max_chars, offset, raw)
        output = await read(1)
        if raw or not output.text or not _MISSING.startswith(output.text[: len(_MISSING)]):
            return output
        lines, first = self._recorder.lines(), output.first_line
        last = self._commands.lines_of(command, lines)[1] if command else lines.total
        kept = min(await self._history.first_kept_line(self._record.id, first), last + 1)
        if kept > first and head is None and not offset:
            output = await read(kept - 1)
            if output.text.startswith(_MISSING[:-1]):
                output.text = _gone(first, kept) + output.text[len(_MISSING) :]
        output.pruned_lines = kept - first
        return output

    async def _read(
        self,
        command: CommandRecord | None,
        since: int | None,
        head: int | None,
        tail: int | None,
        max_chars: int,
        offset: int,
        raw: bool,
        earliest: int,
    ) -> models.Output:
        lines = self._recorder.lines().hidden_by(self._hider)
        first, last = self._commands.lines_of(command, lines) if command else (1, lines.total)
        first = max(first, earliest, min(since or 0, last) + 1)
        head_last = last if head is None else min(last, first + head - 1)
        tail_first = first if tail is None else max(first, last - tail + 1)
        pages = tail is None and (since is not None or head is not None)
        if offset and not (pages or raw):
            raise PtyError(
                "invalid", "An offset continues a cut line: give the line that it is in too."
            )
        if raw:
            whole = command is None and since is None and head is None
            return await self._raw(lines, command, tail_first, head_last, max_chars, offset, whole)
        if pages:
            return await self._page(lines, command, first, head_last, last, max_chars, offset)
        if head is not None and head_last + 1 < tail_first:
            excerpt = await lines.ends(first, head_last, last, tail_first, max_chars)
        elif head is not None or (command is not None and tail is None):
            excerpt = await lines.excerpt(first, last, max_chars)
            if excerpt.omitted_lines and self._for_agent:
                excerpt = await ends_with_errors(
                    lines, first, last, max_chars * 3 // 4, max_chars // 4
                )
        else:
            text, whole_lines = await lines.tail(tail_first, last, max_chars)
            omitted = last - first + 1 - whole_lines
            excerpt = Excerpt(text, omitted, first - 1 if omitted else None)
            first = last - count_lines(text) + 1
        output = self._output(lines, as_printed(excerpt.text, command, last), first, last)
        output.omitted_lines, output.omitted_since = excerpt.omitted_lines, excerpt.omitted_since
        return output

    async def _page(
        self,
        lines: Lines,
        command: CommandRecord | None,
        first: int,
        page_last: int,
        last: int,
        max_chars: int,
        offset: int,
    ) -> models.Output:
        text = await lines.forward(first, page_last, max_chars)
        if offset and offset > len(text.partition("\n")[0]):
            raise PtyError("invalid", f"Line {first} is shorter than the offset {offset}.")
        text, cut = text[offset:], False
        if len(text) > max_chars:
            end = text.rfind("\n", 0, max_chars) + 1
            text, cut = text[: end or max_chars], not end
        shown = first - 1 if cut else first - 1 + count_lines(text)
        output = self._output(lines, as_printed(text, command, shown), first, shown)
        output.next_offset = offset + max_chars if cut else None
        output.more = cut or shown < min(last, lines.settled)
        return output

    async def _raw(
        self,
        lines: Lines,
        command: CommandRecord | None,
        first: int,
        last: int,
        max_chars: int,
        offset: int,
        from_the_end: bool,
    ) -> models.Output:
        """The recording's bytes for those lines. Here `offset` counts bytes from the first."""
        size = self._recorder.size
        low, high = (command.first_byte, command.end_byte or size) if command else (0, size)
        bounds = self._commands.lines_of(command, lines) if command else (1, lines.total)
        start, end = low, high
        if first > bounds[0]:
            start = max(low, await self._history.offset_of_line(self._record.id, first))
        if last < bounds[1]:
            end = min(high, await self._history.offset_of_line(self._record.id, last + 1))
        omitted = pruned = 0
        if not from_the_end:
            start = min(end, await self._history.first_kept_byte(self._record.id, start))
            kept = await self._history.first_kept_line(self._record.id, first)
            pruned = max(min(kept, last + 1) - first, 0)
        if from_the_end and end - start > max_chars:
            data = await self._recorder.recording(end - max_chars, end)
            data = data[data.find(b"\n", 0, -1) + 1 :]
            omitted = max(1, last - first + 1 - count_lines(data.decode("latin-1")))
            start, offset = end - len(data), 0
        stop = min(end, start + offset + max(max_chars, 4))
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        data = await self._recorder.recording(start + offset, stop)
        (data,) = await hiding.hidden(self._hider, self._recorder, start + offset, [data])
        text = decoder.decode(data, stop == end)
        output = self._output(lines, text, first + omitted, last if stop == end else first - 1)
        if stop < end:
            output.more, output.next_offset = True, stop - start - len(decoder.getstate()[0])
        output.omitted_lines, output.omitted_since = omitted, first - 1 if omitted else None
        if pruned and not offset:
            output.text, output.pruned_lines = _gone(first, first + pruned) + text, pruned
            output.first_line = first + pruned - 1
        return output

    def _output(self, lines: Lines, text: str, first: int, last_shown: int) -> models.Output:
        return models.Output(
            terminal=self._record.name,
            text=text,
            first_line=first,
            cursor=min(last_shown, lines.settled),
            next_offset=None,
            more=False,
            omitted_lines=0,
            omitted_since=None,
            total_lines=lines.total,
        )
