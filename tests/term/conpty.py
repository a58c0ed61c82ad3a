"""Models of ConPTY, Windows' pseudo-console. No stream here was recorded on Windows.

They follow the source of microsoft/terminal: `host/VtIo.cpp`, `host/_stream.cpp`,
`host/outputStream.cpp` and `host/readDataCooked.cpp` since version 1.22, and `renderer/vt/` before.
"""

import re

import pyte

_STRING = re.compile(r"(\x1b\][^\a\x1b]*(?:\a|\x1b\\))")
WHERE = "\x1b[6n"
_TITLE = "\x1b]0;C:\\WINDOWS\\system32\\cmd.exe\a"


def whole_sequences(text):
    """What can be written to a model, and the start of a sequence that must wait for its end."""
    unfinished = re.search(r"(\x1b(\][^\a\x1b]*|\[[0-?]*)?)?\Z", text)
    return text[: unfinished.start()], unfinished[0]


class _Screen(pyte.Screen):
    """It knows which rows have wrapped, and says when it is about to scroll."""

    def __init__(self, cols, rows, before_scroll):
        super().__init__(cols, rows)
        self.wrapped, self._before_scroll, self._is_drawing = [False] * rows, before_scroll, False

    def draw(self, data):
        self._is_drawing = True
        super().draw(data)
        self._is_drawing = False

    def index(self):
        self.wrapped[self.cursor.y] = self._is_drawing
        if self.cursor.y == self.lines - 1:
            self._before_scroll()
            self.wrapped = [*self.wrapped[1:], False]
        super().index()

    def cells(self, y):
        return [self.buffer[y][x].data for x in range(self.columns)]


class Plain:
    """A Unix PTY, to compare the others with."""

    opening = ""

    def __init__(self, cols, rows):
        self.screen = _Screen(cols, rows, self._before_scroll)
        self._stream, self._out = pyte.Stream(self.screen), self.opening

    def write(self, text):
        self._stream.feed(_STRING.sub("", text))
        self._out += text

    def edit_line(self, keys):
        self.write(keys + "\r\n")

    def read(self):
        out, self._out = self._out, ""
        return out.encode()

    def _before_scroll(self):
        pass


