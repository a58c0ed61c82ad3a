"""What a shell session tells its driver."""

from dataclasses import dataclass

from jupyter_pty.term.shell.marks import Mark


@dataclass
class Output:
    """It must be in the transcript before the session goes on."""

    data: bytes


@dataclass
class Input:
    """Bytes to type, unless input of this number was typed before. None withdraws what waits."""

    number: int
    data: bytes | None
    is_unprompted: bool = False
    """A replay of the output would not repeat it, so the session's state must be stored first."""


@dataclass
class Answer:
    """To a query that the screen does not get to see."""

    data: bytes


@dataclass
class CommandWanted:
    """The shell waits for the text of the command that was offered: call `give`."""


@dataclass
class CommandBegan:
    typed: str | None
    """The text of one that someone typed. None for the one that was given."""


@dataclass
class CommandEnded:
    exit_code: int | None


@dataclass
class HiddenCommandEnded:
    pass


@dataclass
class FolderChanged:
    folder: str


@dataclass
class PromptReady:
    pass


@dataclass
class QuietWanted:
    """Call `quiet` once no more output has come for a moment."""


Event = (
    Output
    | Input
    | Answer
    | CommandWanted
    | CommandBegan
    | CommandEnded
    | HiddenCommandEnded
    | FolderChanged
    | PromptReady
    | QuietWanted
    | Mark
)
"""Each mark is told too, before the session acts on it."""
