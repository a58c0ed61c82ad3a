"""A magic's arguments are quoted as in a POSIX shell, but on Windows a backslash is only itself."""

import re
import sys

ARE_LITERAL = sys.platform == "win32"
_PARTS = re.compile(r"""'[^']*'|\{[^{}]*\}|"[^"]*"|\\""")


def escaped(line: str) -> str:
    """The line as a POSIX shell would need it."""
    if not ARE_LITERAL:
        return line
    return _PARTS.sub(lambda it: it[0] if it[0][0] in "'{" else it[0].replace("\\", "\\\\"), line)
