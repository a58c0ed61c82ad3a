"""The line of `%pty run` and `%%pty`: options first, then a command that is left as it is."""

import math
import re
import shlex
from dataclasses import dataclass, field

from jupyter_pty.cli.parsing import Parameters, takes_value
from jupyter_pty.errors import PtyError

FLAGS = ("--background", "--no-check")
VALUED = (
    "--terminal",
    "--timeout",
    "--var",
    "--workspace",
    "--sandbox",
    "--max-chars",
    "--request-id",
)

_WORD = re.compile(r"""\s*((?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")++)(?=\s|$)""")


@dataclass
class RunOptions:
    command: str = ""
    terminal: str | None = None
    workspace: str | None = None
    sandbox: str | None = None
    background: bool = False
    check: bool = True
    timeout: float | None = None
    variables: list[str] = field(default_factory=list)
    max_chars: int = 8000
    request_id: str | None = None


def parse_run(line: str, cell: str | None = None) -> RunOptions:
    options, rest = RunOptions(), line.strip()
    while rest.startswith("-"):
        word, rest = _take_word(rest)
        if word == "--":
            break
        name, equals, value = word.partition("=")
        name = "--terminal" if name == "-t" else name
        if name in VALUED:
            if not equals and not rest:
                raise PtyError("invalid", f"{word} needs a value.")
            if not equals:
                value, rest = _take_word(rest)
            _set(options, name, value)
        elif word == "--background":
            options.background = True
        elif word == "--no-check":
            options.check = False
        else:
            known = ", ".join(("-t", *FLAGS, *VALUED))
            raise PtyError("invalid", f"`%pty run` has no option {word!r}. It takes: {known}.")
    if cell is not None and rest:
        raise PtyError(
            "invalid", f"The line of `%%pty` takes only options. Move {rest!r} to the next line."
        )
    options.command = rest if cell is None else cell.removesuffix("\n")
    if not options.command.strip():
        raise PtyError("invalid", "There is no command. Give one, as in `%pty run ls`.")
    return options


def split_before_command(parameters: Parameters, line: str) -> list[str]:
    """The options word by word, and then the command as one word, with its quotes."""
    words, rest = [], line.strip()
    while rest.startswith("-"):
        word, rest = _take_word(rest)
        if word == "--":
            break
        words.append(word)
        if rest and takes_value(parameters, word):
            value, rest = _take_word(rest)
            words.append(value)
    return [*words, "--", rest] if rest else words


def _take_word(text: str) -> tuple[str, str]:
    match = _WORD.match(text)
    if match is None:
        raise PtyError("invalid", f"A quote is left open in {text[:80]!r}. Close it.")
    return shlex.split(match[1])[0], text[match.end() :].lstrip()


def _set(options: RunOptions, name: str, value: str) -> None:
    match name:
        case "--terminal":
            options.terminal = value
        case "--workspace":
            options.workspace = value
        case "--sandbox":
            options.sandbox = value
        case "--var":
            options.variables.append(value)
        case "--request-id":
            options.request_id = value
        case "--timeout":
            options.timeout = _number(name, value, least=0)
        case "--max-chars":
            options.max_chars = int(_number(name, value, least=1))


def _number(name: str, value: str, *, least: int) -> float:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not least <= number < math.inf:
        raise PtyError("invalid", f"{name} takes a number of {least} or more, not {value!r}.")
    return number
