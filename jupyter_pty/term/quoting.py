"""What a shell takes as a variable's name, and any text as one word for it."""

import re
import sys
from collections.abc import Sequence
from typing import Self

SHELL_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_PLAIN = re.compile(r"[\w@+:,./-][\w@+:,./%=-]*")
# PowerShell splits `-a.b` in two, and reads `@a` and `a,b` as syntax.
_PLAIN_IN_POWERSHELL = re.compile(r"-\w+|(--|[\w./\\+])[\w./\\:=+-]*")
_PLAIN_IN_CMD = re.compile(r"[\w./\\:@+~*?-]+")
# A caret on both sides of `%` spoils any name that cmd.exe would look up.
_SPECIAL_IN_CMD = re.compile(r'[%^&|<>()"!]|(?<=%).')
_ASSIGNMENT = re.compile(f"{SHELL_NAME.pattern}=")


def quoted(text: str, shell: str) -> str:
    """`shell` is `fish`, `powershell`, or the name of one that quotes as POSIX says."""
    if shell == "powershell":  # It takes typographic quotes for plain ones.
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
    if shell == "fish":
        return "'" + re.sub(r"['\\]", r"\\\g<0>", text) + "'"
    # No two quotes touch, since zsh's RC_QUOTES would read them as one.
    return "\\'".join(piece and f"'{piece}'" for piece in text.split("'")) or "''"


def with_carets(text: str) -> str:
    """For cmd.exe, outside quotes. A line break becomes a character that no command may hold."""
    return _SPECIAL_IN_CMD.sub(r"^\g<0>", text).replace("\n", "\r")


def word_for_cmd(word: str) -> str:
    """cmd.exe takes the carets away, and the program the quotes and backslashes."""
    if _PLAIN_IN_CMD.fullmatch(word):
        return word
    escaped = re.sub(r'(\\*)("|\Z)', lambda end: end[1] * 2 + (end[2] and '\\"'), word)
    return with_carets(f'"{escaped}"')


class Words(str):
    """A command that was given as a program and its arguments. As text, it is `command_of` them."""

    in_shell: dict[str, str]
    """For those that split otherwise."""

    @classmethod
    def of(cls, words: Sequence[str]) -> Self:
        command = cls(command_of(words))
        parts = [w if _PLAIN_IN_POWERSHELL.fullmatch(w) else quoted(w, "powershell") for w in words]
        # cmd.exe reads a program's name itself, and needs real quotes round it.
        program = words[0] if _PLAIN_IN_CMD.fullmatch(words[0]) else f'"{words[0]}"'
        command.in_shell = {
            "powershell": "& " * parts[0].startswith("'") + " ".join(parts),
            "cmd": " ".join([program, *map(word_for_cmd, words[1:])]),
        }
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


def from_shell(data: bytes) -> str:
    """As `os.fsdecode`, which on Windows would refuse the odd bytes of a far machine's folder."""
    return data.decode(sys.getfilesystemencoding(), "surrogateescape")


def for_shell(text: str) -> bytes:
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")
