"""Runs framed output on the mended screen. pyte's own parser leaks sequences it does not know."""

import re
from collections.abc import Callable

from jupyter_pty.term.screen.pyte_screen import MendedScreen

_TOKEN = re.compile(
    r"(?P<text>[^\x00-\x1f]+)"
    r"|\x1b\[(?P<private>\??)(?P<numbers>[0-9:;]*+)(?P<final>[ -/]*+[@-~])"
    r"|\x1b[ -/]*+[0-~]|[\x00-\x1f]"
)


def _next_line(screen: MendedScreen) -> None:
    screen.carriage_return()
    screen.index()


_PLAIN: dict[str, Callable[[MendedScreen], None]] = {
    "\b": MendedScreen.backspace,
    "\t": lambda screen: screen.move_by_tabs(1),
    "\n": MendedScreen.linefeed,
    "\v": MendedScreen.linefeed,
    "\f": MendedScreen.linefeed,
    "\r": MendedScreen.carriage_return,
    "\x0e": MendedScreen.shift_out,
    "\x0f": MendedScreen.shift_in,
    "\x1b7": MendedScreen.save_cursor,
    "\x1b8": MendedScreen.restore_cursor,
    "\x1bD": MendedScreen.index,
    "\x1bE": _next_line,
    "\x1bH": MendedScreen.set_tab_stop,
    "\x1bM": MendedScreen.reverse_index,
    "\x1bc": MendedScreen.reset,
    "\x1b#8": MendedScreen.alignment_display,
}
# The CSI sequences that take one number, by their final characters. A missing number is 0.
_WITH_NUMBER: dict[str, Callable[[MendedScreen, int], None]] = {
    "@": MendedScreen.insert_characters,
    "A": MendedScreen.cursor_up,
    "B": MendedScreen.cursor_down,
    "C": MendedScreen.cursor_forward,
    "D": MendedScreen.cursor_back,
    "E": MendedScreen.cursor_down1,
    "F": MendedScreen.cursor_up1,
    "G": MendedScreen.cursor_to_column,
    "I": lambda screen, count: screen.move_by_tabs(count or 1),
    "J": MendedScreen.erase_in_display,
    "K": MendedScreen.erase_in_line,
    "L": MendedScreen.insert_lines,
    "M": MendedScreen.delete_lines,
    "P": MendedScreen.delete_characters,
    "S": MendedScreen.scroll_up,
    "T": MendedScreen.scroll_down,
    "X": MendedScreen.erase_characters,
    "Z": lambda screen, count: screen.move_by_tabs(-(count or 1)),
    "`": MendedScreen.cursor_to_column,
    "a": MendedScreen.cursor_forward,
    "b": MendedScreen.repeat,
    "d": MendedScreen.cursor_to_line,
    "e": MendedScreen.cursor_down_past_margin,
    "g": MendedScreen.clear_tab_stop,
    "h": MendedScreen.set_mode,
    "l": MendedScreen.reset_mode,
    "s": lambda screen, _: screen.save_cursor(),
    "u": lambda screen, _: screen.restore_cursor(),
    " @": lambda screen, count: screen.move_columns(0, -(count or 1)),
    " A": lambda screen, count: screen.move_columns(0, count or 1),
    "'}": lambda screen, count: screen.move_columns(screen.cursor.x, count or 1),
    "'~": lambda screen, count: screen.move_columns(screen.cursor.x, -(count or 1)),
}


def interpret(screen: MendedScreen, output: str) -> None:
    for token in _TOKEN.finditer(output):
        if text := token["text"]:
            screen.draw(text)
        elif token["final"] == "m":
            screen.set_pen(token["numbers"])
        elif token["final"]:
            _run_csi(screen, bool(token["private"]), token["numbers"], token["final"])
        elif action := _PLAIN.get(token[0]):
            action(screen)
        elif token[0].startswith(("\x1b(", "\x1b)")):
            screen.define_charset(token[0][2:], token[0][1])


def _run_csi(screen: MendedScreen, private: bool, parameters: str, final: str) -> None:
    if ":" in parameters:
        return
    first, second, *_ = (int(number or 0) for number in f"{parameters};".split(";"))
    if private and final in ("h", "l"):
        screen.switch_mode(first, final == "h")
    elif final in ("H", "f"):
        screen.cursor_position(first, second)
    elif final == "r":
        screen.set_margins(first, second)
    elif action := _WITH_NUMBER.get(final):
        action(screen, first)
