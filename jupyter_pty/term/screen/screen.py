"""A terminal's screen, on any engine."""

import re

from jupyter_pty.term.framing import STRING, Framer
from jupyter_pty.term.images import CELL_HEIGHT, CELL_WIDTH, ImageReader, RecentImages
from jupyter_pty.term.screen.answers import (
    ATTRIBUTES_WITH_SIXEL,
    FIXED_ANSWERS,
    SIXEL_COLOURS,
    answer_string,
)
from jupyter_pty.term.screen.grid import Grid, join_wrapped
from jupyter_pty.term.screen.modes import Modes
from jupyter_pty.term.screen.repaint import repaint
from jupyter_pty.term.style import SGR

# All that does not draw: strings, modes, queries, and the private sequences of other terminals.
_NOT_FOR_GRID = re.compile(
    rf"\x1b(?:\[(?![0-9:;]*+[@-Z`abdefgmrsu]|\?[0-9]?[JK]|[0-9]*+(?: [@A]|'[}}~]))"
    rf"(?P<prefix>[<=>?]?)(?P<numbers>[0-9:;]*+)(?P<final>[ -/]*+[@-~])"
    rf"|(?P<string>{STRING})|(?P<short>[c=>Z]))"
)


class Screen:
    def __init__(self, grid: Grid, cols: int, rows: int) -> None:
        self._grid = grid
        self._cols, self._rows = cols, rows
        self._framer = Framer()
        self._modes = Modes()
        self._unwritten: list[str] = []
        self._answers: list[str] = []
        self._image_reader, self._images = ImageReader(), RecentImages()
        self.offers_sixel = False
        """Told of it, programs send images in place of text that any viewer could show."""

    @property
    def cols(self) -> int:
        return self._cols

    @property
    def rows(self) -> int:
        return self._rows

    @property
    def caret(self) -> tuple[int, int]:
        """The cursor's row and column, from 0."""
        return self._grid.caret()

    @property
    def alternate(self) -> bool:
        return self._modes.alternate

    def mode(self, number: int) -> bool:
        """Whether a DEC private mode is on."""
        return number in self._modes.private

    def feed(self, data: bytes) -> bytes:
        """Show a program's output, and return the answers to the queries in it."""
        text, done = self._framer.feed(data), 0
        for match in _NOT_FOR_GRID.finditer(text):
            self._unwritten.append(text[done : match.start()])
            self._unwritten.append(self._handle(match))
            done = match.end()
        self._unwritten.append(text[done:])
        self._write()
        answers, self._answers = self._answers, []
        return "".join(answers).encode()

    def resize(self, cols: int, rows: int) -> None:
        if (cols, rows) != (self._cols, self._rows):
            self._grid.resize(cols, rows)
            self._cols, self._rows = cols, rows

    def text(self) -> str:
        """The visible rows, without trailing blanks or trailing blank rows."""
        rows = (SGR.sub("", row.ansi).rstrip(" ") for row in self._grid.visible())
        return "\n".join(rows).rstrip("\n")

    def ansi(self) -> str:
        """The visible rows with their colours. Trailing blanks stay only if they have a style."""
        return "\n".join(row.ansi.rstrip(" ") for row in self._grid.visible()).rstrip("\n")

    def lines(self) -> list[str]:
        """Scrollback and screen with their colours and with wrapped lines joined, followed by the
        alternate screen if it is up."""
        picture = self._grid.picture()
        lines: list[str] = []
        for page in filter(None, (picture.primary, picture.alternate)):
            lines += (line.rstrip(" ") for line in join_wrapped(page.rows))
            while lines and not lines[-1]:
                lines.pop()
        return lines

    def snapshot(self, *, scrollback: bool = True, images: bool = False) -> bytes:
        """Output that brings a reset terminal of this size to this state, ready for live bytes."""
        drawing = repaint(self._grid.picture(scrollback=scrollback), self._cols, self._rows)
        if images:
            drawing = self._images.drawn_into(drawing)
        return (drawing + self._modes.sequences()).encode() + self._framer.unfinished

    def close(self) -> None:
        self._grid.close()

    def _write(self) -> None:
        self._grid.write("".join(self._unwritten).encode())
        self._unwritten.clear()

    def _handle(self, match: re.Match[str]) -> str:
        """Act on a sequence, and return what the grid gets in its place."""
        if match["string"]:
            if image := self._image_reader.read(match["string"], (self._cols, self._rows)):
                self._images.add(image)
                return image.stand_in
            self._answers.append(answer_string(match["string"]))
        elif match["short"] == "c":
            self._modes = Modes()
            return match[0]
        elif match["short"] == "Z":
            self._answers.append(self._answer("", 0, "c"))
        elif match["short"]:
            return self._modes.set_keypad(match["short"] == "=")
        elif ":" not in match["numbers"]:
            numbers = [int(number or 0) for number in match["numbers"].split(";")]
            return self._handle_csi(match["prefix"], numbers, match["final"])
        return ""

    def _handle_csi(self, prefix: str, numbers: list[int], final: str) -> str:
        match prefix + final:
            case "?h" | "?l":
                return "".join(self._modes.set_private(mode, final == "h") for mode in numbers)
            case "h" | "l":
                return "".join(self._modes.set_ansi(mode, final == "h") for mode in numbers)
            case "!p":
                self._write()
                row, col = self._grid.caret()
                return f"{self._modes.soft_reset()}\x1b[{row + 1};{col + 1}H"
            case " q" if numbers[0] <= 6:
                self._modes.cursor_shape = numbers[0]
            case "?S" if self.offers_sixel and numbers[1:2] in ([1], [4]):
                width, height = self._cols * CELL_WIDTH, self._rows * CELL_HEIGHT
                limits = {1: f"0;{SIXEL_COLOURS}", 2: f"0;{width};{height}"}
                if limit := limits.get(numbers[0]):
                    self._answers.append(f"\x1b[?{numbers[0]};{limit}S")
            # A query has one number. With more it may be our own answer, echoed by the tty.
            case _ if len(numbers) == 1:
                self._answers.append(self._answer(prefix, numbers[0], final))
        return ""

    def _answer(self, prefix: str, number: int, final: str) -> str:
        match prefix, number, final:
            case "" | "?", 6, "n":
                self._write()
                row, col = self._grid.caret(from_origin=True)
                return f"\x1b[{prefix}{row + 1};{col + 1}R"
            case "" | "?", _, "$p":
                return f"\x1b[{prefix}{number};{self._modes.report(number, private=bool(prefix))}$y"
            case "", 0, "c" if self.offers_sixel:
                return ATTRIBUTES_WITH_SIXEL
            case "", 14, "t":
                return f"\x1b[4;{self._rows * CELL_HEIGHT};{self._cols * CELL_WIDTH}t"
            case "", 16, "t":
                return f"\x1b[6;{CELL_HEIGHT};{CELL_WIDTH}t"
            case "", 18, "t":
                return f"\x1b[8;{self._rows};{self._cols}t"
        return FIXED_ANSWERS.get(f"{prefix}{number or ''}{final}", "")
