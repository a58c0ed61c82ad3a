"""Splits output into text, control characters and escape sequences.

An ESC always begins a new sequence, whatever it interrupts. That is why the end of the alternate
screen can be searched for without parsing what comes before it.
"""

import codecs
import re

from jupyter_pty.term.framing import IMAGE_START
from jupyter_pty.term.transcript import bulk, erasures, frames
from jupyter_pty.term.transcript.controls import Controls
from jupyter_pty.term.transcript.grid import Grid

STRING_LIMIT = 1024 * 1024
STRING_MARK = "[escape sequence cut]"
_OPENING = 16
# Well under the limits on a string and on a line, which the fast path therefore need not check.
_BATCH = 256 * 1024
# How many characters to read before trying the fast paths again, after they found nothing.
_PAUSE = 1024
SHORTEST_FOR_SHORTCUTS = 256

_COLOUR = re.compile(r"\x1b\[[0-9;:]{0,256}+m")
# A sequence without its last character is either incomplete or, in mid-text, broken.
_TOKEN = re.compile(
    rf"""
      (?P<text> (?: [^\x01-\x08\n-\x1f\x7f]++ | {_COLOUR.pattern} )+ )
    | (?P<newline> \r++\n )
    | (?P<return> \r++ )
    | \x1b\[ (?P<parameters> [0-?]{{0,256}}+ [\ -/]{{0,8}}+ ) (?P<sequence> [@-~] )?
    | \x1b (?P<string> [\]PX^_] )
    | \x1b (?P<escape> [\ -/]{{0,8}}+ [0-~] )
    | \x1b (?P<intermediates> [\ -/]{{0,8}}+ )
    | (?P<control> [\s\S] )
    """,
    re.VERBOSE,
)
_C1_CONTROLS = re.compile("[\x80-\x9f]")
_STRING_END = re.compile("[\x18\x1a\x1b]")
_OSC_END = re.compile("[\x07\x18\x1a\x1b]")
# These two begin with their rarest character, which makes the search several times as fast.
_ALTERNATE_END = re.compile(
    r"\?(?<=\x1b\[\?)(?:[0-9]{0,5};){0,16}(?:47|1047|1049)(?:;[0-9]{0,5}){0,16}l"
)
_RESET = re.compile(r"c(?<=\x1bc)")
_UNFINISHED_END = re.compile(r"\x1b(?:\[(?:\?[0-9;]*)?)?\Z")
_LONGEST_ALTERNATE_END = 200


