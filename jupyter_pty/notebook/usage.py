"""The words of `%pty`, and their help."""

import difflib

from jupyter_pty.cli.parsing import REPLAY_PARAMETERS, option_name
from jupyter_pty.errors import PtyError
from jupyter_pty.notebook.connection import CONNECT_PARAMETERS
from jupyter_pty.notebook.options import RUN_PARAMETERS
from jupyter_pty.ops.operation import REQUIRED, Operation, Parameter
from jupyter_pty.ops.table import OPERATIONS

BY_WORD = {operation.word: operation for operation in OPERATIONS.values()}
OPEN_PARAMETERS = {
    "terminal": Parameter("terminal", str, None, True, "Name or id. Default: this notebook's.")
}
OWN_WORDS = {
    "open": ("Show a whole live terminal.", OPEN_PARAMETERS),
    "replay": ("Play a terminal or one command back.", REPLAY_PARAMETERS),
    "connect": ("Use a Jupyter server's terminals from here on.", CONNECT_PARAMETERS),
    "disconnect": ("Use this machine's terminals again. The server's run on.", {}),
}
"""Those that are no operation, each with its summary and its parameters."""

_RUN = """\
%pty run [OPTIONS] COMMAND
%%pty [OPTIONS]

Run a command, or the whole cell, in this notebook's shell. Its folder and variables last between
cells, and you can type into it. The text reaches the shell as it is: nothing of Python's is put
in place of $x or {x}. `r = %pty run ...` gives the outcome."""


def parameters_of(word: str) -> dict[str, Parameter]:
    if word == "run":
        return RUN_PARAMETERS
    return OWN_WORDS[word][1] if word in OWN_WORDS else operation_of(word).parameters


def operation_of(word: str) -> Operation:
    if word in BY_WORD:
        return BY_WORD[word]
    near = difflib.get_close_matches(word, [*BY_WORD, *OWN_WORDS], n=1, cutoff=0.75)
    advice = f"Did you mean {near[0]!r}?" if near else "`%pty run` runs a command."
    raise PtyError("invalid", f"%pty has no word {word[:80]!r}. {advice} `%pty?` lists the words.")


def overview() -> str:
    summaries = {word: summary for word, (summary, _) in OWN_WORDS.items()}
    summaries |= {word: each.summary for word, each in BY_WORD.items()}
    del summaries["run"]
    width = max(map(len, summaries))
    table = "\n".join(
        f"  {word:{width}}  {_for_notebook(text)}" for word, text in summaries.items()
    )
    return (
        f"Terminals that outlive the kernel, with all their output kept.\n\n{of_word('run')}\n\n"
        "%pty WORD [ARGUMENTS]\n\nShow the result, or give it to Python: `hits = %pty search nan`. "
        f"`%pty help WORD` has the details.\n\n{table}"
    )


def of_word(word: str) -> str:
    parameters = parameters_of(word)
    width = max(map(len, parameters), default=0) + 2
    options = "\n".join(
        f"  {option_name(name):{width}}  {each.help}" for name, each in parameters.items()
    )
    if word == "run":
        return f"{_RUN}\n\n{options}"
    description = OWN_WORDS[word][0] if word in OWN_WORDS else operation_of(word).description
    positionals = (
        f" {name.upper()}" if each.default is REQUIRED else f" [{name.upper()}]"
        for name, each in parameters.items()
        if each.positional
    )
    return _for_notebook(f"%pty {word}{''.join(positionals)}\n\n{description}\n\n{options}".strip())


def _for_notebook(text: str) -> str:
    return text.replace("this project's", "this notebook's")
