"""A command as statements that can be typed at the prompt of cmd.exe, one at each prompt."""

import re

from jupyter_pty.term.quoting import with_carets

_LONGEST_LINE = 8000  # cmd.exe takes 8,191 characters, some of which are ours.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]")
_TOKEN = re.compile(r'[&|()]|(?:\^.?|"[^"]*"?|[^\s&|()^"])+')
_DOES_NOTHING = re.compile(r"\s*(@?(rem(\s.*)?|echo\s+off\s*)|:.*)?", re.IGNORECASE)
_HIDES_PROMPT = re.compile(r'prompt( |$)|echo off$|set "?prompt=(?!.*%prompt%)')
_TAKES_BLOCK = ("if", "for", "else")


class CannotTypeError(ValueError):
    """Its text is a sentence for the user."""


def cd(folder: str) -> str:
    """`statements` refuses it if the name has a control character."""
    is_home = folder[:2] in ("~", "~/", "~\\")
    return "cd /d " + '"%USERPROFILE%"' * is_home + with_carets(folder[is_home:].replace("/", "\\"))


def assignment(name: str, value: str) -> str:
    """An empty value unsets it. One that cannot be typed gives a message, and stops no other."""
    line = f"set {with_carets(name)}={with_carets(value)}"
    try:
        return statements(line)[0]
    except CannotTypeError as error:
        return f"echo {with_carets(f'{name!r} is not set. {error}')}"


def statements(command: str) -> list[str]:
    """Each has the lines that cmd.exe reads before it runs any: a block, or those joined by `^`."""
    found: list[str] = []
    depth, is_open = 0, False
    for line in re.split(r"\r?\n", command):
        line = re.sub(r"^[\t ]+", lambda indent: indent[0].replace("\t", " "), line)
        if not is_open and _DOES_NOTHING.fullmatch(line):
            continue
        if control := _CONTROL.search(line):
            raise _control_error(control[0])
        found.append(f"{found.pop()}\n{line}" if is_open or depth else line)
        if len(found[-1].encode("utf-16-le", "replace")) > 2 * _LONGEST_LINE:
            raise CannotTypeError(
                f"cmd.exe takes no line or block of over {_LONGEST_LINE:,} characters. "
                "Put it in a file."
            )
        depth, is_open = _left_open(found[-1])
    if depth or is_open:
        raise CannotTypeError("cmd.exe would wait for more: a ( is not closed, or a ^ comes last.")
    return found


def _left_open(statement: str) -> tuple[int, bool]:
    """How many blocks, and whether its last line is."""
    depth, is_open = 0, False
    for line in statement.replace("^\n", "").split("\n"):
        words: list[str] = []  # Those of the simple command so far.
        for token in [*_TOKEN.findall(line.lower()), "&"]:
            if token == "(" and (not words or words[0] in _TAKES_BLOCK):
                depth, words = depth + 1, []
            elif token in "&|" or (token == ")" and depth):
                _check_prompt_stays(words)
                depth, words = (depth - 1, ["else"]) if token == ")" else (depth, [])
            elif word := token.lstrip("@"):
                words.append(word)
        is_open = re.sub(r'\^.|"[^"]*"?', " ", line).endswith("^")
    return depth, is_open


def _check_prompt_stays(words: list[str]) -> None:
    if _HIDES_PROMPT.match(" ".join(words)):
        raise CannotTypeError(
            "In cmd.exe only the prompt shows that a command has ended, and this one would "
            "replace or hide it. Keep the old PROMPT in a new one, and leave echo on."
        )


def _control_error(character: str) -> CannotTypeError:
    name = {"\t": "tab", "\r": "line break"}.get(character, f"character U+{ord(character):04X}")
    return CannotTypeError(f"cmd.exe would take the {name} in this text for a key. Use a file.")
