"""The line of `%pty run` and `%%pty`: options first, then the command."""

import re
import shlex
from dataclasses import dataclass, field

from jupyter_pty.cli.parsing import Parameters, parse_words, takes_value
from jupyter_pty.errors import PtyError
from jupyter_pty.notebook import backslashes
from jupyter_pty.notebook.expansion import Namespace, expand_arguments
from jupyter_pty.ops.operation import Parameter

RUN_PARAMETERS = {
    name: Parameter(name, kind, None, name == "command", help)
    for name, kind, help in (
        ("command", str, "Without --expand, it reaches the shell as it is."),
        (
            "terminal",
            str,
            "Or -t. Run in this one, which keeps its state when the kernel restarts.",
        ),
        ("background", bool, "Leave the kernel free. Without -t, the job gets its own terminal."),
        ("cwd", str, "A folder for this command only."),
        ("until", str, "Stop waiting once the output has this text. The command runs on."),
        ("regex", bool, "That text is an RE2 regex."),
        ("timeout", float, "Stop waiting after this many seconds. The command runs on."),
        ("no_check", bool, "Raise no error for an exit code other than 0."),
        ("expand", bool, "Put Python's values in place of {x} and $x, safely quoted."),
        ("var", list[str], "Set this shell variable from Python's. A list becomes an array."),
        ("workspace", str, "Create the terminal in this workspace, or insist that it is there."),
        ("sandbox", str, "The same, for a sandbox."),
        ("max_chars", int, "The size to which the outcome's `output` is cut. Default: 8000."),
        ("request_id", str, "A repeat with the same one runs nothing twice."),
    )
}

_WORD = re.compile(r"""\s*((?:\{[^{}]*\}|[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")++)(?=\s|$)""")


@dataclass
class RunOptions:
    command: str = ""
    written: str = ""
    """The command as the cell has it. Outputs show this one, since a value may be a secret."""
    terminal: str | None = None
    workspace: str | None = None
    sandbox: str | None = None
    cwd: str | None = None
    until: str | None = None
    regex: bool = False
    background: bool = False
    check: bool = True
    timeout: float | None = None
    variables: list[str] = field(default_factory=list)
    max_chars: int = 8000
    request_id: str | None = None
    expand: bool = False
    captures: bool = False
    """The output is for Python alone, so the cell shows it only while the command asks."""


def parse_run(line: str, namespace: Namespace, cell: str | None = None) -> RunOptions:
    words = split_before_command(RUN_PARAMETERS, line, namespace)
    given = parse_words("run", RUN_PARAMETERS, words)
    check, variables = not given.pop("no_check", False), given.pop("var", [])
    options = RunOptions(**given, check=check, variables=variables)
    if cell is not None:
        if rest := options.command:
            raise PtyError(
                "invalid",
                f"The line of `%%pty` takes only options. Move {rest!r} to the next line.",
            )
        options.command = cell.removesuffix("\n")
    options.written = options.command
    if (options.timeout or 0) < 0 or options.max_chars < 1:
        raise PtyError("invalid", "--timeout takes 0 or more, and --max-chars 1 or more.")
    if not options.command.strip():
        raise PtyError("invalid", "There is no command. Give one, as in `%pty run ls`.")
    return options


def split_before_command(parameters: Parameters, line: str, namespace: Namespace) -> list[str]:
    """The options word by word, and then the command as one word, with its quotes."""
    words, rest = [], line.strip()
    while rest.startswith("-"):
        word, rest = _take_word(rest, namespace)
        if word == "--":
            break
        words.append(word)
        if rest and takes_value(parameters, word):
            value, rest = _take_word(rest, namespace)
            words.append(value)
    return [*words, "--", rest] if rest else words


def split_words(line: str) -> list[str]:
    try:
        return shlex.split(line)
    except ValueError as error:
        raise PtyError("invalid", f"{error} in {line[:80]!r}. Quote it as in a shell.") from None


def _take_word(text: str, namespace: Namespace) -> tuple[str, str]:
    match = _WORD.match(text.replace("\\", "/") if backslashes.ARE_LITERAL else text)
    if match is None:
        raise PtyError("invalid", f"A quote is left open in {text[:80]!r}. Close it.")
    written = text[match.start(1) : match.end(1)]
    word = " ".join(split_words(expand_arguments(written, namespace, of_command=True)))
    return word, text[match.end() :].lstrip()
