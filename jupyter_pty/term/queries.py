"""Keeps viewers from answering a program's questions, which the host's screen has answered."""

import re

from jupyter_pty.term.framing import STRING, Framer
from jupyter_pty.term.images import ImageReader, Size

# A terminal with one of these on writes reports unasked, the first of them at once:
# focus, colour scheme, visibility and size.
REPORTING_MODES = frozenset({1004, 2031, 2033, 2048})
# With 80, a sixel image would not move the cursor as it does on the host's screen. With 9001,
# which every ConPTY asks for, Enter, Ctrl-C and the detach key would come as records of Windows.
_WITHHELD_MODES = REPORTING_MODES | {80, 9001}

_QUERY = "|".join(
    [
        r"Z",  # identify
        r"\[[<=>?]?[0-9:;]*+[cnx]",  # attributes, status, parameters
        r"\[(?!2[23][;t])[0-9:;]*+t",  # window reports and moves, but not the stack of titles
        r"\[>[0-9:;]*+q",  # version
        r"\[\?[0-9:;]*+[mSg]",  # key modifiers, graphics limits, key formats
        r"\[[<=>?][0-9:;]*+u",  # the kitty keyboard protocol
        # Modes, state, checksums, the locator, the extent and the stacks of colours and styles.
        r"""\[[<=>?]?[0-9:;]*+(?:\$[puw]|\*y|&u|'[|wz{]|"v|\#[R|]|\+x|,x)""",
    ]
)
_SUSPECT = re.compile(rf"\x1b(?:{_QUERY}|(?P<string>{STRING})|\[\?(?P<modes>[0-9:;]*+)h)")

# Terminals keep inventing strings that reply or reach the clipboard, so only known ones pass:
# titles, folder, plain links, notifications, prompt marks, and setting or resetting colours.
_HARMLESS_STRING = re.compile(
    r"\](?:(?:[0127]|9|133|633|777);.*|(?:4|1[012]|104|11[012])(?!\d)[^?]*"
    r"|8;[^;]*;(?:(?i:https?|file|mailto):.*|\x07|\x1b\\))"
)


class QueryFilter:
    """For the output on its way to one viewer. Pass that viewer's snapshot through it too, since
    the snapshot may end with the first half of a query."""

    def __init__(self, *, shows_images: bool = False) -> None:
        self._framer, self._images, self._shows_images = Framer(), ImageReader(), shows_images

    def feed(self, data: bytes, size: Size = (80, 24)) -> bytes:
        """`size` is the terminal's, to which images are fitted."""
        text = self._framer.feed(data).replace("\x05", "")
        if "\x1b" in text:
            text = _SUSPECT.sub(lambda match: self._harmless_part(match, size), text)
        return text.encode()

    def _harmless_part(self, match: re.Match[str], size: Size) -> str:
        if string := match["string"]:
            if image := self._images.read(string, size):
                return (self._shows_images and image.sequence) or image.stand_in
            return match[0] if _HARMLESS_STRING.fullmatch(string) else ""
        modes = (match["modes"] or "").split(";")
        kept = [mode for mode in modes if mode.isdigit() and int(mode) not in _WITHHELD_MODES]
        return f"\x1b[?{';'.join(kept)}h" if kept else ""
