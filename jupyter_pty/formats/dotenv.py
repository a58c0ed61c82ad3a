"""Variables as a `.env` file gives them, with `$NAME` and `~` as a shell would take them."""

import re
from collections.abc import Callable, Iterator

from jupyter_pty.errors import PtyError

_BLANK = re.compile(r"(?:\s|#.*)*")
_NAME = re.compile(r"(?:export[ \t]+)?([^=\s]+)[ \t]*=")
# Quotes count only round a whole value. A comment follows a space.
_VALUE = re.compile(
    r"""[ \t]*(?:'(?P<literal>[^']*)'|"(?P<quoted>(?:[^"\\]|\\[\s\S])*)")[ \t]*(?:#.*)?\r?$"""
    r"""|(?![ \t]*["'])(?P<bare>.*?)(?:[ \t]#.*)?$""",
    re.MULTILINE,
)
_REFERENCE = (
    r"\$(?P<name>[A-Za-z_]\w*)|\$\{(?P<braced>\w+)(?::-(?P<default>[^{}]*))?\}|(?P<other>\$[({])"
)
_IN_QUOTES = re.compile(rf"""\\(?P<escaped>["$\\nrt])|{_REFERENCE}""", re.ASCII)
_IN_BARE = re.compile(rf"\\(?P<escaped>\$)|(?<![^:])~(?![^/:])|{_REFERENCE}", re.ASCII)
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}

LookUp = Callable[[str, str | None], str]
"""A variable's value, given its name and the text's default for it, if it has one."""


def assignments(text: str, look_up: LookUp) -> Iterator[tuple[str, str]]:
    """Each value is worked out in its turn, so that `look_up` can know the earlier ones."""

    def replace(found: re.Match[str]) -> str:
        if found["escaped"]:
            return _CONTROLS.get(found["escaped"], found["escaped"])
        if found["other"]:
            raise refuse("can use only $NAME, ${NAME} and ${NAME:-default}, and runs no command")
        default = found["default"] and _IN_BARE.sub(replace, found["default"])
        return look_up(found["name"] or found["braced"] or "HOME", default)

    def refuse(fault: str) -> PtyError:
        line = text.count("\n", 0, place) + 1
        return PtyError("invalid", f"Line {line} of the variables {fault}.")

    place = 0
    while (blank := _BLANK.match(text, place)) and (place := blank.end()) < len(text):
        if not (name := _NAME.match(text, place)):
            raise refuse("is not NAME=value")
        if not (value := _VALUE.match(text, name.end())):
            raise refuse("opens a quote that does not close at the value's end")
        if value["bare"] is not None:
            yield name[1], _IN_BARE.sub(replace, value["bare"].strip())
        else:
            yield name[1], value["literal"] or _IN_QUOTES.sub(replace, value["quoted"] or "")
        place = value.end()
