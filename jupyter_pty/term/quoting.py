"""What a shell takes as a variable's name, and any text as one word for it."""

import re
from collections.abc import Sequence
from typing import Self

SHELL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_PLAIN = re.compile(r"[\w@+:,./-][\w@+:,./%=-]*")
# PowerShell splits `-a.b` in two, and reads `@a` and `a,b` as syntax.
_PLAIN_IN_POWERSHELL = re.compile(r"-\w+|(--|[\w./\\+])[\w./\\:=+-]*")
_ASSIGNMENT = re.compile(f"{SHELL_NAME.pattern}=")


def quoted(text: str, shell: str) -> str:
    """`shell` is `fish`, `powershell`, or the name of one that quotes as POSIX says."""
    if shell == "powershell":  # It takes typographic quotes for plain ones.
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
    if shell == "fish":
        return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"
    # No two quotes touch, since zsh's RC_QUOTES would read them as one.
    return "\\'".join(piece and f"'{piece}'" for piece in text.split("'")) or "''"


class Words(str):
    """A command that was given as a program and its arguments. As text, it is `command_of` them."""

    in_powershell: str

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        command = cls(command_of(words))
        parts = [w if _PLAIN_IN_POWERSHELL.fullmatch(w) else quoted(w, "powershell") for w in words]
        command.in_powershell = "& " * parts[0].startswith("'") + " ".join(parts)
        return command


def command_of(words: Sequence[str]) -> str:
    """Text that bash, zsh, fish and sh split into these words. Leading NAME=VALUE are assigned."""
    parts, is_leading = [], True
    for word in words:
        name = _ASSIGNMENT.match(word) if is_leading else None
        is_leading = name is not None
        start = name.end() if name else 0
        rest = word[start:]
        parts.append(word[:start] + (rest if _PLAIN.fullmatch(rest) else quoted_for_any(rest)))
    return " ".join(parts)


def quoted_for_any(word: str) -> str:
    """A backslash stays outside the quotes, where fish reads it as the others do."""
    return "\\\\".join(piece and quoted(piece, "sh") for piece in word.split("\\")) or "''"
