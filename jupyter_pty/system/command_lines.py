"""Windows gives a program one line, and not a list of arguments."""

import ntpath
import re

_WORD = re.compile(r'(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*"|[^\s"])+')
_QUOTE = re.compile(r'(\\*)"')
_PLAIN = re.compile(r'[^\s"&|<>^()]+')
"""Any other word is quoted, since a batch file's arguments pass through cmd.exe."""


def split_for_windows(line: str) -> list[str]:
    """As the C runtime does: a backslash is special only before a double quote."""
    if _WORD.sub("", line).strip():
        raise ValueError("No closing quotation")

    def unquote(found: re.Match[str]) -> str:
        return "\\" * (len(found[1]) // 2) + '"' * (len(found[1]) % 2)

    return [_QUOTE.sub(unquote, word) for word in _WORD.findall(line)]


def join_for_windows(argv: list[str]) -> str:
    """cmd.exe reads its own line, and runs what follows `/c` or `/k` as it stands."""
    if is_cmd(argv[0]) and len(argv) > 2 and argv[-2].lower() in ("/c", "/k"):
        return f'{join_for_windows(argv[:-2])} /s {argv[-2]} "{argv[-1]}"'
    return " ".join(map(_quoted, argv))


def is_cmd(program: str) -> bool:
    return ntpath.basename(program).lower() in ("cmd", "cmd.exe")


def _quoted(word: str) -> str:
    if _PLAIN.fullmatch(word):
        return word
    return '"' + re.sub(r"(\\+)$", r"\1\1", _QUOTE.sub(r'\1\1\\"', word)) + '"'