class Parser:
    def __init__(self, grid: Grid, *, bulk: bool) -> None:
        self._grid = grid
        self.controls = Controls(grid)
        self._bulk = bulk
        self._may_be_all_plain = True
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._incomplete = ""
        # Inside an OSC, DCS or similar string: how much more of it to drop, and which kind it is.
        self._string_left = 0
        self._is_osc = False
        self._opening = ""
        """The string's first characters, for as long as it may be an image."""

    @property
    def alternate(self) -> bool:
        return self.controls.alternate

    def reset(self) -> None:
        """Take what comes next as ordinary output."""
        self.decoder.reset()
        self._incomplete = ""
        self._string_left = 0
        self.controls.alternate = False

    def feed(self, data: bytes) -> None:
        for start in range(0, len(data), _BATCH):
            batch = data[start : start + _BATCH]
            looks_ahead = self._bulk and len(batch) >= SHORTEST_FOR_SHORTCUTS and not self.alternate
            if looks_ahead:
                batch = bulk.without_colours(batch)
            text = self.decoder.decode(batch)
            # In UTF-8 every C1 control starts with this byte, which may have come last time.
            if b"\xc2" in batch or _C1_CONTROLS.match(text):
                text = _C1_CONTROLS.sub("", text)
            if text := self._parse(text, while_quick=looks_ahead):
                self._parse_frames(text, may_redraw=frames.may_redraw(batch))

    def _parse_frames(self, text: str, *, may_redraw: bool) -> None:
        grid, done = self._grid, 0
        for first, after in frames.covered(text, *grid.size) if may_redraw else ():
            self._parse(text[done:first])
            done = after if grid.prints_normally and not self._string_left else first
        self._parse(text[done:])

    def _parse(self, text: str, *, while_quick: bool = False) -> str:
        """With `while_quick`, it stops where lines no longer lead far, and gives the rest."""
        text, self._incomplete = self._incomplete + text, ""
        self._may_be_all_plain, position = True, 0
        shortcuts_from = 0 if self._bulk and len(text) >= SHORTEST_FOR_SHORTCUTS else len(text)
        while position < len(text):
            if self._string_left:
                position = self._skip_string(text, position)
            elif self.controls.alternate:
                position = self._skip_alternate(text, position)
            elif position >= shortcuts_from and self._grid.x == 0:
                end = erasures.take(self._grid, text, self._take_lines(text, position))
                # The first run may be short only because the batch began in mid-frame.
                is_short = end - position <= (_PAUSE if position > _PAUSE else 0)
                if while_quick and is_short and end < len(text) - SHORTEST_FOR_SHORTCUTS:
                    return text[end:]
                shortcuts_from = end + (1 if end > position else _PAUSE)
                position = end
            else:
                position = self._read_tokens(text, position, shortcuts_from)
        return ""

    def _take_lines(self, text: str, position: int) -> int:
        """Go as far as plain lines lead."""
        if bulk.is_ready(self._grid):
            run = None
            if self._may_be_all_plain and bulk.begins_plainly(text, position):
                run, self._may_be_all_plain = bulk.all_lines(text, position), False
            lines, position = run or bulk.leading_lines(text, position)
            bulk.print_lines(self._grid, lines)
        return position

    def _read_tokens(self, text: str, start: int, stop: int) -> int:
        """Carry out tokens up to a change of state, or to a line that starts from `stop` on."""
        grid, controls = self._grid, self.controls
        for token in _TOKEN.finditer(text, start):
            kind = token.lastgroup
            if grid.x == 0 and kind in ("text", "newline") and token.start() >= stop:
                return token.start()
            if kind == "text":
                printed = token[0]
                if "\x1b" not in printed or (printed := _COLOUR.sub("", printed)):
                    grid.print(printed)
            elif kind == "newline":
                grid.x = 0
                grid.line_feed()
            elif kind == "return":
                grid.carriage_return()
            elif kind == "sequence":
                controls.sequence(token["parameters"], token[kind])
                if controls.alternate:
                    return token.end()
            elif kind == "control":
                controls.character(token[0])
            elif kind == "escape":
                controls.escape(token[kind])
            elif kind == "string":
                self._string_left = STRING_LIMIT + 1  # With its end.
                self._is_osc, self._opening = token[kind] == "]", token[kind]
                return token.end()
            elif token.end() == len(text):
                self._incomplete = token[0]
        return len(text)

    def _skip_string(self, text: str, start: int) -> int:
        stop = min(start + self._string_left, len(text))
        if end := (_OSC_END if self._is_osc else _STRING_END).search(text, start, stop):
            self._string_left, self._opening = 0, ""
            return end.start()
        self._string_left -= stop - start
        if (
            self._opening
        ):  # An image's data has no blanks, unlike the text after one that broke off.
            is_text = text.find(" ", start, stop) >= 0
            self._opening = "" if is_text else (self._opening + text[start:stop])[:_OPENING]
        if not self._string_left and IMAGE_START.match(self._opening):
            self._string_left = STRING_LIMIT
        if self._string_left:
            return stop
        self._grid.print(STRING_MARK)
        return stop - 1

    def _skip_alternate(self, text: str, start: int) -> int:
        end = _ALTERNATE_END.search(text, start + 2)
        stop = end.start() - 2 if end else len(text)
        if (reset := _RESET.search(text, start + 1, stop)) or end:
            self.controls.alternate = False
            return reset.start() - 1 if reset else stop
        # This is stored with the state, so it must hold none of the screen's text.
        last = _UNFINISHED_END.search(text, max(start, len(text) - _LONGEST_ALTERNATE_END))
        self._incomplete = last[0] if last else ""
        return len(text)
