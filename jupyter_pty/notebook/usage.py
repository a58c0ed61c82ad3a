"""The subcommands of `%pty`, and their help."""

import difflib

from jupyter_pty.cli.parsing import REPLAY_PARAMETERS
from jupyter_pty.errors import PtyError
from jupyter_pty.notebook.bang import SHELL_PARAMETERS
from jupyter_pty.notebook.connection import CONNECT_PARAMETERS
from jupyter_pty.notebook.options import RUN_PARAMETERS
from jupyter_pty.ops.operation import REQUIRED, Operation, Parameter
from jupyter_pty.ops.spelling import option_name
from jupyter_pty.ops.table import OPERATIONS

BY_SUBCOMMAND = {operation.subcommand: operation for operation in OPERATIONS.values()}
OPEN_PARAMETERS = {
    "terminal": Parameter("terminal", str, None, True, "Name or id. Default: this notebook's.")
}
OWN_SUBCOMMANDS = {
    "shell": ("Run `!command` lines in this notebook's terminal.", SHELL_PARAMETERS),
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
cells, and you can type into it. The text reaches the shell as it is, unless you give --expand.
`r = %pty run ...` gives the outcome."""


def parameters_of(subcommand: str) -> dict[str, Parameter]:
    if subcommand == "run":
        return RUN_PARAMETERS
    return (
        OWN_SUBCOMMANDS[subcommand][1]
        if subcommand in OWN_SUBCOMMANDS
        else operation_of(subcommand).parameters
    )


def operation_of(subcommand: str) -> Operation:
    if subcommand in BY_SUBCOMMAND:
        return BY_SUBCOMMAND[subcommand]
    near = difflib.get_close_matches(
        subcommand, [*BY_SUBCOMMAND, *OWN_SUBCOMMANDS], n=1, cutoff=0.75
    )
    advice = f"Did you mean {near[0]!r}?" if near else "`%pty run` runs a command."
    raise PtyError(
        "invalid",
        f"%pty has no subcommand {subcommand[:80]!r}. {advice} `%pty?` lists the subcommands.",
    )


def overview() -> str:
    summaries = {subcommand: summary for subcommand, (summary, _) in OWN_SUBCOMMANDS.items()}
    summaries |= {subcommand: each.summary for subcommand, each in BY_SUBCOMMAND.items()}
    del summaries["run"]
    width = max(map(len, summaries))
    table = "\n".join(
        f"  {subcommand:{width}}  {_for_notebook(text)}" for subcommand, text in summaries.items()
    )
    return (
        f"Terminals that outlive the kernel, with all their output kept.\n\n{help_for('run')}\n\n"
        "%pty SUBCOMMAND [ARGUMENTS]\n\nShow the result, or give it to Python: "
        f"`hits = %pty search nan`. `%pty help SUBCOMMAND` has the details.\n\n{table}"
    )


def help_for(subcommand: str) -> str:
    parameters = parameters_of(subcommand)
    width = max(map(len, parameters), default=0) + 2
    options = "\n".join(
        f"  {option_name(name):{width}}  {each.help}" for name, each in parameters.items()
    )
    if subcommand == "run":
        return f"{_RUN}\n\n{options}"
    description = (
        OWN_SUBCOMMANDS[subcommand][0]
        if subcommand in OWN_SUBCOMMANDS
        else operation_of(subcommand).description
    )
    positionals = (
        f" {name.upper()}" if each.default is REQUIRED else f" [{name.upper()}]"
        for name, each in parameters.items()
        if each.positional
    )
    return _for_notebook(
        f"%pty {subcommand}{''.join(positionals)}\n\n{description}\n\n{options}".strip()
    )


def _for_notebook(text: str) -> str:
    return text.replace("this project's", "this notebook's")