class PassThrough(Plain):
    """The one that pywinpty brings. Text passes in order, and moves become absolute.

    A program asks it where the cursor is. After a mark it does not know, and asks in its turn.
    """

    opening = "\x1b[1t\x1b[c\x1b[?1004h\x1b[?9001h" + _TITLE
    _is_unsure = False

    def write(self, text):
        for at, piece in enumerate(text.split(WHERE)):
            if at:
                self._stream.feed(WHERE)
                self._out, self._is_unsure = self._out + WHERE * self._is_unsure, False
            super().write(piece)
            self._is_unsure |= "\x1b]133;" in piece

    def edit_line(self, keys):
        """The line is drawn anew from its start, after room has been made for it."""
        screen = self.screen
        x, y = screen.cursor.x, screen.cursor.y
        for shown in (keys[: len(keys) // 2], keys):
            if (short := y + (x + len(shown) - 1) // screen.columns + 1 - screen.lines) > 0:
                self.write(f"\x1b[{screen.lines};1H" + "\n" * short)
                y -= short
            self.write(f"\x1b[{y + 1};{x + 1}H{shown}")
        self.write("\r\n")


class Renderer(Plain):
    """The one inside Windows 11, which paints what has changed on a screen of its own.

    It paints at each read, before it scrolls, and before it passes a mark on.
    """

    opening = "\x1b[?9001h\x1b[?1004h\x1b[?25l\x1b[2J\x1b[m\x1b[H" + _TITLE + "\x1b[?25h"

    def __init__(self, cols, rows):
        super().__init__(cols, rows)
        self._shown = [[" "] * cols for _ in range(rows)]
        self._x = self._y = 0
        self._wraps = False

    def write(self, text):
        for at, piece in enumerate(_STRING.split(text)):
            if at % 2:
                self._frame()
                self._out += piece
            else:
                self._stream.feed(piece)

    def read(self):
        self._frame()
        return super().read()

    def repaint(self):
        """What a resize brings. Every row is painted and erased to its end."""
        screen, rows = self.screen, []
        for y in range(screen.lines):
            text = "".join(screen.cells(y))
            rows.append(text if screen.wrapped[y] else text.rstrip() + "\x1b[K\r\n")
        size = f"\x1b[8;{screen.lines};{screen.columns}t"
        back = f"\x1b[{screen.cursor.y + 1};{screen.cursor.x + 1}H"
        painted = "".join(rows).removesuffix("\r\n")
        return f"\x1b[?25l{size}\x1b[H{painted}{back}\x1b[?25h".encode()

    def _frame(self):
        screen = self.screen
        if screen.cursor.x < screen.columns:  # At the margin, it has yet to learn if the row wraps.
            self._out += "\x1b[?25l"
            self._paint()
            self._move(screen.cursor.x, screen.cursor.y)
            self._out += _TITLE + "\x1b[?25h"

    def _before_scroll(self):
        self._paint()
        wraps, self._wraps = self.screen.wrapped[-1], False
        self._move(0, self.screen.lines - 1)
        self._out += "\n"
        self._shown = [*self._shown[1:], [" "] * self.screen.columns]
        if wraps:  # That broke the line, so its last character is painted again.
            self._shown[-2][-1] = None

    def _paint(self):
        screen = self.screen
        for y, shown in enumerate(self._shown):
            cells, wraps = screen.cells(y), screen.wrapped[y]
            if not (changed := [x for x, cell in enumerate(cells) if cell != shown[x]]):
                continue
            start = changed[0] - (cells[changed[0]] == "")
            start = 0 if y and screen.wrapped[y - 1] and self._wraps else start
            run = cells[start : screen.columns if wraps else changed[-1] + 1]
            blanks = 0 if wraps else len(run) - len("".join(c or "_" for c in run).rstrip(" "))
            self._move(start, y)
            if blanks > 8:
                run = run[:-blanks]
                is_rest = start + len(run) + blanks == screen.columns
                self._out += "".join(run) + ("\x1b[K" if is_rest else f"\x1b[{blanks}X")
            else:
                self._out += "".join(run)
            self._x, self._wraps, self._shown[y] = start + len(run), wraps, cells

    def _move(self, x, y):
        across, down = x - self._x, y - self._y
        if (x, down) == (0, 1):
            self._out += "" if self._wraps else "\r\n"
        elif self._x == self.screen.columns and (across or down):
            self._out += f"\x1b[{y + 1};{x + 1}H"
        elif (across, down) == (0, 1):
            self._out += "\n"
        elif down == 0 and across:
            back = "\b" if across == -1 else f"\x1b[{y + 1};{x + 1}H"
            self._out += "\r" if x == 0 else f"\x1b[{across}C" if across > 0 else back
        elif down:
            self._out += f"\x1b[{y + 1};{x + 1}H" if x or y else "\x1b[H"
        self._x, self._y, self._wraps = x, y, False


class Overtaking(Renderer):
    """The one inside Windows 10, which passes a mark on at once and paints its frame later."""

    def write(self, text):
        for at, piece in enumerate(_STRING.split(text)):
            if at % 2:
                self._out += piece
            else:
                self._stream.feed(piece)


class Cmd:
    """As much of cmd.exe as our own lines need. `programs` has each one's output and exit code."""

    def __init__(self, console, programs):
        self.console, self.programs = console, programs
        self.prompt, self.folder, self.errorlevel, self.ran = "$P$G", "C:\\", 0, []
        console.write("Microsoft Windows\r\n")
        self.show_prompt()

    def show_prompt(self):
        shown = self.prompt.replace("$e", "\x1b").replace("$G", ">").replace("$_", "\r\n")
        self.console.write("\r\n" + shown.replace("$P", self.folder) + WHERE)

    def enter(self, line):
        self.console.edit_line(line)
        line = line.replace("%errorlevel%", str(self.errorlevel)).replace("%PROMPT%", self.prompt)
        if line.endswith("|"):
            self.console.write("The syntax of the command is incorrect.\r\n")
        else:
            for command in re.split(r"(?<!\^)&", line):
                self._run(re.sub(r"\^(.)", r"\1", command))
        self.show_prompt()

    def _run(self, command):
        name, _, rest = command.partition(" ")
        if name == "echo":
            self.console.write(rest + "\r\n")
        elif command.startswith('set "PROMPT='):
            self.prompt = command[len('set "PROMPT=') : -1]
        elif command == "(call )":
            self.errorlevel = 0
        elif command.startswith("if not errorlevel 1 "):
            if self.errorlevel < 1:
                self._run(command.removeprefix("if not errorlevel 1 "))
        elif command == "cd /d missing":
            self.console.write("No such path.\r\n")
            self.errorlevel = 1
        elif name == "cd":
            self.folder = rest.removeprefix("/d ")
        elif name == "echoing.bat":
            self.show_prompt()
            self.console.write("make \r\nmade\r\n")
            self.errorlevel = 4
        elif name != "rem":
            self.ran.append(command)
            output, self.errorlevel = self.programs[name]
            self.console.write(output)
