"""Whether a program that listens to its tty is asking a question.

A build that takes keys, or ssh, waits on the tty just as a prompt does. The difference is that
something else can move it on. Where that leaves doubt, the place of the cursor decides, and the
answer is only a guess. What the text says is no evidence, unless the system gives no other.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from jupyter_pty.keeper.portable.sights import Modes

_ASKING = re.compile(r"([:?>$#]( ?[\[(].*[\])])?|[\[(][a-z]+(/[a-z]+)+[\])]|^\(\w+\)) *$", re.I)
"""The end of a question or a prompt, and not of a progress bar: `Name:`, `[y/N]`, `(Pdb)`."""
_ENOUGH_TEXT = 200


class Display(NamedTuple):
    """How the program has left the terminal."""

    full_screen: bool
    cursor_hidden: bool
    before_cursor: str
    takes_pastes: bool

    @property
    def cursor_after_text(self) -> bool:
        return bool(self.before_cursor.strip())

    @property
    def has_prompt(self) -> bool:
        """A menu hides the cursor, and other questions leave it where the answer goes."""
        return self.cursor_after_text or self.cursor_hidden or self.full_screen

    @property
    def has_line_editor(self) -> bool:
        """They turn bracketed paste on for just as long as they read a line."""
        inline = not (self.full_screen or self.cursor_hidden)
        return inline and self.takes_pastes and self.cursor_after_text


@dataclass(frozen=True)
class Waiting:
    """A job that takes input now."""

    asks: bool
    sure: bool = False
    """It will get no further without an answer. Only then may anyone give up on it."""
    password: bool = False


LISTENING = Waiting(asks=False)
PASSWORD = Waiting(asks=True, sure=True, password=True)


def guess(display: Display, *, takes_keys: bool) -> Waiting | None:
    """Of a quiet job, on a system that does not show whether it reads. It is never sure."""
    if _ASKING.search(display.before_cursor[-_ENOUGH_TEXT:]):
        return Waiting(asks=True)
    if not takes_keys:
        return None
    return Waiting(asks=display.has_line_editor or display.full_screen or display.cursor_hidden)


def judge(otherwise: str, modes: Modes, display: Display) -> Waiting:
    """`otherwise` is one of `listeners.OTHERWISE`."""
    match otherwise:
        case "nothing":
            asks = sure = True
        case "helpers":
            asks = sure = display.has_prompt
        case "unclear":
            asks, sure = display.has_prompt or modes.password, display.has_line_editor
        case "timer":
            asks, sure = display.has_line_editor or display.full_screen, display.has_line_editor
        case "work":
            asks, sure = display.has_line_editor or display.full_screen, False
        case _:
            asks, sure = display.has_line_editor, False
    if modes.password and (asks or display.has_prompt):
        return Waiting(asks=True, sure=sure, password=True)
    return Waiting(asks, sure)
