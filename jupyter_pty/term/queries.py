"""Keeps viewers from answering a program's questions, which the host's screen has answered."""

import re

from jupyter_pty.term.framing import STRING, Framer

# A terminal with one of these on writes reports unasked, the first of them at once:
# focus, colour scheme, visibility and size.
REPORTING_MODES = frozenset({1004, 2031, 2033, 2048})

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

    def __init__(self) -> None:
        self._framer = Framer()

    def feed(self, data: bytes) -> bytes:
        text = self._framer.feed(data).replace("\x05", "")
        if "\x1b" in text:
            text = _SUSPECT.sub(_harmless_part, text)
        return text.encode()


def _harmless_part(match: re.Match[str]) -> str:
    if match["string"]:
        return match[0] if _HARMLESS_STRING.fullmatch(match["string"]) else ""
    modes = (match["modes"] or "").split(";")
    kept = [mode for mode in modes if mode.isdigit() and int(mode) not in REPORTING_MODES]
    return f"\x1b[?{';'.join(kept)}h" if kept else ""
